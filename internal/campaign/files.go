package campaign

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/crosstest/crosstest/internal/outfile"
)

// WriteFiles saves the record, writes reports and each finding's case, and removes the cases of findings that were
// regrouped. It overwrites or removes a file only if the record has the digest of its contents, so a user's files and
// edits are preserved.
func (d *Directory) WriteFiles(reports map[string][]byte) error {
	contents := map[string][]byte{}
	maps.Copy(contents, reports)
	for _, finding := range d.Record.Findings() {
		contents[filepath.ToSlash(finding.File())] = finding.Case()
	}
	// The new digests are saved first, so that a file is recognized after a kill at any point.
	for name, content := range contents {
		d.recordDigest(name, content)
	}
	if err := errors.Join(d.Save(), os.MkdirAll(filepath.Join(d.Dir, FindingsDir), 0o755)); err != nil {
		return err
	}
	d.Preserved = nil
	for _, name := range slices.Sorted(maps.Keys(d.Record.Files)) {
		content, isCurrent := contents[name]
		file := filepath.Join(d.Dir, filepath.FromSlash(name))
		if isCurrent {
			if !d.force && !d.isReplaceable(name) {
				d.Preserved = append(d.Preserved, file)
			} else if err := outfile.Write(file, content, true); err != nil {
				return err
			}
			d.Record.Files[name] = []string{computeDigest(content)}
			continue
		}
		// The names come from a file, and must not select anything outside the findings.
		if path.Dir(name) == FindingsDir && findingFilePattern.MatchString(path.Base(name)) && d.isReplaceable(name) {
			if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		delete(d.Record.Files, name)
	}
	return d.Save()
}

func (d *Directory) recordDigest(name string, content []byte) {
	if d.Record.Files == nil {
		d.Record.Files = map[string][]string{}
	}
	d.Record.Files[name] = append(d.Record.Files[name], computeDigest(content))
}

// isReplaceable reports whether a file is absent, or unchanged since crosstest wrote it.
func (d *Directory) isReplaceable(name string) bool {
	content, err := os.ReadFile(filepath.Join(d.Dir, filepath.FromSlash(name)))
	return errors.Is(err, fs.ErrNotExist) || err == nil && slices.Contains(d.Record.Files[name], computeDigest(content))
}

// inferGeneratedFiles fills Files for a record of release 0.1.0. Its cases can be regenerated to detect edits, and its
// reports cannot.
func (d *Directory) inferGeneratedFiles() {
	for _, finding := range d.Record.Findings() {
		d.recordDigest(filepath.ToSlash(finding.File()), finding.Case())
	}
	for _, name := range []string{HTMLFile, JUnitFile} {
		if content, err := os.ReadFile(filepath.Join(d.Dir, name)); err == nil {
			d.recordDigest(name, content)
		}
	}
}
