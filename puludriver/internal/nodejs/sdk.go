package nodejs

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// writeSDK generates the SDK for a Pulumi schema, and installs its sources under dir as the npm package name.
func writeSDK(dir, name, version string, schemaJSON []byte) error {
	var spec schema.PackageSpec
	if err := json.Unmarshal(schemaJSON, &spec); err != nil {
		return err
	}
	pkg, err := schema.ImportSpec(spec, map[string]schema.Language{"nodejs": nodejs.Importer}, schema.NewNullLoader(), schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return err
	}
	files, err := nodejs.GeneratePackage("crosstest", pkg, nil, nil, false, nil)
	if err != nil {
		return err
	}
	// A provider's build fills in the version, and compiles index.ts.
	files["package.json"] = fmt.Appendf(nil, `{"name": %q, "version": %q, "main": "index.ts"}`, name, version)
	for path, content := range files {
		if !filepath.IsLocal(path) || !strings.HasSuffix(path, ".ts") && path != "package.json" {
			continue
		}
		path = filepath.Join(dir, "node_modules", name, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
