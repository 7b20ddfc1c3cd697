package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// A Directory holds a file for each case that has a record. It never overwrites or deletes a file
// without a baseline header. Different names may be used concurrently.
type Directory string

// Open returns the baseline at path. Without create, the directory must exist.
func Open(path string, create bool) (Directory, error) {
	if create {
		if err := os.MkdirAll(path, 0o755); err != nil {
			return "", fmt.Errorf("create the baseline: %w", err)
		}
	}
	if stat, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("open the baseline (--update creates it): %w", err)
	} else if !stat.IsDir() {
		return "", fmt.Errorf("the baseline %s is not a directory", path)
	}
	return Directory(path), nil
}

// unsafeInSegment matches what some file system, shell or Go module archive would reject or hide, and the escape character.
var unsafeInSegment = regexp.MustCompile(`[^A-Za-z0-9_.,=+@#-]|^\.|\.$`)

const maxSegmentLength = 100

// GetPath returns the path of the file for name, whose slashes become subdirectories.
func (d Directory) GetPath(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		escaped := unsafeInSegment.ReplaceAllStringFunc(segment, func(text string) string { return fmt.Sprintf("%%%X", text) })
		if len(escaped) > maxSegmentLength {
			hash := sha256.Sum256([]byte(segment))
			escaped = fmt.Sprintf("%s~%x", escaped[:maxSegmentLength-20], hash[:8])
		}
		segments[i] = cmp.Or(escaped, "%")
	}
	return filepath.Join(string(d), filepath.Join(segments...)+Extension)
}

func readFile(path string) (File, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return File{}, err
	}
	if !stat.Mode().IsRegular() || stat.Size() > maxFileSize {
		return File{}, fmt.Errorf("%s: a baseline file must be a regular file of at most %d MiB", path, maxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	return Parse(path, text)
}

// Read returns the file for name. It is empty if there is none, or if d is "".
func (d Directory) Read(name string) (File, error) {
	if d == "" {
		return File{Name: name}, nil
	}
	f, err := readFile(d.GetPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return File{Name: name}, nil
	} else if err == nil && f.Name != name {
		err = fmt.Errorf("%s: the file is the record of %q, not of %q", d.GetPath(name), f.Name, name)
	}
	return f, err
}

// Write stores f, or deletes its file if f is empty. It leaves a file that already has this content untouched.
func (d Directory) Write(f File) error {
	stored, err := d.Read(f.Name)
	path, text := d.GetPath(f.Name), f.Format()
	switch {
	case err != nil || bytes.Equal(stored.Format(), text):
		return err
	case f.isEmpty():
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, text, 0o644)
}

// FindStale returns the paths of the records for which isStale is true. With remove, it deletes them.
// It ignores files without a baseline header.
func (d Directory) FindStale(isStale func(name string) bool, remove bool) ([]string, error) {
	return d.findStale(string(d), "", isStale, remove)
}

// FindStaleUnder is [Directory.FindStale] for only the records whose names start with prefix.
func (d Directory) FindStaleUnder(prefix string, isStale func(name string) bool, remove bool) ([]string, error) {
	directory, base := filepath.Split(strings.TrimSuffix(d.GetPath(prefix), Extension))
	return d.findStale(directory, base, isStale, remove)
}

func (d Directory) findStale(root, prefix string, isStale func(name string) bool, remove bool) (paths []string, err error) {
	if d == "" {
		return nil, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch isSelected := relative == "." || strings.HasPrefix(relative, prefix); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && !isSelected:
			return fs.SkipDir
		case entry.IsDir() || !isSelected || !strings.HasSuffix(relative, Extension):
			return nil
		}
		path := filepath.Join(root, filepath.FromSlash(relative))
		switch f, err := readFile(path); {
		case errors.Is(err, errForeignFile), errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case d.GetPath(f.Name) != path:
			return fmt.Errorf("%s: the record of %q belongs in %s: move it there, or edit its name line", path, f.Name, d.GetPath(f.Name))
		case isStale(f.Name):
			if paths = append(paths, path); remove {
				return os.Remove(path)
			}
		}
		return nil
	})
	return paths, err
}
