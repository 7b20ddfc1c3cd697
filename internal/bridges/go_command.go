package bridges

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/crosstest/crosstest/internal/subprocess"
)

// A goCommand runs go in dir, with the user's proxy, caches and toolchain.
type goCommand struct{ dir string }

func (g goCommand) run(ctx context.Context, stdout, stderr io.Writer, args ...string) error {
	cmd := subprocess.Command(ctx, "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.dir, stdout, stderr
	cmd.Env = append(os.Environ(), "PWD="+g.dir, "GOTMPDIR="+g.dir, "GOFLAGS="+getGoFlags(ctx), "GOWORK=off",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	err := subprocess.Run(cmd)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("the go command is required and is not on PATH")
	}
	return err
}

// getGoFlags returns the user's GOFLAGS, from the environment or from go env -w, followed by the overrides that a
// generated module needs. VCS stamping would run git in a checkout, which writes to its index.
func getGoFlags(ctx context.Context) string {
	userFlags, _ := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output() // The next go command reports the error.
	return strings.TrimSpace(string(userFlags)) + " -mod=mod -modfile= -buildvcs=false"
}

// readOutput returns the command's standard output, even if it failed.
func (g goCommand) readOutput(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	err := g.run(ctx, &stdout, &stderr, args...)
	return strings.TrimSpace(stdout.String()), wrapWithStderr(err, stderr.String())
}

// wrapWithStderr replaces an exit error with the first lines of stderr, without the progress lines.
func wrapWithStderr(err error, stderr string) error {
	const maxLineCount = 20
	var lines []string
	for line := range strings.Lines(stderr) {
		if strings.Contains(line, " ") && !strings.HasPrefix(line, "go: downloading ") && len(lines) < maxLineCount {
			lines = append(lines, line)
		}
	}
	if !errors.As(err, new(*exec.ExitError)) || len(lines) == 0 {
		return err
	}
	return fmt.Errorf("the go command failed:\n%s", strings.TrimSpace(strings.Join(lines, "")))
}
