// Package nodejs runs a TypeScript program on Pulumi's Node.js SDK, with the SDK that Pulumi generates for a provider.
package nodejs

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crosstest/crosstest/internal/subprocess"
)

const (
	minimumVersion = "v26"
	workerFile     = "worker.cts"
)

//go:embed package.json package-lock.json worker.cts
var projectFiles embed.FS

// An Installation is Node.js with the pinned npm packages.
type Installation struct{ node, dir string }

// FindNode returns the path of Node.js, or an error of one sentence if it is missing or too old.
func FindNode(ctx context.Context) (string, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return "", fmt.Errorf("the nodejs mode needs Node.js %s or later, and node is not on PATH", minimumVersion)
	}
	output, _ := subprocess.Command(ctx, node, "--version").Output() // No output is an invalid version.
	if version := strings.TrimSpace(string(output)); semver.Compare(semver.Major(version), minimumVersion) < 0 {
		return "", fmt.Errorf("the nodejs mode needs Node.js %s or later, and %s is %q", minimumVersion, node, version)
	}
	return node, nil
}

// getCacheDirectory returns a directory that is named after the contents of projectFiles.
func getCacheDirectory() (string, error) {
	digest := sha256.New()
	entries, _ := projectFiles.ReadDir(".") // Embedded files cannot fail.
	for _, entry := range entries {
		content, _ := projectFiles.ReadFile(entry.Name())
		digest.Write(content)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "crosstest", "nodejs", fmt.Sprintf("%.8x", digest.Sum(nil))), err
}

// IsInstalled reports whether [Install] would succeed without downloading anything.
func IsInstalled(ctx context.Context) bool {
	dir, err := getCacheDirectory()
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err == nil {
		_, err = FindNode(ctx)
	}
	return err == nil
}

// Install finds Node.js, and installs the npm packages into the user's cache unless they are there.
func Install(ctx context.Context) (*Installation, error) {
	node, err := FindNode(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := getCacheDirectory()
	if err == nil {
		if _, err = os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			err = installPackages(ctx, dir)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("install Pulumi's Node.js SDK: %w", err)
	}
	return &Installation{node, dir}, nil
}

// installPackages renames a complete installation to dir, so that concurrent processes need no lock.
func installPackages(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "install-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, projectFiles); err != nil {
		return err
	}
	// npm keeps the user's environment, which has their registry and proxy.
	var output subprocess.StderrTail
	cmd := subprocess.Command(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
	cmd.Dir, cmd.Stderr = staging, &output
	if err := subprocess.Run(cmd); err != nil {
		return fmt.Errorf("npm ci: %w\n%s", err, output.String())
	}
	if err := os.Rename(staging, dir); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
