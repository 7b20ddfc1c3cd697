package tfdriver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/schemas"
)

type cli struct {
	path    string
	version func() (version, error)
}

type version struct {
	text  string
	minor int
}

func findCLI(binary string) (*cli, error) {
	candidates, missing := []string{binary}, fmt.Errorf("cannot run %q as the Terraform CLI: there is no such program", binary)
	if binary == "" {
		candidates = []string{"terraform", "tofu"}
		missing = errors.New("neither terraform nor tofu is on PATH: install one of them, or name it with --terraform")
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			c := &cli{}
			c.path, err = filepath.Abs(path)
			c.version = sync.OnceValues(func() (version, error) { return c.queryVersion(context.Background()) })
			return c, err
		}
	}
	return nil, missing
}

var versionLine = regexp.MustCompile(`(?m)^(?:Terraform|OpenTofu) v1\.(\d+)\S*`)

func (c *cli) queryVersion(ctx context.Context) (version, error) {
	dir, err := newWorkDir()
	if err != nil {
		return version{}, err
	}
	defer subprocess.RemoveTemp(dir) //nolint:errcheck // Cleanup is best effort.
	out, _ := c.run(ctx, dir, nil, "version")
	found := versionLine.FindSubmatch(out)
	if found == nil {
		return version{}, fmt.Errorf("%s is not Terraform or OpenTofu 1.x", c.path)
	}
	minor, err := strconv.Atoi(string(found[1]))
	return version{text: string(found[0]), minor: minor}, err
}

// The first minor versions that support each feature.
const functionsSince, writeOnlySince = 8, 11

// GetFeatures reports which optional features the CLI supports.
func (d *Driver) GetFeatures() (functions, writeOnly bool, err error) {
	v, err := d.cli.version()
	return v.minor >= functionsSince, v.minor >= writeOnlySince, err
}

// Supports returns an error that names the required version if the CLI is too old for subject.
func (d *Driver) Supports(subject *fixtures.Subject) error {
	for _, release := range slices.Compact(slices.Clone(subject.Releases)) {
		feature, minor := "", 0
		if len(release.Schema.Functions) > 0 {
			feature, minor = "provider functions", functionsSince
		}
		if slices.ContainsFunc(release.Schema.Resources, func(t *schemas.Type) bool {
			return t.Fields.Any(func(f *schemas.Field) bool { return f.WriteOnly })
		}) {
			feature, minor = "write-only attributes", writeOnlySince
		}
		if feature == "" {
			continue
		}
		if v, err := d.cli.version(); err != nil {
			return err
		} else if v.minor < minor {
			return fmt.Errorf("%s need Terraform or OpenTofu 1.%d or later, and this is %s", feature, minor, v.text)
		}
	}
	return nil
}

const cliConfigFile = "cli.tfrc"

// newWorkDir creates a private working directory.
func newWorkDir() (string, error) {
	dir, err := subprocess.MkdirTemp()
	if err == nil {
		if err = os.WriteFile(filepath.Join(dir, cliConfigFile), nil, 0o600); err != nil {
			err = errors.Join(err, subprocess.RemoveTemp(dir))
		}
	}
	if err != nil {
		return "", fmt.Errorf("create temporary directory for Terraform: %w", err)
	}
	return dir, nil
}

// run runs the CLI in dir and returns its standard output.
func (c *cli) run(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := subprocess.Command(ctx, c.path, args...)
	cmd.Dir = dir
	cmd.Env = append(subprocess.Environment(dir,
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_CONFIG_FILE="+filepath.Join(dir, cliConfigFile),
		// A run is short, so garbage collection is mostly wasted.
		"GOGC=600", "GOMEMLIMIT=1GiB"), env...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := subprocess.Run(cmd); err != nil {
		if full := subprocess.CheckDiskSpace(dir); full != nil {
			return nil, full
		}
		return stdout.Bytes(), fmt.Errorf("%s %s: %w%s", filepath.Base(c.path), args[0], err, summarizeStderr(stderr.String()))
	}
	return stdout.Bytes(), nil
}

// summarizeStderr returns stderr on one line, or only the panic message of a crash report.
func summarizeStderr(stderr string) string {
	if _, cause, crashed := strings.Cut(stderr, "\npanic: "); crashed {
		stderr, _, _ = strings.Cut("panic: "+cause, "\n")
	}
	if stderr = strings.Join(strings.Fields(stderr), " "); stderr == "" {
		return ""
	}
	return fmt.Sprintf(": %.500s", stderr)
}
