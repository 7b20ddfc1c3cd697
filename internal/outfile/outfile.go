// Package outfile writes output files without destroying existing data.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// ErrExists matches the error for a file that is overwritten only with force.
var ErrExists = errors.New("already exists: use --force to overwrite it")

// Check returns an error if path is not a regular file, or if it has content and force is false. Call it before slow
// work, so that [Write] does not fail afterward.
func Check(path string, force bool) error {
	switch stat, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil && !force { // a dangling symbolic link
			return fmt.Errorf("%s %w", path, ErrExists)
		}
		return nil
	case err != nil:
		return err
	case !stat.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case stat.Size() > 0 && !force:
		return fmt.Errorf("%s %w", path, ErrExists)
	default:
		return nil
	}
}

// Write atomically writes content to path, and creates its directory. A file that already has that content is left
// unchanged, and any other must pass [Check]. With force, a symbolic link is replaced and its target is not modified.
func Write(path string, content []byte, force bool) error {
	if stat, err := os.Stat(path); err == nil && stat.Mode().IsRegular() && stat.Size() == int64(len(content)) {
		if existing, err := os.ReadFile(path); err == nil && bytes.Equal(existing, content) {
			return nil
		}
	}
	if err := Check(path, force); err != nil {
		return err
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = maybe.WriteFile(path, content, 0o644)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
