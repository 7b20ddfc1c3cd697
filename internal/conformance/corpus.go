// Package conformance checks a bridge against exact references on a bundled corpus of cases.
package conformance

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/schemas"
)

var (
	//go:embed corpus
	corpusFiles embed.FS
	//go:embed reference
	referenceFiles embed.FS
)

// A Case is one case of the suite.
type Case struct {
	// Name is TOPIC/NAME.
	Name   string
	Source *schemas.Case
}

// LoadCorpus returns the cases of the suite, sorted by name. The topics "reports" and "catalogue" are the
// bundled cases and the catalogue's entries.
func LoadCorpus() ([]Case, error) {
	reports, err := fixtures.LoadBundledCases()
	if err != nil {
		return nil, err
	}
	var cases []Case
	for topic, sources := range map[string][]*schemas.Case{"reports": reports, "catalogue": divergences.Bundled()} {
		for _, source := range sources {
			cases = append(cases, newCase(topic+"/"+filepath.Base(source.Name), source))
		}
	}
	err = fs.WalkDir(corpusFiles, "corpus", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".hcl" {
			return err
		}
		text, err := corpusFiles.ReadFile(file)
		if err != nil {
			return err
		}
		source, err := schemas.Parse(path.Base(file), text)
		cases = append(cases, newCase(strings.TrimPrefix(file, "corpus/"), source))
		return err
	})
	slices.SortFunc(cases, func(a, b Case) int { return strings.Compare(a.Name, b.Name) })
	return cases, err
}

// ReadCorpus returns the case files in directory, named by their paths from it.
func ReadCorpus(directory string) ([]Case, error) {
	files, err := casefiles.Find(directory)
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(files))
	for i, file := range files {
		source, err := schemas.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name, err := filepath.Rel(directory, file)
		if err != nil || name == "." {
			name = filepath.Base(file)
		}
		cases[i] = newCase(filepath.ToSlash(name), source)
	}
	return cases, nil
}

func newCase(file string, source *schemas.Case) Case {
	return Case{strings.TrimSuffix(file, path.Ext(file)), source}
}

// readReference returns the bundled reference of the case. It is empty if there is none.
func (c Case) readReference() (baseline.Record, error) {
	file := filepath.ToSlash(baseline.Directory("reference").GetPath(c.Name))
	text, err := referenceFiles.ReadFile(file)
	if err != nil {
		return nil, nil //nolint:nilerr // An embedded file can only be absent.
	}
	stored, err := baseline.Parse(file, text)
	return stored.Added, err
}

// ignoresKey reports whether key is a part of the schema that is the same for every provider. Only the topic
// "schema" compares those, which keeps the references small and a change to them in few files.
func (c Case) ignoresKey(key baseline.Key) bool {
	isFixedText := key.Topic == "GetSchema attribution" || key.Topic == "GetSchema language" ||
		key.Topic == "GetSchema functions" && path.Base(key.Subject) == "terraformConfig"
	return isFixedText && path.Dir(c.Name) != "schema"
}
