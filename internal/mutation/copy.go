// Package mutation measures the conformance suite by the coverage of the bridge's conditions and by the mutants that it
// detects, and distills a corpus from generated cases.
package mutation

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/crosstest/crosstest/internal/bridges"
)

var (
	//go:embed probe/probe.go
	probeSource []byte
	// instrumenterSource is part of the copy's name, so that a change of the instrumenter creates a new copy.
	//go:embed instrument.go
	instrumenterSource []byte
)

const probeDirectory, conditionsFile = "pkg/crosstestprobe", "conditions.json"

// The run-time code excludes schema and documentation generation, and code that is vendored from other projects.
var (
	includedPattern = regexp.MustCompile(`^(pkg|internal|unstable)/.*\.go$`)
	excludedPattern = regexp.MustCompile(`/(tfgen|tf2pulumi|vendored|tests)/`)
)

// loadCopy returns the directory and the conditions of the instrumented copy of a bridge release in sourceDir. It
// creates the copy once in cacheDir. The path is stable, because the Go build cache is keyed by it.
func loadCopy(cacheDir, version, sourceDir string) (dir string, conditions Conditions, _ error) {
	digest := sha256.Sum256(fmt.Append(nil, probeSource, instrumenterSource, includedPattern, excludedPattern))
	dir = filepath.Join(cacheDir, fmt.Sprintf("%s-%.6x", version, digest))
	if text, err := os.ReadFile(filepath.Join(dir, conditionsFile)); err == nil {
		err = json.Unmarshal(text, &conditions)
		return dir, conditions, err
	}
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return "", nil, err
	}
	staging, err := os.MkdirTemp(cacheDir, "staging-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	if conditions, err = writeCopy(staging, os.DirFS(sourceDir)); err != nil {
		return "", nil, fmt.Errorf("instrument %s: %w", sourceDir, err)
	}
	if err := os.Rename(staging, dir); err != nil && !errors.Is(err, fs.ErrExist) { // A concurrent run wrote the same copy.
		return "", nil, err
	}
	return dir, conditions, nil
}

func writeCopy(dir string, source fs.FS) (conditions Conditions, _ error) {
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "test_data"):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(source, name)
		if err == nil && includedPattern.MatchString(name) && !excludedPattern.MatchString(name) {
			content, conditions, err = instrumentFile(name, content, bridges.Module+"/"+probeDirectory, conditions)
		}
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(dir, name), content)
	})
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(conditions)
	return conditions, errors.Join(err,
		writeFile(filepath.Join(dir, probeDirectory, "probe.go"), probeSource), writeFile(filepath.Join(dir, conditionsFile), encoded))
}

func writeFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
}
