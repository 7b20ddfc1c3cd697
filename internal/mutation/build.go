package mutation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/mutation/probe"
)

// The main packages that can be built against the instrumented bridge.
const (
	CrosstestPackage = "./cmd/crosstest"
	serverPackage    = "./internal/mutation/server"
)

// buildDirectory holds the programs and their go.mod. Like the packages, it is relative to the repository's root.
const buildDirectory = "bin/mutation"

// A Program is a main package that is linked with the instrumented bridge.
type Program struct {
	Path, BridgeVersion string
	Conditions          Conditions
	// linkedFiles is the set of the bridge's files that are compiled into the program.
	linkedFiles map[string]bool
}

// Build builds a main package against the instrumented copy of the bridge that go.mod requires. The working directory
// must be the repository's root.
func Build(ctx context.Context, mainPackage string) (*Program, error) {
	if _, err := runGo(ctx, "mod", "download", bridges.Module); err != nil {
		return nil, err
	}
	module, err := runGo(ctx, "list", "-m", "-f", "{{if not .Replace}}{{.Version}} {{.Dir}}{{end}}", bridges.Module)
	if err != nil {
		return nil, err
	}
	version, sourceDir, isRelease := strings.Cut(module, " ")
	if !isRelease {
		return nil, errors.New("go.mod replaces the bridge, and only a release can be instrumented")
	}
	cacheDir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	copyDir, conditions, err := loadCopy(filepath.Join(cacheDir, "crosstest", "mutation"), version, sourceDir)
	if err != nil {
		return nil, err
	}
	modFlag, err := writeModFile(copyDir)
	if err != nil {
		return nil, err
	}
	p := &Program{BridgeVersion: version, Conditions: conditions, linkedFiles: map[string]bool{}}
	if p.Path, err = filepath.Abs(filepath.Join(buildDirectory, path.Base(mainPackage))); err != nil {
		return nil, err
	}
	if _, err := runGo(ctx, "build", modFlag, "-buildvcs=false", "-ldflags=-s", "-o", p.Path, mainPackage); err != nil {
		return nil, err
	}
	files, err := runGo(ctx, "list", modFlag, "-deps", "-f", `{{$path := .ImportPath}}{{range .GoFiles}}{{$path}}/{{.}} {{end}}`, mainPackage)
	for file := range strings.FieldsSeq(files) {
		if relative, isBridge := strings.CutPrefix(file, bridges.Module+"/"); isBridge {
			p.linkedFiles[relative] = true
		}
	}
	return p, err
}

// writeModFile writes a go.mod that replaces the bridge with copyDir, and returns the flag that selects it.
func writeModFile(copyDir string) (string, error) {
	goMod, modErr := os.ReadFile("go.mod")
	goSum, sumErr := os.ReadFile("go.sum")
	if err := errors.Join(modErr, sumErr); err != nil {
		return "", fmt.Errorf("the working directory must be the repository's root: %w", err)
	}
	prefix := filepath.Join(buildDirectory, "instrumented")
	return "-modfile=" + prefix + ".mod", errors.Join(
		writeFile(prefix+".mod", fmt.Appendf(goMod, "\nreplace %s => %q\n", bridges.Module, copyDir)), writeFile(prefix+".sum", goSum))
}

func runGo(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// FormatMutantVariable returns the environment entry that activates a mutant in a [Program].
func FormatMutantVariable(mutant Outcome) string {
	return fmt.Sprintf("%s=%d", probe.MutantVariable, mutant)
}

func (p *Program) withEnvironment(entries ...string) bridges.Program {
	return bridges.Program{Path: p.Path, Linked: bridges.Source{Version: p.BridgeVersion}, Environment: entries}
}
