package convert

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crosstest/crosstest/schemas"
)

// maxJSONSize is the limit in bytes for a stack export, a log or a mapping.
const maxJSONSize = 1 << 30

// These identify the kind of an input from its first bytes, since attachments are often named *.txt or *.log.
var (
	jsonPattern      = regexp.MustCompile(`^\s*[\[{]`)
	logPattern       = regexp.MustCompile(`"method"\s*:\s*"/pulumirpc\.`)
	terraformPattern = regexp.MustCompile(`(?m)^((resource|data|provider|variable|module|output)\s+"[^"\n]*"[^:\n]*|terraform\s*|locals\s*)\{`)
)

const detectionSize = 64 << 10

var projectFileNames = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

func (c *converter) readInput(path string) (input, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return c.readDirectory(path)
	}
	if isTerraformVariableFile(path) {
		return nil, fmt.Errorf("%s is a variable file, not an input: pass it with --var-file", path)
	}
	text, err := openText(path, maxJSONSize)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	start, _ := text.Peek(detectionSize) // A read error recurs when the input is parsed.
	isYAML := isYAMLFile(path) || filepath.Base(path) == "Pulumi.json"
	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return nil, fmt.Errorf("%s: the file is empty", path)
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte("```")):
		return nil, fmt.Errorf("%s: the file starts with a Markdown code fence; remove the ``` lines", path)
	case isTerraformFile(path):
		return readTerraform(filepath.Dir(path), []string{path})
	case !isYAML && (filepath.Ext(path) == ".json" || jsonPattern.Match(start) || logPattern.Match(start)):
		return c.readJSONInput(newJSONStream(path, text))
	case !isYAML && terraformPattern.Match(start):
		return readTerraform(filepath.Dir(path), []string{path})
	default:
		return c.readYAMLProgram(path)
	}
}

func (c *converter) readDirectory(dir string) (input, error) {
	paths, err := listTerraformFiles(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range projectFileNames {
		project := filepath.Join(dir, name)
		if _, err := os.Stat(project); err != nil {
			continue
		}
		if len(paths) > 0 {
			return nil, fmt.Errorf("%s has both .tf files and %s: name the file to convert", dir, name)
		}
		return c.readYAMLProgram(project)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no .tf file and no Pulumi.yaml", dir)
	}
	return readTerraform(dir, paths)
}

func isYAMLFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

// A textFile yields UTF-8 without a byte order mark. PowerShell redirects output as UTF-16.
type textFile struct {
	*bufio.Reader
	io.Closer
}

func openText(path string, sizeLimit int64) (textFile, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = checkFile(path, info, sizeLimit)
	}
	if err != nil {
		return textFile{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return textFile{}, err
	}
	return textFile{bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), detectionSize), file}, nil
}

func checkFile(path string, info os.FileInfo, sizeLimit int64) error {
	switch {
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case info.Size() > sizeLimit:
		return fmt.Errorf("%s: the file is over the limit of %d MiB", path, sizeLimit>>20)
	default:
		return nil
	}
}

// readFileInside reads a file that a program names, if it is inside dir. A report from a stranger must not be able to
// copy the user's other files into a case.
func readFileInside(dir, relativePath string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(relativePath)
	if err == nil {
		err = checkFile(relativePath, info, schemas.MaxFileSize)
	}
	if err != nil {
		return nil, err
	}
	return root.ReadFile(relativePath)
}
