package bridges

import (
	"context"
	"errors"
	"path/filepath"

	"golang.org/x/mod/module"
)

// ReattachVariable gives the dynamic bridge a provider that is already running.
const ReattachVariable = "PULUMI_BRIDGE_REATTACH_PROVIDERS"

// BuildDynamic returns a bridge's own program for running any provider binary. It is built once, into the user's cache.
func BuildDynamic(ctx context.Context, source Source, progress Progress) (Program, error) {
	// With the same library versions as this program, most packages are in the build cache.
	var libraries []module.Version
	if source == Linked() {
		libraries = listLinkedModules()
	}
	return build(ctx, source, progress, recipe{
		name: "dynamic", title: "dynamic bridge", version: "1",
		needs: func(map[string]bool) []module.Version { return libraries },
		prepare: func(_ context.Context, _ goCommand, bridgeDir string) ([]string, error) {
			// One that ignores the variable would look for the provider in a registry.
			if !containsText(filepath.Join(bridgeDir, "dynamic/internal/shim/run"), ReattachVariable) {
				return nil, errors.New("it cannot attach to a running provider, so it is too old for provider binaries")
			}
			return []string{Module + "/dynamic"}, nil
		},
	})
}
