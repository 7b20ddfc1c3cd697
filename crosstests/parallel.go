package crosstests

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/crosstest/crosstest/internal/runner"
)

// runners holds a Runner for each set of options, so that tests share runs of Terraform.
var runners sync.Map

func getSharedRunner(options Options) (*Runner, error) {
	options.Terraform = cmp.Or(options.Terraform, os.Getenv("CROSSTEST_TERRAFORM"))
	if mode := os.Getenv("CROSSTEST_PULUMI"); mode != "" && mode != "engine" {
		if err := (*runner.Options)(&options).SetPulumiMode(mode); err != nil {
			return nil, fmt.Errorf("CROSSTEST_PULUMI %w", err)
		}
	}
	if options.Intercept != nil { // Two closures cannot be told apart.
		return NewRunner(options)
	}
	key := fmt.Sprintf("%#v %q", options, os.Getenv("PATH"))
	shared, _ := runners.LoadOrStore(key, sync.OnceValues(func() (*Runner, error) { return NewRunner(options) }))
	return shared.(func() (*Runner, error))()
}

// runWithSharedRunner calls work with the test's Runner, and lets other parallel tests start meanwhile.
func (test *test) runWithSharedRunner(t T, work func(*Runner)) {
	t.Helper()
	r, err := getSharedRunner(test.options)
	if err != nil {
		t.Errorf("%v", err)
		t.FailNow()
	}
	var working sync.WaitGroup
	working.Go(func() { work(r) })
	defer working.Wait()
	if t, ok := t.(*testing.T); ok && !test.keepSlot && holdsSlot(t) {
		yieldSlot(t)
	}
}

// yieldSlot requeues a parallel test for a slot of -parallel. A test releases its slot while it waits for a
// parallel subtest, which starts after the tests ahead of it in the queue.
func yieldSlot(t *testing.T) {
	t.Run("batch", func(t *testing.T) { t.Run("queue", (*testing.T).Parallel) })
}
