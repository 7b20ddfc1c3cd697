package selftest

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/testutil/faults"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const baseType = `
resource_type "thing" {
  attribute "label" { type = string }
  attribute "names" { type = set(string) }
  attribute "zone" {
    type      = string
    force_new = true
    valid     = value != "nowhere"
  }
}
`

func applyStep(body string) string {
	return "apply {\nresource \"thing\" \"main\" {\n" + body + "\n}\n}\n"
}

func planStep(body string) string { return "plan" + strings.TrimPrefix(applyStep(body), "apply") }

func upgradeStep(fields string) string {
	return "upgrade {\nresource_type \"thing\" {\nversion = 1\nupgrader \"0\" { state = { id = old.id } }\n" + fields + "\n}\n}\n"
}

func declareType(fields string) string { return "resource_type \"thing\" {\n" + fields + "\n}\n" }

func withPartialFailure(operation, text string) string {
	return strings.Replace(withFailure(operation, text), `" {}`, `" { keep = true }`, 1)
}

const existing = `existing "thing" "old" { state = { label = "a" } }` + "\n"

var (
	created  = baseType + applyStep(`label = "a"`)
	updated  = created + applyStep(`label = "b"`)
	replaced = baseType + applyStep(`zone = "a"`) + applyStep("zone = \"b\"\nlifecycle { create_before_destroy = true }")
	imported = baseType + existing + `apply {
  import {
    to = thing.main
    id = "old"
  }
  resource "thing" "main" { label = "a" }
}`
	importStep     = baseType + existing + `import "thing" "main" { id = "old" }`
	getStep        = baseType + existing + `get "thing" "found" { id = "old" }`
	dataSourceCase = `
data_source "lookup" {
  attribute "name" { type = string }
}
apply {
  data "lookup" "main" { name = "a" }
}`
	functionCase = `
