package campaign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gofrs/flock"

	"github.com/crosstest/crosstest/internal/outfile"
)

// File names in a campaign directory.
const (
	RecordFile  = "campaign.json"
	FindingsDir = "findings"
	HTMLFile    = "report.html"
	JUnitFile   = "junit.xml"
	lockFile    = ".lock"
)

// ErrBusy matches the error for a directory that another process has locked.
var ErrBusy = errors.New("is in use by another crosstest")

// A Directory is a campaign directory, which this process has locked until Close.
type Directory struct {
	Dir string
	// Record is nil in a new directory.
	Record *Record
	// Preserved lists the generated files that the last [Directory.WriteFiles] did not overwrite.
	Preserved []string
	force     bool
	lock      *flock.Flock
}

// Open creates or opens a campaign directory, and locks it. force permits overwriting files that crosstest did not
// write.
func Open(dir string, force bool) (*Directory, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	f := &Directory{Dir: dir, force: force, lock: flock.New(filepath.Join(dir, lockFile))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s %w: wait for it to exit, or use another directory", dir, ErrBusy)
	}
	var err error
	switch f.Record, err = Read(dir); {
	case errors.Is(err, fs.ErrNotExist):
		err = f.checkNoOutputExists()
	case err == nil && f.Record.Files == nil:
		f.inferGeneratedFiles()
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (d *Directory) checkNoOutputExists() error {
	for _, name := range []string{FindingsDir, HTMLFile, JUnitFile} {
		if _, err := os.Lstat(filepath.Join(d.Dir, name)); err == nil && !d.force {
			return fmt.Errorf("%s is not a campaign directory, and its %s would be overwritten: use another directory, or --force", d.Dir, name)
		}
	}
	return nil
}

// Close releases the lock.
func (d *Directory) Close() error { return d.lock.Close() }

// Read reads the record of a campaign directory, without locking it.
func Read(dir string) (*Record, error) {
	path := filepath.Join(dir, RecordFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a campaign directory: %w", dir, err)
	}
	r := newRecord()
	r.Version = 0
	// The version is read even when a later format has given another field a new type.
	switch err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), r); {
	case r.Version > formatVersion:
		return nil, fmt.Errorf("%s has format %d, and this crosstest reads up to %d: use a later release", path, r.Version, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("%s is corrupt: %w", path, err)
	case !r.isValid():
		return nil, fmt.Errorf("%s is not the record of a campaign", path)
	case !r.hasConsistentCounts():
		return nil, fmt.Errorf(`%s is corrupt: "counts" is missing, or contradicts its runs and groups`, path)
	default:
		return r, nil
	}
}

// hasConsistentCounts guards the exit status, which is derived from Counts.
func (r *Record) hasConsistentCounts() bool {
	counts, runCaseCount := r.Counts, 0
	for _, run := range r.Runs {
		runCaseCount += run.Cases()
	}
	return min(counts.Agree, counts.Known, counts.Diverge, counts.Error) >= 0 && counts.Cases == runCaseCount &&
		counts.Cases == counts.Agree+counts.Known+counts.Diverge+counts.Error && (len(r.Groups) == 0 || counts.Diverge+counts.Error > 0)
}

func (r *Record) isValid() bool {
	for _, known := range r.Known {
		if known == nil {
			return false
		}
	}
	return r.Version > 0 && len(r.Runs) > 0 && r.Known != nil && r.Coverage != nil &&
		!slices.ContainsFunc(r.Runs, func(run *Run) bool { return run == nil || run.Shard.Count == 0 }) &&
		!slices.ContainsFunc(r.Groups, func(g *Group) bool {
			return g == nil || !findingFilePattern.MatchString(formatFindingID(g.Example.Signature)+".hcl")
		})
}

// Save writes the record.
func (d *Directory) Save() error {
	text, err := json.MarshalIndent(d.Record, "", " ")
	if err != nil {
		return err
	}
	return outfile.Write(filepath.Join(d.Dir, RecordFile), append(text, '\n'), true)
}

var findingFilePattern = regexp.MustCompile(`^[a-z]+-[0-9a-f]{8}\.hcl$`)

// File returns the path of the finding's case, relative to the campaign directory.
func (f Finding) File() string { return filepath.Join(FindingsDir, f.ID+".hcl") }
