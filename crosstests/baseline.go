package crosstests

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/internal/baseline"
)

// RecordPreviews adds Pulumi's detailed diffs and rendered previews to the test's record in
// testdata/crosstest. It has no effect without that baseline.
func RecordPreviews() Option { return optionFunc(func(t *test) { t.recordPreviews = true }) }

const updateHint = "to accept the differences, run the test with CROSSTEST_UPDATE=1\n"

// packageDirectory is where `go test` starts a package's tests, some of which may change the working directory.
var packageDirectory, _ = os.Getwd()

func isUpdateRequested() (bool, error) {
	text := cmp.Or(os.Getenv("CROSSTEST_UPDATE"), "0")
	update, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("CROSSTEST_UPDATE is 1 or 0, not %q", text)
	}
	return update, nil
}

// openBaseline returns the baseline testdata/NAME, or "" if it does not exist and CROSSTEST_UPDATE is not set.
func openBaseline(name string) (_ baseline.Directory, update bool, err error) {
	if update, err = isUpdateRequested(); err != nil {
		return "", false, err
	}
	directory, err := baseline.Open(filepath.Join(packageDirectory, "testdata", name), update)
	if errors.Is(err, fs.ErrNotExist) && !update {
		err = nil
	}
	return directory, update, err
}

// newBaselineCheck returns the check of this call's record, or nil if the catalogue decides.
func (test *test) newBaselineCheck(t T) (*baseline.Check, error) {
	switch t.(type) {
	case *rapid.T, *testing.B: // Their calls under one name differ from run to run.
		return nil, nil
	}
	directory, update, err := openBaseline("crosstest")
	if directory == "" {
		return nil, err
	}
	check := &baseline.Check{
		Directory: directory, Name: registerCall(t, directory, update), Update: update, Sections: baseline.FindingSections,
	}
	if test.recordPreviews {
		check.Sections = baseline.PreviewSections
	}
	return check, nil
}

// checkBaseline returns the test's failure message for the differences between result and its record, or "".
func checkBaseline(t T, check *baseline.Check, result Result) string {
	t.Helper()
	const maxDifferences = 10
	differences, err := check.Run(result)
	switch path := check.Directory.GetPath(check.Name); {
	case err != nil:
		return err.Error() + "\n"
	case len(differences) == 0:
		return ""
	case check.Update:
		t.Logf("updated %s\n%s", path, baseline.FormatDifferences(differences, maxDifferences))
		return ""
	default:
		return fmt.Sprintf("the result differs from %s\n%s%s", path, baseline.FormatDifferences(differences, maxDifferences), updateHint)
	}
}
