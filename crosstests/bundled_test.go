package crosstests_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A bundledExpectation is the expected result of a bundled case.
type bundledExpectation struct {
	// steps is formatActions of Terraform's trace. pulumiSteps is that of Pulumi's, if it differs.
	steps, pulumiSteps string
	// findings must be among the findings, and known is the entry that covers the first. With none, the case agrees.
	findings []string
	known    string
	// getValue extracts the subject of the bug report from a trace. It must print as value on both sides.
	getValue func(trace.Trace) trace.Value
	value    string
}

var bundledExpectations = map[string]bundledExpectation{
	"aws-3880.hcl":         {steps: "create; none"},
	"suppressed-diff.hcl":  {steps: "create; none"},
	"needless-replace.hcl": {steps: "create; update"},
	"ignore-missing-index.hcl": {
		steps: "create; update", getValue: getStoredValue(2, "shelf.main", "items"), value: `["p", "q"]`,
	},
	"module-delete-order.hcl": {steps: "create create create create create; delete delete delete delete delete"},
	"default-in-raw-config.hcl": {
		steps: "create", known: "default-in-raw-config",
		findings: []string{`1 inputs of lamp.main at colour (raw config in create): null | "red"`},
	},
	"changed-default.hcl": {
		steps: "create; ; update", pulumiSteps: "create; ; none", known: "default-in-raw-config",
		findings: []string{
			`1 inputs of lamp.main at colour (raw config in create): null | "red"`,
			`3 action of lamp.main: update | none`,
		},
	},
	"get-skips-importer.hcl": {
		steps: "; read", pulumiSteps: "; fails", known: "get-skips-importer",
		findings: []string{`2 calls of disk.found: ["import", "read"] | ["read"]`},
	},
	"dynamic-type-change.hcl": {
		steps: "create; update", pulumiSteps: "create; fails", known: "dynamic-type-change-fails",
		findings: []string{`2 error of box.main: succeeds | `},
	},
	"half-created.hcl": {
		steps: "create fails; delete", pulumiSteps: "create fails; ", known: "framework-failed-create-forgotten",
		findings: []string{`1 state of memo.main: { id = "memo-main-1", note = "a" } | not in the state`},
	},
	"sensitive-data-source.hcl": {
		steps: "read create", known: "data-source-result-not-secret",
		findings: []string{`1 secrecy of data.login.main at token (result): sensitive | plain`},
	},

	"import-then-default.hcl":        {steps: "; import; none"},
	"import-option-with-default.hcl": {steps: "; import; none"},
	"import-of-nothing.hcl": {
		steps: "fails", pulumiSteps: "import", known: "framework-import-of-nothing",
		findings: []string{`1 state of queue.main: not in the state | { id = "q-9" }`},
	},
	"refresh-finds-it-gone.hcl": {steps: "create; ; delete; create"},
	"refresh-empty-map.hcl": {
		steps: "create; ; update; none", getValue: getStoredValue(3, "bucket.main", "labels"), value: `{}`,
	},
	"too-many-for-max-items.hcl": {
		steps: "create; ; update", pulumiSteps: "create; ; fails", known: "max-items-exceeded-by-provider",
		findings: []string{`3 error of disk.main: succeeds | `, `3 state of disk.main at policies: ["daily", "weekly"] | ["daily"]`},
	},
	"upgrade-from-version-0.hcl": {
		steps: "create; ; none", getValue: getCallInput(3, trace.OnPlan, trace.PartState, "zone"), value: `"NORTH"`,
	},
	"max-items-one-removed.hcl": {
		steps: "create; ; update", getValue: getCallInput(3, trace.OnUpdate, trace.PartState, "hop"), value: `["a"]`,
	},
	"empty-computed-list.hcl": {steps: "create; ; update; none"},
	"half-created-sdkv2.hcl":  {steps: "create fails; delete"},
	"rejected-update.hcl": {
		steps: "create; update fails; update", getValue: getStoredValue(2, "job.main", "schedule"), value: `"hourly"`,
	},
	"unknown-set-element.hcl": {
		steps: "create; create update", value: `"allowed"`,
		getValue: func(steps trace.Trace) trace.Value {
			return trace.StringValue(steps[1].Changes["firewall.main"].Paths[0].CutAtSet().String())
		},
	},
	"unknown-dynamic-block.hcl": {
		steps: "create create", value: "(unknown)",
		getValue: func(steps trace.Trace) trace.Value { return steps[0].Changes["bucket.main"].Planned.Get("rule") },
	},
	"secret-input-stays-secret.hcl": {steps: "create", getValue: getStoredValue(1, "pet.main", "words"), value: "sensitive(3)"},
	"write-only-allowed.hcl": {
		steps: "create", getValue: getCallInput(1, trace.OnCreate, trace.PartConfig, "password"), value: `"p-1"`,
	},
	"data-source-raw-config.hcl": {
		steps: "read", getValue: getCallInput(1, trace.OnReadData, trace.PartConfig, "family"), value: `"base"`,
	},
	"provider-raw-config.hcl": {
		steps: "create", getValue: getCallInput(1, trace.OnConfigure, trace.PartConfig, "region"), value: `"north"`,
	},

	"aws-1423.hcl": {steps: "create; none"},
	"aws-3396.hcl": {
		steps: "create; ; none", known: "ignore-changes-in-raw-config",
		findings: []string{`3 inputs of distribution.main at origin[*].origin_path (raw config in plan): "/v2" | null`},
	},
	"cloudflare-185.hcl": {
		steps: "create; ; none", value: `[{ always_use_https = "computed" }]`,
		getValue: getCallInput(3, trace.OnPlan, trace.PartState, "initial_settings"),
	},
	"gcp-1488.hcl": {
		steps: "create; ; ; none", pulumiSteps: "create; ; ; replace", known: "earlier-plugin-after-upgrade",
		findings: []string{`4 action of secret.main: none | replace`},
	},
}