function "shout" {
  parameter "text" { type = string }
  returns = string
  result  = upper(text)
}
apply {
  output "loud" { value = provider::crosstest::shout("a") }
}`
)

// Each planted fault must produce a new finding at this step, aspect and part.
var planted = []struct {
	name   string
	fault  faults.Fault
	text   string
	only   schemas.SDK
	step   int
	aspect compare.Aspect
	part   trace.Part
}{
	{"lost diff", faults.DiffLost, updated, "", 2, compare.Action, ""},
	{"lost diff in a plan step", faults.DiffLost, created + planStep(""), "", 2, compare.Action, ""},
	{"needless replace", faults.NeedlessReplace, updated, "", 2, compare.Action, ""},
	{"replace order", faults.DeletesFirst, replaced, "", 2, compare.Action, compare.PartReplaceOrder},
	{"changed path", faults.WrongPath, updated, "", 2, compare.Paths, compare.PartChanges},
	{"replace path", faults.ReplacePathLost, replaced, schemas.SDKv2, 2, compare.Paths, compare.PartReplaces},
	{"kind in a diff", faults.DiffKindsSwapped, created + planStep(""), schemas.SDKv2, 2, compare.Diff, compare.PartReturned},
	{"index in a diff", faults.DiffIndicesShifted, listed + planStep(`items = ["b"]`), schemas.SDKv2, 2, compare.Diff, compare.PartReturned},
	{"entry of a diff", faults.LastDiffEntryLost, listed + planStep(`items = ["c", "d"]`), schemas.SDKv2, 2, compare.Diff, compare.PartReturned},
	{"replace flag", faults.LastReplaceFlagLost, replacedList + applyStep(`items = ["a", "b"]`) + planStep(`items = ["c", "d"]`),
		schemas.SDKv2, 2, compare.Diff, compare.PartReplaceFlag},
	{"displayed diff", faults.DiffOfInputs, computedLabel + applyStep("") + planStep(`label = "a"`), schemas.SDKv2, 2, compare.Diff, compare.PartDisplayed},
	{"displayed drift", faults.DiffLost, created + "drift \"thing.main\" { state = { label = \"b\" } }\nrefresh {}", "", 3, compare.Diff, compare.PartDisplayed},
	{"displayed refresh", faults.SpuriousDiff, created + "refresh {}", "", 2, compare.Diff, compare.PartDisplayed},
	{"inputs after a refresh", faults.ReadInputsLost, created + "refresh {}", "", 2, compare.Program, compare.PartStoredInputs},
	{"defaults after a refresh", faults.ReadDefaultsLost, created + "refresh {}", schemas.SDKv2, 2, compare.Program, compare.PartStoredInputs},
	{"output among imported inputs", faults.OutputsAsInputs, importedWith("attribute \"label\" {\ntype = string\ncomputed = true\n}"),
		"", 2, compare.Program, compare.PartStoredInputs},
	{"validity of the generated program", faults.ReadInputsGarbled, importedWith("attribute \"label\" {\ntype = string\nvalid = value == \"a\"\n}"),
		schemas.Framework, 2, compare.Program, compare.PartImportCheck},
	{"plan of the generated program", faults.ReadInputsLost, importStep, "", 2, compare.Program, compare.PartImportPlan},
	{"secret in the raw state delta", faults.NewOutputLeak(trace.RawStateDeltaKey, password), withPassword("sensitive"), "", 1, compare.Secrecy, compare.PartInRawStateDelta},
	{"secret in __meta", faults.NewOutputLeak(trace.MetaKey, `{"k":"`+password+`"}`), withPassword("sensitive"), "", 1, compare.Secrecy, compare.PartInMeta},
	{"write-only value in the outputs", faults.NewOutputLeak("copy", password), withPassword("write_only"), schemas.Framework, 1, compare.Secrecy, compare.PartInCheckpointOutputs},
	{"secret in the inputs", faults.NewInputLeak("copy", password), withPassword("sensitive"), "", 1, compare.Secrecy, compare.PartInCheckpointInputs},
	{"secret in the preview", faults.NewInputLeak("copy", password), withPassword("sensitive"), "", 1, compare.Secrecy, compare.PartInDisplay},
	{"secret in a diagnostic", faults.NewErrorLeak(password), withPassword("sensitive"), "", 1, compare.Secrecy, compare.PartInDiagnostics},
	{"panic after the provider's error", faults.PanicsAfterFailure, withFailure("create", created), "", 1, compare.Error, compare.PartPanic},
	{"preview", faults.WrongPreview, created, "", 1, compare.Planned, ""},
	{"preview of a set", faults.WrongPreview, baseType + applyStep(`names = ["a"]`), "", 1, compare.Planned, ""},
	{"state", faults.WrongState, created, "", 1, compare.State, ""},
	{"raw config", faults.WrongInput, created, "", 1, compare.Inputs, trace.PartConfig},
	{"raw plan", faults.WrongInput, created, "", 1, compare.Inputs, trace.PartPlan},
	{"getters", faults.WrongInput, created, schemas.SDKv2, 1, compare.Inputs, trace.PartGetters},
	{"prior state", faults.WrongPriorState, updated, "", 2, compare.Inputs, trace.PartState},
	{"null for empty", faults.EmptyIsNull, baseType + applyStep("names = []"), "", 1, compare.Inputs, trace.PartConfig},
	{"hashes", faults.WrongInput, baseType + applyStep(`names = ["a"]`), schemas.SDKv2, 1, compare.Hashes, ""},
	{"destroy", faults.DeleteSkipped, created + "destroy {}", "", 2, compare.Calls, ""},
	{"failure", faults.UpdateFails, updated, "", 2, compare.Error, ""},
	{"plan of a step that fails later", faults.UpdateFails, withPartialFailure("update", updated), schemas.SDKv2, 2, compare.Error, trace.PartPlan},
	{"failure beside the provider's", faults.CreateFails, withPartialFailure("create", created), schemas.SDKv2, 1, compare.Error, compare.PartOwnError},
	{"validation", faults.ValidationLost, baseType + applyStep(`zone = "nowhere"`), "", 1, compare.Error, ""},
	{"error text", faults.CreateFails, `
resource_type "thing" {
  fail "create" { message = "out of capacity" }
}
` + applyStep(""), "", 1, compare.Error, compare.PartMessage},
	{"secret", faults.SecretLost, `
