package baseline

import (
	"slices"

	"github.com/crosstest/crosstest/internal/result"
)

// A Check compares the runs of one case with what a baseline expects.
type Check struct {
	// Directory is "" if there is no baseline, and only Reference is expected.
	Directory Directory
	Name      string
	// Sections are those to compare. With [FindingSections], a stored file's previews are compared too.
	Sections []Section
	// Ignore, if set, excludes keys from the actual record.
	Ignore func(Key) bool
	// Reference is the record that the stored file amends.
	Reference Record
	// Update stores the actual record.
	Update bool
	// RemoteComponentsOnly is set for a run through the pulumi CLI.
	RemoteComponentsOnly bool
	// RetainStored makes Update keep the stored changes that Reference already has. It suits a reference that moves.
	RetainStored bool
	// Rerun, if set, runs the case again, to confirm the differences of a case that [MayVary].
	Rerun func() (reference Record, _ result.Result, _ error)
}

// Run returns the differences between res and the expected record. With Update, it returns those that it accepted.
func (c Check) Run(res result.Result) ([]Difference, error) {
	stored, err := c.Directory.Read(c.Name)
	if err != nil {
		return nil, err
	}
	if stored.Previews && slices.Equal(c.Sections, FindingSections) {
		c.Sections = PreviewSections
	}
	expected := stored.applyTo(c.Reference)
	newRecord := func(res result.Result) Record {
		record := NewRecord(res, c.Sections).Without(c.Ignore)
		if c.RemoteComponentsOnly {
			return record.withLocalComponentsOf(expected)
		}
		return record
	}
	actual := newRecord(res)
	differences := Compare(expected, actual)
	if c.Rerun != nil {
		differences, err = confirm(res.Tested(), differences, func() ([]Difference, error) {
			reference, rerun, err := c.Rerun()
			return Compare(stored.applyTo(reference), newRecord(rerun)), err
		})
	}
	if err != nil || !c.Update {
		return differences, err
	}
	updated := newFile(c.Name, c.Reference, expected.accept(differences))
	if c.RetainStored {
		updated = updated.retain(stored, actual)
	}
	updated.Previews = slices.Contains(c.Sections, Previews)
	return differences, c.Directory.Write(updated)
}

// accept returns r with the actual values of differences.
func (r Record) accept(differences []Difference) Record {
	var f File
	for _, d := range differences {
		actual, expected := d.GetLines()
		f.Added, f.Removed = append(f.Added, actual...), append(f.Removed, expected...)
	}
	f.Removed = sortLines(f.Removed)
	return f.applyTo(r)
}
