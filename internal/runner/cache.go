package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/crosstest/crosstest"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/tracecache"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A terraformCache has Terraform's traces, which do not depend on the bridge.
type terraformCache struct {
	*tracecache.Cache
	// tools identifies the CLI, our code and its dependencies.
	tools tracecache.Key
}

// A lazyCache is opened by the first case that uses it, so that canceling that case stops the CLI's version command.
type lazyCache struct {
	once   sync.Once
	opened *terraformCache
}

// WithCache returns a Runner that shares r's drivers and limits, and also caches the cases that are not read from files.
func (r *Runner) WithCache() *Runner {
	derived := *r
	derived.usesCache = !r.options.NoCache
	return &derived
}

// openCache returns nil if there is no cache directory, or if the tools cannot be identified.
func (r *Runner) openCache(ctx context.Context) *terraformCache {
	dir, dirErr := os.UserCacheDir()
	cli, cliErr := r.terraform.IdentifyCLI(ctx)
	build, hasBuildInfo := debug.ReadBuildInfo()
	if dirErr != nil || cliErr != nil || !hasBuildInfo {
		return nil
	}
	// The batch size changes no trace, but tests of that claim must not read each other's.
	parts := [][]byte{fmt.Append(nil, cli, build.GoVersion, r.options.Verbose, r.options.Batch)}
	for _, module := range build.Deps {
		switch replacement := module.Replace; {
		case module.Path == bridges.Module || module.Path == bridges.OwnModule:
		case replacement == nil:
			parts = append(parts, fmt.Append(nil, module.Path, "@", module.Version))
		case replacement.Sum == "": // A directory can change at any time.
			return nil
		default:
			parts = append(parts, []byte(replacement.Sum))
		}
	}
	for _, source := range []fs.FS{crosstest.ProviderSource, crosstest.TerraformSource} {
		_ = fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, _ error) error { // Embedded files cannot fail.
			content, _ := fs.ReadFile(source, path)
			parts = append(parts, content)
			return nil
		})
	}
	return &terraformCache{tracecache.New(filepath.Join(dir, "crosstest", "traces"), tracecache.DefaultMaxBytes), tracecache.NewKey(parts...)}
}

// runTerraform runs Terraform's side of subject, or loads it from the cache.
func (r *Runner) runTerraform(ctx context.Context, subject *fixtures.Subject) (trace.Trace, error) {
	if !r.usesCache || !subject.Described || slices.ContainsFunc(subject.Case.Releases(), hasAsset) {
		return r.terraform.Run(ctx, subject)
	}
	r.cache.once.Do(func() { r.cache.opened = r.openCache(ctx) })
	cache := r.cache.opened
	if cache == nil {
		return r.terraform.Run(ctx, subject)
	}
	key := tracecache.NewKey(cache.tools[:], subject.Case.Print())
	if steps, found := cache.Load(key); found {
		return steps, nil
	}
	steps, err := r.terraform.Run(ctx, subject)
	if errors.Join(err, ctx.Err()) == nil {
		cache.Store(key, steps)
	}
	return steps, err
}

// hasAsset reports whether a trace of release can contain the path of a temporary file.
func hasAsset(release *schemas.Provider) bool {
	return release.Bridge != nil && slices.ContainsFunc(release.Bridge.Resources, func(r *schemas.BridgedResource) bool {
		return slices.ContainsFunc(r.Fields, func(f *schemas.BridgedField) bool { return f.Asset != "" })
	})
}
