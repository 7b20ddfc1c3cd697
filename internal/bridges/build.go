package bridges

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/module"
)

// Progress receives the progress of a build. The zero value discards it.
type Progress struct {
	// Notes receives one line at the start of each slow operation.
	Notes io.Writer
	// Meter, if set, is called when compilation starts. Its result receives one line for each package that is downloaded or
	// compiled, and is then closed.
	Meter func() io.WriteCloser
}

func (p Progress) printNote(format string, args ...any) {
	if p.Notes != nil {
		fmt.Fprintf(p.Notes, format+"\n", args...)
	}
}

// A Program is a built bridge.
type Program struct {
	Path string
	// Linked is the bridge that its build information names.
	Linked Source
	// Environment holds additional NAME=VALUE entries for the process.
	Environment []string
}

// A recipe describes a main package to build against a bridge version.
type recipe struct {
	// name is the prefix of the program's file names, and title its name in notes.
	name, title string
	// prepare writes the module's source files, and returns the last arguments of go build.
	prepare func(ctx context.Context, g goCommand, bridgeDir string) ([]string, error)
	// needs returns the modules to require in addition to the bridge's requirements.
	needs func(required map[string]bool) []module.Version
	// version changes whenever the recipe would give another program.
	version string
}

func (r recipe) getProgramPath(dir string) string { return filepath.Join(dir, r.name+"-"+r.version) }

func hashParts(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func getCacheDirectory(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "crosstest", "bridges", name), err
}

func build(ctx context.Context, source Source, progress Progress, r recipe) (program Program, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("build %s %s: %w", r.title, source, err)
		}
	}()
	name := source.Version
	if source.Dir != "" {
		name = "checkout-" + hashParts(source.Dir)
	}
	dir, err := getCacheDirectory(name)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return Program{}, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		progress.printNote("Waiting for another build of bridge %s.", source)
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return Program{}, err
		}
	}
	path := r.getProgramPath(dir)
	// Only the go command can tell whether a checkout has changed.
	if _, missing := os.Stat(path); missing != nil || source.Dir != "" {
		if path, err = compile(ctx, source, progress, r, dir); err != nil {
			return Program{}, err
		}
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return Program{}, err
	}
	if program = (Program{Path: path, Linked: findSource(info)}); program.Linked != source {
		return Program{}, fmt.Errorf("the go command linked bridge %s, expected %s", program.Linked, source)
	}
	return program, markUsed(path, r.name)
}

// compile gives each build a unique file name, so that a running program is not replaced when its checkout is rebuilt.
func compile(ctx context.Context, source Source, progress Progress, r recipe, dir string) (string, error) {
	g, latest := goCommand{filepath.Join(dir, "module")}, filepath.Join(dir, "latest-"+r.name)
	if err := errors.Join(os.RemoveAll(g.dir), os.Mkdir(g.dir, 0o700)); err != nil {
		return "", err
	}
	defer os.RemoveAll(g.dir)
	bridgeDir, err := g.locateSource(ctx, source)
	if err == nil {
		err = writeModule(g.dir, source, bridgeDir, r)
	}
	if err != nil {
		return "", err
	}
	args, err := r.prepare(ctx, g, bridgeDir)
	if err != nil {
		return "", err
	}
	progress.printNote("Building %s %s. The first time, that takes a few minutes.", r.title, source)
	var diagnostics bytes.Buffer
	stderr := io.Writer(&diagnostics)
	if progress.Meter != nil {
		meter := progress.Meter()
		defer meter.Close()
		stderr = io.MultiWriter(&diagnostics, meter)
	}
	if err := g.run(ctx, nil, stderr, append([]string{"build", "-v", "-ldflags=-s", "-o", latest}, args...)...); err != nil {
		return "", wrapWithStderr(err, diagnostics.String())
	}
	if source.Dir == "" {
		path := r.getProgramPath(dir)
		return path, os.Rename(latest, path)
	}
	// If the previous output still exists and is current, go build skips the link step.
	id, err := g.readOutput(ctx, "tool", "buildid", latest)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, r.name+"-"+hashParts(id))
	if err := os.Link(latest, path); !errors.Is(err, fs.ErrExist) {
		return path, err
	}
	return path, nil
}

// retentionPeriod is how long a superseded program is kept, because a run may still use it.
const retentionPeriod = 24 * time.Hour

// markUsed updates the modification time of path, and removes this bridge's programs that are unused for
// retentionPeriod.
func markUsed(path, name string) error {
	dir, now := filepath.Dir(path), time.Now()
	if err := os.Chtimes(path, now, now); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if stat, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), name+"-") && now.Sub(stat.ModTime()) > retentionPeriod {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // Eviction is best effort.
		}
	}
	return err
}
