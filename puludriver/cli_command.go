package puludriver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/crosstest/crosstest/internal/subprocess"
)

const (
	yamlHost = "pulumi-language-yaml"
	// yamlPluginDir is where the CLI looks for that host in its home, whatever its real version.
	yamlPluginDir = "language-yaml-v1.40.0"
)

type cliTools struct{ pulumi, yamlHost string }

func findCLITools() (*cliTools, error) {
	pulumi, err := exec.LookPath("pulumi")
	if err == nil {
		pulumi, err = filepath.Abs(pulumi)
	}
	if err != nil {
		return nil, errors.New("pulumi is not on PATH: install it, or leave out --pulumi cli")
	}
	candidates := []string{filepath.Join(filepath.Dir(pulumi), yamlHost), yamlHost}
	if target, err := filepath.EvalSymlinks(pulumi); err == nil {
		candidates = append(candidates, filepath.Join(filepath.Dir(target), yamlHost))
	}
	home, _ := os.UserHomeDir() // With none, nothing is found there.
	for _, dir := range []string{os.Getenv("PULUMI_HOME"), filepath.Join(home, ".pulumi")} {
		installed, _ := filepath.Glob(filepath.Join(dir, "plugins", "language-yaml-*", yamlHost))
		slices.Reverse(installed)
		candidates = append(candidates, installed...)
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			found, err = filepath.Abs(found)
			return &cliTools{pulumi: pulumi, yamlHost: found}, err
		}
	}
	return nil, errors.New(yamlHost + " is not beside pulumi, on PATH or among Pulumi's plugins: install it, or leave out --pulumi cli")
}

// cliCommand runs the CLI for the Automation API, whose default command passes on the user's environment.
type cliCommand struct {
	ctx  context.Context
	path string
	env  []string
}

func (t *cliTools) newCommand(ctx context.Context, dir string) (*cliCommand, error) {
	home := filepath.Join(dir, "home")
	plugins := filepath.Join(home, "plugins", yamlPluginDir)
	if err := errors.Join(os.MkdirAll(plugins, 0o700), os.Symlink(t.yamlHost, filepath.Join(plugins, yamlHost))); err != nil {
		return nil, err
	}
	return &cliCommand{ctx: ctx, path: t.pulumi, env: subprocess.Environment(dir,
		"PULUMI_HOME="+home, "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_IGNORE_AMBIENT_PLUGINS=true", "PULUMI_DEBUG_COMMANDS=true", "PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS=true",
		// providertest names a backend too, but leaves a "%" or a "#" in its path unescaped.
		"PULUMI_BACKEND_URL="+(&url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}).String(),
		"GOGC=off", "GOMEMLIMIT=384MiB")}, nil
}

// Version only decides which flags the Automation API uses.
func (*cliCommand) Version() semver.Version { return semver.Version{Major: 3, Minor: 200} }

func (c *cliCommand) Run(_ context.Context, dir string, stdin io.Reader, _, _ []io.Writer, env []string, args ...string,
) (stdout, stderr string, exitCode int, err error) {
	cmd := subprocess.Command(c.ctx, c.path, append([]string{"--non-interactive"}, args...)...)
	var out, errOut bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, slices.Concat(env, c.env), stdin, &out, &errOut
	if err = subprocess.Run(cmd); err != nil {
		err = fmt.Errorf("pulumi %s: %w: %s", args[0], err, strings.TrimSpace(errOut.String()))
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode(), err
}
