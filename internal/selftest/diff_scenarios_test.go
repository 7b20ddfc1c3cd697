package selftest

import (
	"flag"
	"fmt"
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

// This file covers the combinations of schema and edit that the bridge tests its detailed diffs with.

var allScenarios = flag.Bool("all-scenarios", false, "run every edit on every subject in TestDetailedDiffScenarios, instead of a sample")

// scenarioSampleStride selects different edits for consecutive subjects, so the sample has every subject and every edit.
const scenarioSampleStride = 7

// An edit is "BEFORE>AFTER". Each letter is an element, "?" is an unknown one, and "-" is an unset field.
var (
	singleEdits     = strings.Fields("->- ->a a>- a>a a>b ->? a>?")
	emptyEdits      = strings.Fields("-> >- >a a>")
	collectionEdits = strings.Fields(`bc>abc ac>abc ab>abc abc>bc abc>ac abc>ab abc>bcd abc>adc ab>abcd abcd>ab abcd>abef
		ab>?ab ab>a?b ab>ab? abc>a?c bcdefghijklm>abcdefghijklm`)
	// unorderedEdits have elements in an order that is not the stored one.
	unorderedEdits = strings.Fields("abc>cab bca>ca cab>ca ca>bca ba>bca bca>bda bc>acb abc>ca abcd>aefb abcd>efab ab>b?a")
	// duplicateEdits fail the whole preview of a Framework resource: see framework-duplicate-set-elements.
	duplicateEdits = strings.Fields("abc>cabc abcd>aefba")
)

// A diffSubject is one field "f", with a function that configures it with the given HCL strings as elements.
type diffSubject struct {
	name, declaration string
	configure         func(elements []string) string
	edits             []string
	onlySDK           schemas.SDK
}

func formatElements(prefix, format, separator, suffix string) func([]string) string {
	return func(elements []string) string {
		formatted := make([]string, len(elements))
		for i, element := range elements {
			formatted[i] = strings.ReplaceAll(format, "X", element)
		}
		return prefix + strings.Join(formatted, separator) + suffix
	}
}

func listDiffSubjects() (subjects []diffSubject) {
	const forceNew, sensitive, computed, maxItemsOne = "force_new = true", "sensitive = true", "optional = true\ncomputed = true", "max_items = 1"
	declare := func(kind, name string, lines ...string) string {
		return fmt.Sprintf("%s %q {\n%s\n}\n", kind, name, strings.Join(lines, "\n"))
	}
	declareString := func(name string, lines ...string) string {
		return declare("attribute", name, append(lines, "type = string")...)
	}
	add := func(name, declaration string, configure func([]string) string, onlySDK schemas.SDK, edits ...[]string) {
		subjects = append(subjects, diffSubject{strings.Join(strings.Fields(name), " "), declaration, configure, slices.Concat(edits...), onlySDK})
	}
	attributes, blocks := formatElements("f = [", "X", ", ", "]"), formatElements("", "f {\nx = X\n}\n", "", "")
	objects := formatElements("f = [", "{ x = X }", ", ", "]")
	entries := func(format string) func([]string) string {
		return func(elements []string) string {
			lines := make([]string, len(elements))
			for i, element := range elements {
				lines[i] = fmt.Sprintf("k%d = "+format, i, element)
			}
			return "f = {\n" + strings.Join(lines, "\n") + "\n}"
		}
	}

	for _, flag := range []string{"", forceNew, sensitive, computed, `default = "z"`, `default = "z"` + "\n" + forceNew} {
		add("string "+flag, declareString("f", flag), formatElements("f = ", "X", "", ""), "", singleEdits)
	}
	add("number", declare("attribute", "f", "type = number"), formatElements("f = ", `X == "a" ? 0 : 1.5`, "", ""), "", singleEdits)
	add("bool", declare("attribute", "f", "type = bool"), formatElements("f = ", `X == "b"`, "", ""), "", singleEdits)
	add("dynamic", declare("attribute", "f", "type = any"), formatElements("f = ", "X", "", ""), schemas.Framework, singleEdits)
	for _, flag := range []string{"", forceNew} {
		mapEdits := []string{"ab>ac", "a>ab", "ab>a"}
		add("map "+flag, declare("attribute", "f", "type = map(string)", flag), entries("%s"), "", singleEdits, emptyEdits, mapEdits)
		add("map of objects "+flag, declare("block", "f", `nesting = "map"`, "as_attribute = true", declareString("x", flag)),
			entries("{ x = %s }"), schemas.Framework, singleEdits, emptyEdits, mapEdits)
		add("object "+flag, declare("attribute", "f", "type = object({ x = string })", flag), formatElements("f = ", "{ x = X }", "", ""), schemas.Framework, singleEdits)
		add("single block "+flag, declare("block", "f", `nesting = "single"`, declareString("x", flag)), blocks, schemas.Framework, singleEdits)
	}
	for _, kind := range []string{"list", "set"} {
		edits := slices.Concat(singleEdits, collectionEdits)
		if kind == "set" {
			edits = slices.Concat(edits, unorderedEdits, duplicateEdits)
		}
		ty, nesting := "type = "+kind+"(string)", fmt.Sprintf("nesting = %q", kind)
		for _, flag := range []string{"", forceNew, computed} {
			add(kind+" "+flag, declare("attribute", "f", ty, flag), attributes, "", edits, emptyEdits)
		}
		for _, flag := range []string{"", forceNew} {
			add(kind+" block "+flag, declare("block", "f", nesting, flag, declareString("x")), blocks, "", edits)
			add(kind+" of one "+flag, declare("attribute", "f", ty, maxItemsOne, flag), attributes, schemas.SDKv2, singleEdits, emptyEdits)
			add(kind+" block of one "+flag, declare("block", "f", nesting, maxItemsOne, declareString("x", flag)), blocks, schemas.SDKv2, singleEdits)
			add(kind+" of objects "+flag, declare("block", "f", nesting, "as_attribute = true", declareString("x", flag)), objects, schemas.Framework, edits, emptyEdits)
			add(kind+" block with computed "+flag, declare("block", "f", nesting, declareString("x", flag), declareString("y", computed)), blocks, "", edits)
		}
		for _, flag := range []string{forceNew, sensitive} {
			add(kind+" block with "+flag, declare("block", "f", nesting, declareString("x", flag)), blocks, "", edits)
		}
		add(kind+" block with default", declare("block", "f", nesting, declareString("x"), declareString("y", `default = "z"`)), blocks, "", edits)
		add(kind+" block computed", declare("block", "f", nesting, computed, declareString("x")), blocks, schemas.SDKv2, edits)
		// A set in a set makes the bridge panic for the Framework: see accurate-previews-nested-set-panic.
		onlySDK := map[string]schemas.SDK{"set": schemas.SDKv2}[kind]
		add(kind+" in a set block", declare("block", "f", `nesting = "set"`, declare("attribute", "x", ty)), formatElements("f {\nx = [", "X", ", ", "]\n}"), onlySDK, edits)
	}
	return subjects
}

// newDiffCase returns a case with one resource for each edit of subject that is in the sample. offset varies the sample.
func newDiffCase(t *testing.T, subject diffSubject, sdk schemas.SDK, offset int) *schemas.Case {
	steps := [2]string{"apply {\n", "plan {\nresource \"source\" \"main\" {}\n"}
	for i, edit := range subject.edits {
		if !*allScenarios && (i+offset)%scenarioSampleStride != 0 || sdk == schemas.Framework && slices.Contains(duplicateEdits, edit) {
			continue
		}
		for side, letters := range strings.Split(edit, ">") {
			var elements []string
			for _, letter := range letters {
				elements = append(elements, strings.ReplaceAll(`"`+string(letter)+`"`, `"?"`, "source.main.id"))
			}
			body := subject.configure(elements)
			if letters == "-" {
				body = ""
			}
			steps[side] += fmt.Sprintf("resource \"thing\" \"edit%d\" {\n%s\n}\n", i, body)
		}
	}
	types := "resource_type \"source\" {}\nresource_type \"thing\" {\n" + subject.declaration + "}\n"
	if sdk == schemas.Framework {
		types += "bridge { accurate_previews = true }\n"
	}
	return parseCase(t, fmt.Sprintf("%s in %s", subject.name, sdk), sdk, types+steps[0]+"}\n"+steps[1]+"}\n")
}

func TestDetailedDiffScenarios(t *testing.T) {
	var cases []*schemas.Case
	for i, subject := range listDiffSubjects() {
		for _, sdk := range sdks {
			if (subject.onlySDK == "" || subject.onlySDK == sdk) && (!testing.Short() || i%5 == 0) {
				cases = append(cases, newDiffCase(t, subject, sdk, len(cases)))
			}
		}
	}
	unchanged := runAll(t, crosstests.Options{}, cases)
	for _, result := range unchanged {
		assert.Empty(t, result.Steps[1].Pulumi.Error, result.Case)
		assert.Contains(t, passingVerdicts, result.Verdict, result.String())
	}
	require.False(t, t.Failed())
	for name, fault := range map[string]faults.Fault{"swapped kinds": faults.DiffKindsSwapped, "shifted indices": faults.DiffIndicesShifted} {
		t.Run(name, func(t *testing.T) {
			changedCount := 0
			for i, result := range runAll(t, crosstests.Options{Intercept: fault}, cases) {
				for address, diff := range result.Pulumi[1].Pulumi.Diffs {
					isSameEntry := func(a, b trace.DiffEntry) bool { return a.Key == b.Key && a.Kind == b.Kind }
					if slices.EqualFunc(diff.Returned, unchanged[i].Pulumi[1].Pulumi.Diffs[address].Returned, isSameEntry) {
						continue
					}
					changedCount++
					isCaught := slices.ContainsFunc(result.New(), func(f crosstests.Finding) bool {
						return f.Address == address && (f.Aspect == compare.Diff || f.Aspect == compare.Paths)
					})
					assert.True(t, isCaught, "%s: %s: %v => %v: %v", result.Case, address, diff.Old, diff.New, diff.Returned)
				}
			}
			t.Logf("the fault changed %d diffs", changedCount)
			assert.Positive(t, changedCount)
		})
	}
}
