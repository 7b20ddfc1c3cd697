package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/binaries"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
)

// allowedBinaries are the provider binaries that cases may run.
type allowedBinaries struct {
	byName map[string]*binaries.Binary
	tools  binaries.Tools
	// limit bounds the cases in flight, each of which has several large processes.
	limit *semaphore
}

// loadBinaries finds the binaries that the options name, and builds the dynamic bridge for them.
func (r *Runner) loadBinaries(ctx context.Context, pulumi puludriver.Options) error {
	if len(r.options.ProviderBinaries) == 0 {
		return nil
	}
	if r.options.Keep != "" {
		return errors.New("the programs of a provider binary's cases may hold its secrets, so they cannot be kept")
	}
	byName := map[string]*binaries.Binary{}
	for _, text := range r.options.ProviderBinaries {
		binary, err := binaries.Find(text)
		if err != nil {
			return err
		}
		if byName[binary.Name] != nil {
			return fmt.Errorf("two provider binaries are called %s", binary.Name)
		}
		byName[binary.Name] = binary
	}
	dynamic, err := bridges.BuildDynamic(ctx, r.bridge, r.options.BuildProgress)
	if err != nil {
		return WrapNoBridge(err)
	}
	r.binaries = allowedBinaries{byName, binaries.Tools{Terraform: r.terraform, Pulumi: pulumi, Dynamic: dynamic.Path}, newSemaphore(r.engineLimit.size())}
	return nil
}

// WithBinarySchema returns c with the schema of the binary that it names. An invalid case gives a [schemas.Error].
func (r *Runner) WithBinarySchema(ctx context.Context, c *schemas.Case) (*schemas.Case, error) {
	binary := r.binaries.byName[c.Binary.Name]
	if binary == nil {
		return nil, fmt.Errorf("the case performs real operations with the provider %q, so it runs only with --provider-binary PATH", c.Binary.Name)
	}
	described, err := binary.Describe(ctx, r.options.Timeout)
	if err != nil {
		return nil, err
	}
	return c.WithBinarySchema(described)
}

func (r *Runner) runBinary(ctx context.Context, named *schemas.Case) (result.Result, error) {
	c, err := r.WithBinarySchema(ctx, named)
	if _, invalid := errors.AsType[*schemas.Error](err); err != nil {
		return result.NotRun(named.Name, named, err, invalid), nil
	}
	c = binaries.AppendDestroyStep(c)
	defer r.binaries.limit.acquire()()
	out, err := r.binaries.byName[c.Binary.Name].Run(ctx, c, r.binaries.tools)
	if err != nil {
		return result.Result{}, err
	}
	comparison := compare.Compare(c, out.Terraform, out.Pulumi, func(f compare.Finding) bool {
		return f.IsValue() && out.RandomValues.Matches(f.Address, f.Path, f.Terraform, f.Pulumi)
	})
	findings := comparison.Findings
	r.Catalogue().Mark(c, out.Terraform, out.Pulumi, findings)
	for i, f := range findings {
		// Only one more real run could confirm that the linked bridge has the finding too.
		if r.otherBridge != nil && divergences.Bundled().Entry(f.Known) != nil {
			findings[i].Known = ""
		}
	}
	return r.newResult(c, out.Terraform, out.Pulumi, comparison).Redact(out.Secrets.Mask()), nil
}