resource_type "thing" {
  attribute "token" {
    type      = string
    computed  = true
    sensitive = true
  }
}
` + applyStep(""), "", 1, compare.Secrecy, compare.PartResponse},
	{"unknown", faults.UnknownLost, baseType + `apply {
  resource "thing" "first" {}
  resource "thing" "main" { label = thing.first.id }
}`, "", 1, compare.Inputs, trace.PartConfig},
	{"timeout", faults.TimeoutLost, `resource_type "thing" { timeouts = { create = "10m" } }
` + applyStep(`timeouts { create = "5m" }`), schemas.SDKv2, 1, compare.Inputs, trace.PartTimeout},
	{"private state", faults.PrivateLost, `
resource_type "thing" {
  private = { token = "t" }
  attribute "label" { type = string }
}
` + applyStep("") + applyStep(`label = "a"`), schemas.Framework, 2, compare.Inputs, trace.PartPrivate},
	{"refresh", faults.WrongRead, created + "refresh {}", "", 2, compare.State, ""},
	{"drift", faults.DriftMissed, created + "drift \"thing.main\" { state = { label = \"b\" } }\nrefresh {}", "", 3, compare.Action, ""},
	{"gone", faults.DriftMissed, created + "drift \"thing.main\" { gone = true }\nrefresh {}", "", 3, compare.Action, ""},
	{"import block", faults.ImporterSkipped, imported, "", 2, compare.Calls, ""},
	{"import step", faults.ImporterSkipped, importStep, "", 2, compare.Calls, ""},
	{"imported state", faults.WrongRead, importStep, "", 2, compare.State, ""},
	{"get", faults.ImporterSkipped, getStep, "", 2, compare.Calls, ""},
	{"result of a get", faults.WrongRead, getStep, "", 2, compare.State, compare.PartResult},
	{"schema version", faults.VersionLost, "resource_type \"thing\" { version = 2 }\n" + applyStep(""), "", 1, compare.State, trace.PartVersion},
	{"upgrade", faults.WrongOldState, created + upgradeStep("") + applyStep(""), "", 3, compare.Inputs, trace.PartState},
	{"moved", faults.WrongOldState, created + `apply {
  moved {
    from = thing.main
    to   = thing.renamed
  }
  resource "thing" "renamed" { label = "a" }
}`, "", 2, compare.Action, ""},
	{"data source argument", faults.WrongArgument, dataSourceCase, "", 1, compare.Inputs, trace.PartConfig},
	{"data source result", faults.WrongResult, dataSourceCase, "", 1, compare.State, compare.PartResult},
	{"function argument", faults.WrongArgument, functionCase, schemas.Framework, 1, compare.Inputs, trace.PartArguments},
	{"function result", faults.WrongResult, functionCase, schemas.Framework, 1, compare.State, compare.PartResult},
	{"provider configuration", faults.WrongConfigure, baseType + `
provider_schema {
  attribute "region" { type = string }
}
apply {
  provider "crosstest" { region = "north" }
  resource "thing" "main" {}
}`, "", 1, compare.Inputs, trace.PartConfig},

	// The remaining faults are adjacent to a normalized difference.
	{"map key", faults.KeyInCamelCase, declareType(`attribute "tags" { type = map(string) }`) + applyStep(`tags = { cost_center = "a" }`),
		"", 1, compare.Inputs, trace.PartPlan},
	{"order of a list", faults.Reversed, listed, "", 1, compare.State, ""},
	{"order of a list in an upgrade", faults.OldsReversed, listed + upgradeStep("") + applyStep(""), "", 3, compare.Inputs, trace.PartState},
	{"path of a list", faults.PathsLost, listed + applyStep(`items = ["a", "c"]`), "", 2, compare.Paths, compare.PartChanges},
	{"path of a zero value", faults.PathsLost, declareType(`attribute "size" { type = number }`) + applyStep("size = 1") + applyStep("size = 0"),
		"", 2, compare.Paths, compare.PartChanges},
	{"flattened block", faults.BlockDropped, declareType(`block "rule" { max_items = 1 }`) + applyStep("rule {}"), "", 1, compare.State, ""},
	{"secret in a set", faults.SecretLost, declareType(`block "login" {
  nesting = "set"
  attribute "token" {
    type      = string
    computed  = true
    sensitive = true
  }
  attribute "name" { type = string }
}`) + applyStep(`login { name = "a" }`), schemas.Framework, 1, compare.Secrecy, ""},
	{"ignored value", faults.WrongUpdate, declareType(`attribute "label" { type = string }
