package known

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// buildMatch returns a match that requires every notable fact of cause. In a minimal case the finding needs all of
// them.
func buildMatch(res result.Result, cause result.Cause) (*schemas.Match, error) {
	f := cause.Finding
	facts := divergences.Facts(res.Tested(), res.Terraform, res.PulumiOf(f), f)
	// The text of an error identifies its cause better than type and field names do.
	byName := f.Aspect != compare.Error || len(listStablePhrases(cause.Signature.Terraform+cause.Signature.Pulumi, f.Terraform.Text+f.Pulumi.Text)) == 0
	lines := slices.Concat([][]string{listContextConditions(facts)}, listFieldConditions(facts, byName), [][]string{listValueConditions(facts, cause)})
	var joined []string
	for _, line := range lines {
		if text := strings.Join(line, " && "); !slices.Contains(joined, text) {
			joined = append(joined, text)
		}
	}
	when, err := schemas.ParseExpr("(\n" + strings.Join(joined, " &&\n") + "\n)")
	return &schemas.Match{Aspect: string(f.Aspect), When: when}, err
}

// formatEquality returns the condition that a fact, which is a string, has the value that it has now.
func formatEquality(name string, value cty.Value) string {
	return name + " == " + trace.Quote(value.AsString())
}

func formatAttributeEquality(name string, object cty.Value, attribute string) string {
	return formatEquality(name+"."+attribute, object.GetAttr(attribute))
}

func listContextConditions(facts schemas.Variables) []string {
	conditions := []string{formatEquality("sdk", facts["sdk"]), formatEquality("step", facts["step"]), formatEquality("callback", facts["callback"]), formatEquality("part", facts["part"])}
	if step := schemas.StepKind(facts["step"].AsString()); step == schemas.Apply || step == schemas.Plan {
		conditions[1] = `contains(["apply", "plan"], step)`
	}
	for _, earlier := range facts["earlier"].AsValueSlice() {
		if condition := fmt.Sprintf("contains(earlier, %q)", earlier.AsString()); !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

// listFlagConditions returns the conditions that the true attributes of an object are true.
func listFlagConditions(name string, object cty.Value) []string {
	var conditions []string
	attributes := object.AsValueMap()
	for _, flag := range slices.Sorted(maps.Keys(attributes)) {
		if attributes[flag].RawEquals(cty.True) && flag != "optional" && flag != "default" {
			conditions = append(conditions, name+"."+flag)
		}
	}
	return conditions
}

func listShapeConditions(name string, field cty.Value) []string {
	conditions := []string{formatAttributeEquality(name, field, "type")}
	if field.GetAttr("element").AsString() != "" {
		conditions = append(conditions, formatAttributeEquality(name, field, "element"))
	}
	return append(conditions, listFlagConditions(name, field)...)
}

// listFieldConditions describes the fields along the finding's path. Without a path the responsible field is
// unknown, so it describes all fields of the type.
func listFieldConditions(facts schemas.Variables, byName bool) [][]string {
	var lines [][]string
	resource := listFlagConditions("resource", facts["resource"])
	along := facts["fields"].AsValueSlice()
	for i, field := range along {
		if i == len(along)-1 {
			lines = append(lines, append([]string{fmt.Sprintf("length(fields) == %d", len(along))}, listShapeConditions("field", field)...))
		} else {
			lines = append(lines, listShapeConditions(fmt.Sprintf("fields[%d]", i), field))
		}
	}
	if len(along) == 0 {
		if byName {
			resource = append(resource, formatAttributeEquality("resource", facts["resource"], "type"), formatEquality("path", facts["path"]))
		}
		for _, field := range facts["schema"].AsValueSlice() {
			conditions := listShapeConditions("f", field)
			if byName {
				conditions = append(conditions, formatAttributeEquality("f", field, "name"))
			}
			lines = append(lines, []string{"anytrue([for f in schema : " + strings.Join(conditions, " && ") + "])"})
		}
	}
	if len(resource) > 0 {
		lines = append(lines, resource)
	}
	return lines
}

// listValueConditions describes the two values: by their kinds where those tell them apart, and else exactly.
func listValueConditions(facts schemas.Variables, cause result.Cause) []string {
	var conditions []string
	signature, f := cause.Signature, cause.Finding
	byKind := signature.Terraform != signature.Pulumi && slices.Contains([]compare.Aspect{compare.Inputs, compare.Planned, compare.State}, f.Aspect)
	for _, side := range []struct {
		name, category string
		value          trace.Value
	}{{"terraform", signature.Terraform, f.Terraform}, {"pulumi", signature.Pulumi, f.Pulumi}} {
		factsOfSide := facts[side.name]
		switch phrases := listStablePhrases(side.category, side.value.Text); {
		case side.value.Kind == trace.Null || side.value.Kind == trace.Unknown:
			conditions = append(conditions, formatAttributeEquality(side.name, factsOfSide, "kind"))
		case byKind && factsOfSide.GetAttr("zero").True():
			conditions = append(conditions, side.name+".zero")
		case byKind:
			conditions = append(conditions, formatAttributeEquality(side.name, factsOfSide, "kind"), "!"+side.name+".zero")
			if side.name == "pulumi" { // Its kind alone would match any wrong value.
				conditions = append(conditions, listPinConditions(facts)...)
			}
		case f.Aspect == compare.Error && len(phrases) > 0:
			for _, phrase := range phrases {
				conditions = append(conditions, fmt.Sprintf("strcontains(%s.value, %s)", side.name, trace.Quote(phrase)))
			}
		case side.value.Kind == trace.String:
			conditions = append(conditions, formatAttributeEquality(side.name, factsOfSide, "value"))
		default:
			conditions = append(conditions, formatAttributeEquality(side.name, factsOfSide, "text"))
		}
		if f.Terraform.Type != f.Pulumi.Type {
			conditions = append(conditions, formatAttributeEquality(side.name, factsOfSide, "type"))
		}
		conditions = append(conditions, listOriginConditions(side.name, factsOfSide, facts["field"])...)
	}
	return conditions
}

// listPinConditions ties Pulumi's value to its sources in the case, or else requires exactly that value.
func listPinConditions(facts schemas.Variables) []string {
	if conditions := listFlagConditions("origin", facts["origin"]); len(conditions) > 0 {
		return conditions
	}
	return []string{formatAttributeEquality("pulumi", facts["pulumi"], "text")}
}

// listOriginConditions describes the origin of a side's value: the field's default, or a failure.
func listOriginConditions(name string, side, field cty.Value) []string {
	var conditions []string
	if value := side.GetAttr("value"); !value.IsNull() && value.RawEquals(field.GetAttr("default")) {
		conditions = append(conditions, name+".value == field.default")
	}
	if side.GetAttr("failed").AsString() != "" {
		conditions = append(conditions, formatAttributeEquality(name, side, "failed"))
	}
	for _, callback := range side.GetAttr("failed_calls").AsValueSlice() {
		conditions = append(conditions, fmt.Sprintf("contains(%s.failed_calls, %q)", name, callback.AsString()))
	}
	return conditions
}

var longPhrase = regexp.MustCompile(`[^“”…\s][^“”…]{10,}[^“”…\s]`)

// listStablePhrases returns the parts of message that its signature keeps, which do not vary between runs.
func listStablePhrases(category, message string) []string {
	return slices.DeleteFunc(longPhrase.FindAllString(category, -1), func(phrase string) bool { return !strings.Contains(message, phrase) })
}
