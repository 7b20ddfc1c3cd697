package schemas

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// maxModuleSourceDepth limits recursive module calls.
const maxModuleSourceDepth = 16

// ReadModule adds the .tf files of dir to c. It ignores their terraform blocks, and recursively
// reads the local modules that they call.
func ReadModule(c *Config, dir string) error { return readModule(c, dir, 0) }

func readModule(c *Config, dir string, depth int) error {
	names, err := fs.Glob(os.DirFS(dir), "[^.]*.tf")
	switch {
	case err != nil || len(names) == 0:
		return errors.Join(err, fmt.Errorf("there are no .tf files in %s", dir))
	case depth > maxModuleSourceDepth:
		return fmt.Errorf("%s: modules call each other more than %d deep", dir, maxModuleSourceDepth)
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		body, text, err := ReadSyntax(path)
		if err != nil {
			return err
		}
		sources, err := extractModuleSources(body, text)
		if err == nil {
			err = ParseConfigInto(c, path, text)
		}
		for _, name := range sortedKeys(sources) {
			if err == nil {
				err = readModule(&c.Module(name).Config, filepath.Join(dir, filepath.FromSlash(sources[name])), depth+1)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// extractModuleSources returns the source of each module that a file calls. It overwrites those and the
// terraform blocks with spaces, which preserves source positions.
func extractModuleSources(body *hclsyntax.Body, text []byte) (map[string]string, error) {
	blank := func(r hcl.Range) {
		for i := r.Start.Byte; i < r.End.Byte; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	sources := map[string]string{}
	for _, block := range body.Blocks {
		source := block.Body.Attributes["source"]
		switch {
		case block.Type == "terraform":
			blank(block.Range())
		case block.Type == "module" && len(block.Labels) == 1 && source != nil:
			v, _ := newExpr(text, source.Expr).Eval(Context(nil)) // A value that is not a string is rejected below.
			if v.Type() != cty.String || v.IsMarked() || !v.IsKnown() || v.IsNull() || !strings.HasPrefix(v.AsString(), "./") && !strings.HasPrefix(v.AsString(), "../") {
				return nil, newErrorAt(source.Range(), "a module's source must be a directory that starts with ./ or ../, since nothing is downloaded")
			}
			sources[block.Labels[0]] = v.AsString()
			blank(source.Range())
		}
	}
	return sources, nil
}
