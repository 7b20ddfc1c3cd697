package crosstests

import (
	"cmp"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/crosstest/crosstest/internal/baseline"
)

// callSeparator joins a test's name and the number of its second or later call. `go test` leaves no space in a name.
const callSeparator = " call "

// calls counts the calls of each running test that uses the baseline, and holds 0 for its ancestors.
var calls = struct {
	sync.Mutex
	counts map[testKey]int
}{counts: map[testKey]int{}}

// A testKey distinguishes the runs of one test under -count.
type testKey struct {
	name string
	t    T
}

// registerCall returns the name of this call's record. It arranges for stale records to be reported when
// the test, or an ancestor, has completed.
func registerCall(t T, directory baseline.Directory, update bool) string {
	t.Helper()
	calls.Lock()
	defer calls.Unlock()
	key := testKey{name: t.Name()}
	if reflect.ValueOf(t).Comparable() {
		key.t = t
	}
	for ancestor, _ := t.(*testing.T); ancestor != nil; ancestor = getParent(ancestor) {
		if _, registered := calls.counts[testKey{ancestor.Name(), ancestor}]; !registered {
			calls.counts[testKey{ancestor.Name(), ancestor}] = 0
			ancestor.Cleanup(func() { checkCompletedTest(ancestor, directory, update) })
		}
	}
	if calls.counts[key]++; calls.counts[key] > 1 {
		return key.name + callSeparator + strconv.Itoa(calls.counts[key])
	}
	return key.name
}

// testFunctionsCheck makes only the first top-level test that completes report deleted test functions.
var testFunctionsCheck sync.Once

var testFunction = regexp.MustCompile(`\bfunc\s+((?:Test|Fuzz)[\pL\pN_]*)\s*\(`)

// checkTestFunctions reports the records of top-level tests that no file of the package declares, under any build tags.
func checkTestFunctions(t T, directory baseline.Directory, update bool) {
	t.Helper()
	declared, sources := map[string]bool{}, os.DirFS(packageDirectory)
	files, _ := fs.Glob(sources, "*_test.go") // The pattern is valid.
	for _, file := range files {
		source, err := fs.ReadFile(sources, file)
		if err != nil {
			return
		}
		for _, match := range testFunction.FindAllSubmatch(source, -1) {
			declared[string(match[1])] = true
		}
	}
	getFunction := func(name string) string { return name[:strings.IndexAny(name+" ", "/ ")] }
	if !declared[getFunction(t.Name())] {
		return // The test binary runs without its sources.
	}
	stale, err := directory.FindStale(func(name string) bool { return !declared[getFunction(name)] }, update)
	reportStale(t, stale, err, update)
}

// checkCompletedTest reports the records of calls that t did not make, and of subtests that it did not declare.
func checkCompletedTest(t *testing.T, directory baseline.Directory, update bool) {
	calls.Lock()
	callCount := calls.counts[testKey{t.Name(), t}]
	delete(calls.counts, testKey{t.Name(), t})
	calls.Unlock()
	if getParent(t) == nil {
		defer testFunctionsCheck.Do(func() { checkTestFunctions(t, directory, update) })
	}
	if t.Failed() || t.Skipped() || testing.Short() {
		return // It may have omitted calls that a full run makes.
	}
	stale, err := directory.FindStaleUnder(t.Name(), func(name string) bool {
		testName, number, _ := strings.Cut(name, callSeparator)
		if testName == t.Name() {
			call, _ := strconv.Atoi(cmp.Or(number, "1"))
			return call > callCount
		}
		return strings.HasPrefix(testName, t.Name()+"/") && !isDeclaredUnder(t, testName)
	}, update)
	reportStale(t, stale, err, update)
}

func reportStale(t T, paths []string, err error, removed bool) {
	t.Helper()
	if err != nil {
		t.Errorf("%v", err)
	}
	for _, path := range paths {
		if removed {
			t.Logf("removed the stale record %s", path)
		} else {
			t.Errorf("the record %s is stale, because nothing uses it; CROSSTEST_UPDATE=1 removes it", path)
		}
	}
}
