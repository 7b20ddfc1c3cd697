// Package bridges builds other versions of the bridge and runs them. Go links one version
// into a program, so each of the others is a program of its own.
package bridges

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/crosstest/crosstest/internal/subprocess"
)

// Module is the bridge's module path.
const Module = "github.com/pulumi/pulumi-terraform-bridge/v3"

// A Source is a release of the bridge or else a checkout of it.
type Source struct {
	Version string
	// Dir is absolute.
	Dir string
}

// ParseSource parses a version, with or without the prefix v, or the path of a checkout.
func ParseSource(text string) (Source, error) {
	if version := semver.Canonical("v" + strings.TrimPrefix(text, "v")); version != "" {
		if semver.Major(version) != "v3" {
			return Source{}, fmt.Errorf("bridge version %s does not begin with v3", text)
		}
		return Source{Version: version}, nil
	}
	dir, err := filepath.Abs(text)
	if err != nil {
		return Source{}, err
	}
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return Source{}, fmt.Errorf("the bridge %q is neither a version, such as v3.133.0, nor a checkout: %w", text, err)
	}
	if found := modfile.ModulePath(goMod); found != Module {
		return Source{}, fmt.Errorf("%s is not a checkout of the bridge: its module is %q", text, found)
	}
	return Source{Dir: dir}, nil
}

func (s Source) String() string { return s.Version + s.Dir }

// Linked returns the bridge that is linked into this program.
func Linked() Source {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Source{}
	}
	return findSource(info)
}

// listLinkedModules returns the released modules that are linked into this program.
func listLinkedModules() []module.Version {
	var modules []module.Version
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Replace == nil && dep.Path != OwnModule && semver.IsValid(dep.Version) {
				modules = append(modules, module.Version{Path: dep.Path, Version: dep.Version})
			}
		}
	}
	return modules
}

func findSource(info *debug.BuildInfo) Source {
	for _, dep := range append(info.Deps, &info.Main) {
		switch {
		case dep.Path != Module:
		case dep.Replace == nil:
			return Source{Version: dep.Version}
		case modfile.IsDirectoryPath(dep.Replace.Path):
			return Source{Dir: dep.Replace.Path}
		default:
			return Source{Version: dep.Replace.Path + "@" + dep.Replace.Version}
		}
	}
	return Source{}
}

// Releases returns the versions that the module proxy lists, oldest first.
func Releases(ctx context.Context) ([]string, error) {
	dir, err := subprocess.MkdirTemp() // outside any module of the user's
	if err != nil {
		return nil, err
	}
	defer subprocess.RemoveTemp(dir) //nolint:errcheck // It is empty.
	out, err := goCommand{dir: dir}.readOutput(ctx, "list", "-m", "-versions", "-f", `{{join .Versions " "}}`, Module)
	if err != nil {
		return nil, fmt.Errorf("list bridge releases: %w", err)
	}
	return strings.Fields(out), nil
}