attribute "size" { type = number }`) + applyStep(`label = "a"`) + applyStep("label = \"b\"\nsize = 1\nlifecycle { ignore_changes = [label] }"),
		schemas.Framework, 2, compare.Inputs, trace.PartPlan},
	{"replacement in a cascade", faults.WrongPreview, baseType + applyChain("a") + applyChain("b"), "", 2, compare.Planned, ""},
	{"beside a tainted resource", faults.WrongUpdate, baseType + `
resource_type "flaky" {
  fail "create" { keep = true }
}
` + applyWithFailingResource("a") + applyWithFailingResource("b"), schemas.SDKv2, 2, compare.State, ""},
}

var listed = declareType(`attribute "items" { type = list(string) }`) + applyStep(`items = ["a", "b"]`)

var (
	replacedList  = declareType("attribute \"items\" {\ntype = list(string)\nforce_new = true\n}")
	computedLabel = declareType("attribute \"label\" {\ntype = string\noptional = true\ncomputed = true\n}")
)

const password = "hunter2-Zq8"

func withPassword(flag string) string {
	return declareType("attribute \"password\" {\ntype = string\n"+flag+" = true\n}") + applyStep(`password = "`+password+`"`)
}

func importedWith(fields string) string {
	return strings.Replace(importStep, baseType, declareType(fields), 1)
}

func applyChain(zone string) string {
	return `apply {
  resource "thing" "first" { zone = "` + zone + `" }
  resource "thing" "main" { zone = thing.first.id }
}
`
}

func applyWithFailingResource(label string) string {
	return `apply {
  resource "flaky" "main" {}
  resource "thing" "main" { label = "` + label + `" }
}
`
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	var all []*schemas.Case
	for _, p := range planted {
		var cases []*schemas.Case
		for _, sdk := range sdks {
			if p.only == "" || p.only == sdk {
				cases = append(cases, parseCase(t, p.name+" in "+string(sdk), sdk, p.text))
			}
		}
		all = append(all, cases...)
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			for _, result := range runAll(t, crosstests.Options{Intercept: p.fault}, cases) {
				caught := slices.ContainsFunc(result.New(), func(f crosstests.Finding) bool {
					return f.Step == p.step && f.Aspect == p.aspect && f.Part == p.part
				})
				assert.True(t, caught, result.Details())
				assert.Equal(t, crosstests.Diverge, result.Verdict, result.Case)
			}
		})
	}
	for _, result := range runAll(t, crosstests.Options{}, all) {
		assert.Contains(t, passingVerdicts, result.Verdict, "without the fault: %s", result.Details())
	}
}

func TestGeneratedCasesDetectPlantedFaults(t *testing.T) {
	const seed, batchSize, maxCaseCount = 7, 12, 360
	for aspect, fault := range map[compare.Aspect]faults.Fault{
		compare.Action: faults.DiffLost, compare.Paths: faults.WrongPath, compare.Planned: faults.WrongPreview,
		compare.State: faults.WrongState, compare.Inputs: faults.EmptyIsNull, compare.Hashes: faults.WrongInput,
		compare.Calls: faults.DeleteSkipped, compare.Error: faults.UpdateFails, compare.Secrecy: faults.SecretLost,
	} {
		t.Run(string(aspect), func(t *testing.T) {
			t.Parallel()
			hasFinding := func(r crosstests.Result) bool {
				return slices.ContainsFunc(r.New(), func(f crosstests.Finding) bool { return f.Aspect == aspect })
			}
			for from := 0; from < maxCaseCount; from += batchSize {
				for _, result := range runAll(t, crosstests.Options{Intercept: fault}, generateCases(seed, from, batchSize)) {
					if hasFinding(result) && !hasFinding(newRunner(t, crosstests.Options{}).Run(t.Context(), result.Tested())) {
						t.Log("found by", result.Case)
						return
					}
				}
			}
			require.Fail(t, "no generated case showed the fault")
		})
	}
}
