package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/tfdriver"
)

// A programWriter writes the programs of each case to a new subdirectory of dir, so it overwrites nothing.
type programWriter struct {
	dir   string
	write func(path string, content []byte) error
}

func writePrivate(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// writePrograms writes the Terraform files, and returns the function that writes a step's Pulumi programs.
func (k *programWriter) writePrograms(c *schemas.Case) (func(step int, name string, content []byte) error, error) {
	if k.dir == "" {
		return nil, nil
	}
	dir, err := k.createCaseDirectory(c.Name)
	if err != nil {
		return nil, fmt.Errorf("write kept programs: %w", err)
	}
	write := func(step int, name string, content []byte) error {
		path := filepath.Join(dir, fmt.Sprintf("step-%d-%s", step+1, c.Steps[step].Kind), filepath.FromSlash(name))
		return k.write(path, content)
	}
	for i, files := range tfdriver.RenderStepFiles(c) {
		for name, content := range files {
			if err := write(i, name, content); err != nil {
				return nil, fmt.Errorf("write kept programs: %w", err)
			}
		}
	}
	return write, nil
}

func (k *programWriter) createCaseDirectory(caseName string) (string, error) {
	if err := os.MkdirAll(k.dir, 0o700); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%.100s", unsafeInName.ReplaceAllString(strings.TrimSuffix(filepath.Base(caseName), ".hcl"), "_"))
	dir := filepath.Join(k.dir, name)
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		dir = filepath.Join(k.dir, fmt.Sprintf("%s-%d", name, n))
	}
}
