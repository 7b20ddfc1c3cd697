package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crosstest/crosstest/internal/outfile"
)

// Concatenate returns files of one format as one text. Each program is preceded by a comment with its path.
func Concatenate(files []File) []byte {
	var texts []string
	for _, file := range files {
		if header, isProgram := map[string]string{"terraform": "# ", "yaml": "---\n# "}[file.Format]; isProgram {
			file.Text = header + file.Path + "\n" + file.Text
		}
		texts = append(texts, file.Text)
	}
	return []byte(strings.Join(texts, "\n"))
}

// CheckDirectory returns an error if dir is not a directory, or if it is not empty and force is false.
func CheckDirectory(dir string, force bool) error {
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 && !force {
		return fmt.Errorf("%s is not empty: use --force to overwrite the files of the export in it", dir)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Write writes files to dir, and returns their paths. It deletes nothing, and overwrites only with force.
func Write(dir string, files []File, force bool) (paths []string, _ error) {
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := outfile.Write(path, []byte(file.Text), force); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
