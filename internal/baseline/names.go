package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CaseNames names the records of case files, independently of the working directory and of the checkout's path.
type CaseNames struct {
	// ByPath maps each path that was given to its name.
	ByPath map[string]string
	// roots are the directories that a name may be relative to.
	roots map[string]bool
}

// NameCaseFiles names each file by its path from the nearest ancestor directory that contains d or, outside d's project,
// .git or go.mod.
func (d Directory) NameCaseFiles(paths []string) (CaseNames, error) {
	names := CaseNames{ByPath: map[string]string{}, roots: map[string]bool{}}
	own, err := filepath.Abs(string(d))
	if err != nil {
		return names, err
	}
	var project string
	for ; !names.roots[resolveLinks(own)]; own = filepath.Dir(own) {
		if names.roots[resolveLinks(own)] = true; project == "" && isProjectRoot(own) {
			project = resolveLinks(own) + string(filepath.Separator)
		}
	}
	owners := map[string]string{}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return names, err
		}
		// A nested module is no root, because IsStale would not find its cases in a run that names none of them.
		root, inProject := filepath.Dir(absolute), project != "" && strings.HasPrefix(resolveLinks(absolute), project)
		for !names.roots[resolveLinks(root)] && (inProject || !isProjectRoot(root)) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
		name := filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(absolute, root), string(filepath.Separator)))
		if owner, taken := owners[name]; taken && resolveLinks(owner) != resolveLinks(absolute) {
			return names, fmt.Errorf("%s and %s would share the record %s: use a baseline for each", owner, absolute, d.GetPath(name))
		}
		owners[name], names.ByPath[path], names.roots[resolveLinks(root)] = absolute, name, true
	}
	return names, nil
}

// IsStale reports whether the case file of a record no longer exists.
func (n CaseNames) IsStale(name string) bool {
	for root := range n.roots {
		if exists(root, name) {
			return false
		}
	}
	return true
}

func isProjectRoot(directory string) bool {
	return exists(directory, ".git") || exists(directory, "go.mod")
}

func exists(directory, name string) bool {
	_, err := os.Stat(filepath.Join(directory, filepath.FromSlash(name)))
	return !errors.Is(err, fs.ErrNotExist)
}

func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
