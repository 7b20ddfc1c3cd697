package bridges

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/crosstest/crosstest"
)

const serverMain = `package main

import "` + OwnModule + `/internal/bridged"

func main() { bridged.Serve() }
`

// BuildServer returns the program that serves cases through a bridge. It is built once, into the user's cache.
func BuildServer(ctx context.Context, source Source, progress Progress) (Program, error) {
	return build(ctx, source, progress, serverRecipe())
}

// IsBuilt reports whether [BuildServer] has the program for a release in the cache.
func IsBuilt(version string) bool {
	dir, err := getCacheDirectory(version)
	if err == nil {
		_, err = os.Stat(serverRecipe().getProgramPath(dir))
	}
	return err == nil
}

var serverRecipe = sync.OnceValue(func() recipe {
	return recipe{
		name: "bridge", title: "bridge", prepare: prepareServer, needs: listServerRequirements,
		version: hashParts(fmt.Sprintf("%s", serverFiles()), fmt.Sprint(frameworkFallbackModules, probes), languageVersion),
	}
})

func prepareServer(ctx context.Context, g goCommand, bridgeDir string) ([]string, error) {
	if !containsText(filepath.Join(bridgeDir, "pkg/tfbridge/info"), "package info") {
		return nil, errors.New("it has no package tfbridge/info, so it is too old for crosstest")
	}
	for name, text := range serverFiles() {
		path := filepath.Join(g.dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return nil, err
		}
	}
	tags, err := g.detectTags(ctx, bridgeDir)
	return []string{"-tags=" + strings.Join(tags, ","), "."}, err
}

// listServerRequirements pins the modules that the embedded source imports and the bridge does not require. The go
// command would otherwise select their latest releases.
func listServerRequirements(required map[string]bool) []module.Version {
	var needs []module.Version
	for _, m := range slices.Concat(frameworkFallbackModules, listLinkedModules()) {
		if !required[m.Path] && importsModule(m.Path) {
			required[m.Path], needs = true, append(needs, m)
		}
	}
	return needs
}

// excludedFilePattern matches the files that case files do not need. They may use APIs that only the current SDKs have.
var excludedFilePattern = regexp.MustCompile(`_test\.go$|^fixtures/(own|served|cases)`)

// serverFiles returns the text of each of the program's files, by its path.
var serverFiles = sync.OnceValue(func() map[string][]byte {
	texts := map[string][]byte{"main.go": []byte(serverMain)}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(crosstest.ProviderSource, ".", func(path string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() && !excludedFilePattern.MatchString(path) {
			texts[path], err = crosstest.ProviderSource.ReadFile(path)
		}
		return err
	})
	return texts
})

func importsModule(modulePath string) bool {
	for _, text := range serverFiles() {
		if bytes.Contains(text, []byte(`"`+modulePath+`"`)) || bytes.Contains(text, []byte(`"`+modulePath+"/")) {
			return true
		}
	}
	return false
}
