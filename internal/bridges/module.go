package bridges

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const (
	// OwnModule is the module path of crosstest.
	OwnModule = "github.com/crosstest/crosstest"
	// languageVersion is the Go version of the embedded source. A newer bridge raises it.
	languageVersion = "1.27.0"
	// checkoutVersion is the placeholder version of a bridge that a directory replaces.
	checkoutVersion = "v3.0.0"
)

// frameworkFallbackModules are required with a bridge that has no Framework dependency. They are compatible with the
// terraform-plugin-go of such a bridge.
var frameworkFallbackModules = []module.Version{
	{Path: "github.com/hashicorp/terraform-plugin-framework", Version: "v1.7.0"},
	{Path: "github.com/hashicorp/terraform-plugin-framework-validators", Version: "v0.12.0"},
	{Path: "github.com/hashicorp/terraform-plugin-mux", Version: "v0.15.0"},
}

// locateSource returns the directory of the bridge's source, and downloads it if necessary.
func (g goCommand) locateSource(ctx context.Context, source Source) (string, error) {
	if source.Dir != "" {
		return source.Dir, nil
	}
	out, err := g.readOutput(ctx, "mod", "download", "-json", Module+"@"+source.Version)
	var download struct{ Dir, Error string }
	if decodeErr := json.Unmarshal([]byte(out), &download); err == nil {
		err = decodeErr
	}
	if download.Error != "" {
		err = errors.New(download.Error)
	}
	return download.Dir, err
}

// writeModule writes go.mod and go.sum to dir, based on the bridge's, so that it runs on the library versions of its
// release.
func writeModule(dir string, source Source, bridgeDir string, r recipe) error {
	goMod, err := buildGoMod(source, bridgeDir, r)
	if err != nil {
		return err
	}
	goSum, err := os.ReadFile(filepath.Join(bridgeDir, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o600), os.WriteFile(filepath.Join(dir, "go.sum"), goSum, 0o600))
}

func buildGoMod(source Source, bridgeDir string, buildRecipe recipe) ([]byte, error) {
	path := filepath.Join(bridgeDir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(path, text, nil)
	if err != nil {
		return nil, err
	}
	// A checkout may import crosstest for its own tests.
	errs := []error{file.DropRequire(OwnModule), file.AddModuleStmt(OwnModule), file.AddGoStmt(languageVersion)}
	file.DropToolchainStmt()
	for _, r := range slices.Clone(file.Replace) {
		old, local := r.Old, r.New.Path
		if !modfile.IsDirectoryPath(local) {
			continue
		}
		if !filepath.IsAbs(local) {
			local = filepath.Join(bridgeDir, local)
		}
		if _, err := os.Stat(filepath.Join(local, "go.mod")); err == nil {
			errs = append(errs, file.AddReplace(old.Path, old.Version, local, ""))
		} else { // A module zip omits nested modules.
			errs = append(errs, file.DropReplace(old.Path, old.Version), file.DropRequire(old.Path))
		}
	}
	required := map[string]bool{Module: true}
	for _, r := range file.Require {
		required[r.Mod.Path] = true
	}
	for _, needed := range buildRecipe.needs(required) {
		errs = append(errs, file.AddRequire(needed.Path, needed.Version))
	}
	if source.Dir != "" {
		errs = append(errs, file.AddRequire(Module, checkoutVersion), file.AddReplace(Module, "", source.Dir, ""))
	} else {
		errs = append(errs, file.AddRequire(Module, source.Version))
	}
	file.Cleanup()
	return modfile.Format(file.Syntax), errors.Join(errs...)
}

// A probe selects a build tag by whether a package's source contains text. Unlike a version test, that also works for a
// checkout.
type probe struct {
	tag         string
	module, pkg string
	text        string
	ifPresent   bool
}

var probes = []probe{
	{"bridge_no_framework", Module, "pkg/pf/tfbridge", "func NewProviderServer(", false},
	{"bridge_no_functions", Module, "pkg/tfbridge/info", "type Function struct", false},
	{"bridge_opt_in_planning", Module, "pkg/tfshim/sdk-v2", "planResourceChangeFilter", true},
	{"bridge_host_in_sdk", Module, "pkg/tfgen", `"github.com/pulumi/pulumi/pkg/v3/resource/plugin"`, false},
	{"sdk_no_write_only", "github.com/hashicorp/terraform-plugin-sdk/v2", "helper/schema", "WriteOnly bool", false},
	{"sdk_no_32_bit", "github.com/hashicorp/terraform-plugin-framework", "types", "type Int32 ", false},
	{"sdk_no_identity", "github.com/hashicorp/terraform-plugin-sdk/v2", "helper/schema", "type ResourceIdentity struct", false},
	{"sdk_no_identity", "github.com/hashicorp/terraform-plugin-framework", "resource", "type ResourceWithIdentity interface", false},
}

// detectTags returns the build tags for the module in g.dir.
func (g goCommand) detectTags(ctx context.Context, bridgeDir string) ([]string, error) {
	tags := []string{"bridge_process"}
	for _, p := range probes {
		dir := filepath.Join(bridgeDir, p.pkg)
		if p.module != Module {
			var err error
			if dir, err = g.readOutput(ctx, "list", "-find", "-f", "{{.Dir}}", p.module+"/"+p.pkg); err != nil {
				return nil, err
			}
		}
		if containsText(dir, p.text) == p.ifPresent {
			tags = append(tags, p.tag)
		}
	}
	return tags, nil
}

// containsText reports whether a Go file in dir contains text. Unreadable files are left for the compiler to report.
func containsText(dir, text string) bool {
	files := os.DirFS(dir)
	names, _ := fs.Glob(files, "*.go")
	return slices.ContainsFunc(names, func(name string) bool {
		content, _ := fs.ReadFile(files, name)
		return bytes.Contains(content, []byte(text))
	})
}
