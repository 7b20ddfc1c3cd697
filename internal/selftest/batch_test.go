package selftest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/schemas"
)

var casesByStepKind = map[string]string{
	"apply":   updated,
	"plan":    created + planStep(`label = "b"`),
	"refresh": created + "drift \"thing.main\" { state = { label = \"b\" } }\nrefresh {}",
	"destroy": created + "destroy {}",
	"import":  importStep,
	"get":     getStep,
	"upgrade": created + upgradeStep("") + applyStep(""),
}

func withFailure(operation, text string) string {
	return strings.Replace(text, `"thing" {`, fmt.Sprintf("\"thing\" {\nfail %q {}", operation), 1)
}

func parseCopies(t testing.TB, sdk schemas.SDK, count int, texts ...string) []*schemas.Case {
	cases := make([]*schemas.Case, count)
	for i := range cases {
		cases[i] = parseCase(t, fmt.Sprint("case ", i), sdk, texts[i%len(texts)])
	}
	return cases
}

func terraformPath() string {
	terraform, _ := exec.LookPath("terraform")
	tofu, _ := exec.LookPath("tofu")
	return cmp.Or(terraform, tofu)
}

func TestEveryStepKindIsBatched(t *testing.T) {
	for kind, text := range casesByStepKind {
		t.Run(kind, func(t *testing.T) {
			const count = 20
			script := filepath.Join(t.TempDir(), "terraform")
			require.NoError(t, os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\npwd >> \"$0.log\"\nexec '%s' \"$@\"\n", terraformPath()), 0o700))
			for _, result := range runAll(t, crosstests.Options{Terraform: script}, parseCopies(t, schemas.SDKv2, count, text)) {
				assert.Equal(t, crosstests.Agree, result.Verdict, result.Details())
			}
			log, err := os.ReadFile(script + ".log")
			require.NoError(t, err)
			directories := map[string]bool{}
			for directory := range strings.Lines(string(log)) {
				directories[directory] = true
			}
			assert.Less(t, len(directories), count/2)
		})
	}
}

func TestFailureIsIsolatedWithinBatch(t *testing.T) {
	lifecycle := updated + "refresh {}\ndestroy {}"
	withPlanRule := strings.Replace(lifecycle, `"thing" {`, "\"thing\" {\nplan_rule {\nwhen = old != null && new.label == \"b\"\nerror = \"no\"\n}", 1)
	failingSteps := map[string]int{
		lifecycle: 0, strings.Replace(lifecycle, `label = "b"`, `zone = "nowhere"`, 1): 2, withPlanRule: 2,
		withFailure("create", lifecycle): 1, withFailure("update", lifecycle): 2, withFailure("read", lifecycle): 3, withFailure("delete", lifecycle): 4,
		strings.Replace(withFailure("update", lifecycle), `"update" {}`, `"update" { panic = true }`, 1): 2,
	}
	var cases []*schemas.Case
	var expected []int
	for text, step := range failingSteps {
		for _, sdk := range sdks {
			cases, expected = append(cases, parseCase(t, text, sdk, text)), append(expected, step)
		}
	}
	for i, result := range runAll(t, crosstests.Options{}, cases) {
		assert.Contains(t, passingVerdicts, result.Verdict, result.Details())
		first := 0
		for n, step := range result.Steps {
			if step.Terraform.Error != "" {
				first = cmp.Or(first, n+1)
			}
		}
		assert.Equal(t, expected[i], first, result.Details())
	}
}

// A campaign uses these calls to distinguish a slow case from a hung worker.
func TestCallHookObservesEveryBridgeRPC(t *testing.T) {
	var hookCount, rpcCount atomic.Int64
	count := func(_ string, _, _ proto.Message, send func() error) error {
		rpcCount.Add(1)
		return send()
	}
	ctx := guard.WithCallHook(t.Context(), func() { hookCount.Add(1) })
	result := newRunner(t, crosstests.Options{Intercept: count}).Run(ctx, parseCase(t, "watched", schemas.SDKv2, updated))
	require.Empty(t, result.Error)
	assert.Positive(t, rpcCount.Load())
	assert.GreaterOrEqual(t, hookCount.Load(), rpcCount.Load())
}
