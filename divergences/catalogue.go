// Package divergences is the catalogue of known divergences: the real differences that
// today's bridge has. Each entry is a minimal case file with a known block.
package divergences

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

//go:embed entries
var bundledFiles embed.FS

// A Catalogue is a list of cases that each have a Known block.
type Catalogue []*schemas.Case

// Bundled returns the entries that come with crosstest. They are shared, and must not be changed.
func Bundled() Catalogue { return slices.Clip(bundled()) }

var bundled = sync.OnceValue(func() Catalogue {
	entries, _ := fs.Sub(bundledFiles, "entries") // The path is valid, and so is the pattern.
	names, _ := fs.Glob(entries, "*.hcl")
	catalogue, err := read(names, func(name string) ([]byte, error) { return fs.ReadFile(entries, name) })
	if err != nil {
		panic(err) // A test reads them all.
	}
	return catalogue
})

// Read reads a user's own entries from a file, or from the .hcl files in a directory and its subdirectories.
func Read(path string) (Catalogue, error) {
	names, err := casefiles.Walk(path)
	if err != nil {
		return nil, fmt.Errorf("read known divergences: %w", err)
	}
	return read(names, os.ReadFile)
}

func read(names []string, readFile func(string) ([]byte, error)) (Catalogue, error) {
	var errs []error
	var catalogue Catalogue
	for _, name := range names {
		source, err := readFile(name)
		var entry *schemas.Case
		if err == nil {
			entry, err = schemas.Parse(name, source)
		}
		if err == nil {
			err = catalogue.validateEntry(entry)
		}
		if errs = append(errs, err); err == nil {
			catalogue = append(catalogue, entry)
		}
	}
	return catalogue, errors.Join(errs...)
}

func (c Catalogue) validateEntry(entry *schemas.Case) error {
	known := entry.Known
	switch {
	case known == nil:
		return fmt.Errorf("%s: an entry of the catalogue needs a known block", entry.Name)
	case known.ID == "" || len(known.Matches) == 0 || entry.Description == "":
		return &schemas.Error{Range: known.Range, Message: "an entry needs an id, a match block and the case's description"}
	case c.Entry(known.ID) != nil:
		return &schemas.Error{Range: known.Range, Message: fmt.Sprintf("the id %q is already used by %s", known.ID, c.Entry(known.ID).Name)}
	case known.Cause != "" && !slices.Contains(causes, known.Cause):
		return &schemas.Error{Range: known.Range, Message: fmt.Sprintf("cause must be bridge, engine or design, not %q", known.Cause)}
	}
	if err := validateSeverity(known.Severity, known.Range); err != nil {
		return err
	}
	for _, match := range known.Matches {
		if err := validateSeverity(match.Severity, match.Range); err != nil {
			return err
		}
		if match.Aspect != valueAspect && !slices.Contains(compare.Aspects, compare.Aspect(match.Aspect)) {
			var names []string
			for _, aspect := range compare.Aspects {
				names = append(names, string(aspect))
			}
			return &schemas.Error{Range: match.Range, Message: fmt.Sprintf("there is no aspect %q%s", match.Aspect, adapt.Suggest(match.Aspect, names))}
		}
		if _, err := match.When.IsTrue(getUnknownFacts()); err != nil {
			return err
		}
	}
	return nil
}

var causes = []string{"bridge", "engine", "design"}

func validateSeverity(severity string, source hcl.Range) error {
	if _, err := compare.ParseSeverity(severity); severity != "" && err != nil {
		return &schemas.Error{Range: source, Message: err.Error()}
	}
	return nil
}

// Entry returns the entry with that id, or nil.
func (c Catalogue) Entry(id string) *schemas.Case {
	for _, entry := range c {
		if entry.Known.ID == id {
			return entry
		}
	}
	return nil
}
