package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
)

// RunRedacted runs the job that build returns. Unless Options.ShowSecrets is set, it redacts secrets from the
// result and the kept files. Some secrets appear only in the traces, so it writes the files last.
func (r *Runner) RunRedacted(ctx context.Context, name string, secrets *redact.Finder, build func() (puludriver.Job, error)) result.Result {
	if r.options.ShowSecrets {
		res := r.runWithLimit(ctx, name, build)
		return res.DeferRedaction(findSecrets(secrets, res))
	}
	pendingFiles, private := map[string][]byte{}, *r
	private.programWriter = &programWriter{dir: r.programWriter.dir, write: func(path string, content []byte) error {
		pendingFiles[path] = content
		return nil
	}}
	res := private.runWithLimit(ctx, name, build)
	mask := findSecrets(secrets, res)
	res = res.RedactWithCase(mask)
	if res.Tested() == nil { // Without the case its secrets are not known.
		return res
	}
	var errs []error
	for path, content := range pendingFiles {
		errs = append(errs, r.programWriter.write(path, []byte(mask.Text(string(content)))))
	}
	if err := errors.Join(errs...); err != nil {
		return result.NotRun(res.Case, res.Tested(), fmt.Errorf("write kept programs: %w", err), false)
	}
	return res
}

func findSecrets(secrets *redact.Finder, res result.Result) *redact.Mask {
	secrets.AddEnvironment()
	if c := res.Tested(); c != nil {
		secrets.AddCase(c)
		secrets.AddTrace(c, res.Terraform)
		secrets.AddTrace(c, res.Pulumi)
		secrets.AddTrace(c, res.Remote)
	}
	return secrets.Mask()
}
