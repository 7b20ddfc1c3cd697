package known

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/schemas"
)

func getEntryPath(dir, id string) string { return filepath.Join(dir, id+".hcl") }

// Save writes an entry to a catalogue directory, and returns its path.
func Save(dir string, entry *schemas.Case, force bool) (string, error) {
	path := getEntryPath(dir, entry.Known.ID)
	return path, outfile.Write(path, entry.Print(), force)
}

// ListSourcesForAdd returns the entry files to use for the case of a new entry: those in sources and in dir, once
// each. With force it omits the file that the new entry replaces.
func ListSourcesForAdd(sources []string, dir, id string, force bool) ([]string, error) {
	if _, err := filepath.EvalSymlinks(dir); !errors.Is(err, fs.ErrNotExist) {
		sources = append(slices.Clip(sources), dir)
	} else {
		sources = slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return filepath.Clean(source) == filepath.Clean(dir) })
	}
	var files []string
	seen := map[string]bool{casefiles.ResolvePath(getEntryPath(dir, id)): force}
	for _, source := range sources {
		paths, err := casefiles.Walk(source)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if resolved := casefiles.ResolvePath(path); !seen[resolved] {
				seen[resolved], files = true, append(files, path)
			}
		}
	}
	return files, nil
}