func getStoredValue(step int, address, attribute string) func(trace.Trace) trace.Value {
	return func(steps trace.Trace) trace.Value { return steps[step-1].State[address].Value.Get(attribute) }
}

func getCallInput(step int, callback trace.Callback, part trace.Part, attribute string) func(trace.Trace) trace.Value {
	return func(steps trace.Trace) trace.Value {
		for _, call := range steps[step-1].Calls {
			if call.Callback == callback {
				return call.Inputs[part].Get(attribute)
			}
		}
		return trace.StringValue("no such call")
	}
}

// formatActions gives each step's actions, in the order of their addresses, and whether it fails.
func formatActions(steps trace.Trace) string {
	var all []string
	for _, step := range steps {
		var words []string
		for _, address := range slices.Sorted(maps.Keys(step.Changes)) {
			words = append(words, string(step.Changes[address].Action))
		}
		if step.Error != "" {
			words = append(words, "fails")
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, "; ")
}

func (expected bundledExpectation) check(t *testing.T, result crosstests.Result) {
	require.Empty(t, result.Error)
	assert.Equal(t, expected.steps, formatActions(result.Terraform), "under Terraform")
	if expected.pulumiSteps == "" {
		expected.pulumiSteps = expected.steps
	}
	assert.Equal(t, expected.pulumiSteps, formatActions(result.Pulumi), "under Pulumi")
	if expected.getValue != nil {
		assert.Equal(t, expected.value, expected.getValue(result.Terraform).String(), "under Terraform")
		assert.Equal(t, expected.value, expected.getValue(result.Pulumi).String(), "under Pulumi")
	}
	if expected.findings == nil {
		assert.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		return
	}
	require.Equal(t, crosstests.Known, result.Verdict, result.Details())
	assert.Equal(t, expected.known, result.Findings[0].Known)
	var found strings.Builder
	for _, f := range result.Findings {
		fmt.Fprintf(&found, "\n%d %s: %s | %s", f.Step, crosstests.Describe(f), crosstests.Display(f, f.Terraform), crosstests.Display(f, f.Pulumi))
	}
	for _, finding := range expected.findings {
		assert.Contains(t, found.String(), "\n"+finding)
	}
}

func checkBundled(t *testing.T, options crosstests.Options, cases []*schemas.Case) {
	runner, err := crosstests.NewRunner(options)
	require.NoError(t, err)
	for result := range runner.RunAll(t.Context(), cases) {
		t.Run(result.Case, func(t *testing.T) {
			if reason := runner.Supports(result.Tested()); reason != nil {
				assert.Contains(t, result.Error, "or later, and this is")
				return
			}
			bundledExpectations[result.Case].check(t, result)
		})
	}
}

func TestBundledCasesMatchExpectations(t *testing.T) {
	cases, err := fixtures.LoadBundledCases()
	require.NoError(t, err)
	require.Len(t, cases, len(bundledExpectations))
	checkBundled(t, crosstests.Options{}, cases)
}

func TestBundledCasesMatchExpectationsWithPulumiCLI(t *testing.T) {
	cases, err := fixtures.LoadBundledCases()
	require.NoError(t, err)
	if testing.Short() {
		cases = cases[:2]
	}
	checkBundled(t, crosstests.Options{PulumiCLI: true}, cases)
}
