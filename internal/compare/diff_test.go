package compare

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const diffSchema = `
resource_type "disk" {
  attribute "name" { type = string }
  attribute "items" { type = list(string) }
  attribute "tags" { type = set(string) }
  attribute "labels" {
    type     = map(string)
    computed = true
  }
  block "rule" {
    nesting = "set"
    attribute "host" { type = string }
    attribute "zone" {
      type      = string
      force_new = true
    }
    attribute "rank" {
      type     = string
      computed = true
    }
  }
}
apply {}
`

// parseObject evaluates the attributes of an HCL object, in which "?" is unknown. Its sets are lists in the order
// written, unless isSorted.
func parseObject(t *testing.T, fields schemas.Fields, attributes string, isSorted bool) trace.Value {
	t.Helper()
	expression, err := schemas.ParseExpr("{" + attributes + "}")
	require.NoError(t, err)
	evaluated, err := expression.Eval(schemas.Context(nil))
	require.NoError(t, err)
	v, err := adapt.FromCty(evaluated, evaluated.Type())
	require.NoError(t, err)
	var replaceUnknowns func(trace.Value) trace.Value
	replaceUnknowns = func(v trace.Value) trace.Value {
		if v.Text == "?" {
			return trace.UnknownValue
		}
		return v.MapItems(replaceUnknowns)
	}
	if v = replaceUnknowns(v); isSorted {
		return adapt.ApplyKinds(v, fields.ObjectType())
	}
	return v
}

// parseEntries parses entries such as "add:items.0 update-replace:name".
func parseEntries(text string) (entries []trace.DiffEntry) {
	for word := range strings.FieldsSeq(text) {
		kind, key, _ := strings.Cut(word, ":")
		e := trace.DiffEntry{Key: key}
		kind, e.Replace = strings.CutSuffix(kind, "-replace")
		e.Kind = trace.DiffKind(kind)
		for step := range strings.SplitSeq(key, ".") {
			if index, err := strconv.Atoi(step); err == nil {
				e.Path = e.Path.Index(index)
			} else {
				e.Path = e.Path.Attr(step)
			}
		}
		entries = append(entries, e)
	}
	return entries
}

func TestDiffEntries(t *testing.T) {
	c, err := schemas.Parse("test.hcl", []byte(diffSchema))
	require.NoError(t, err)
	fields := c.Releases()[0].TypeAt(disk).AllFields()
	const abc, bc = `["a", "b", "c"]`, `["b", "c"]`
	replacing := func(name string) diffChecker { return diffChecker{isReplace: true, replacePaths: attributePaths(name)} }
	for _, test := range []struct {
		name, before, after, entries string
		// inputs is after if it is empty.
		inputs  string
		checker diffChecker
		// expected has "PATH ACTUAL/STATED" for each finding.
		expected string
	}{
		{name: "add", after: `name = "a"`, entries: "add:name"},
		{name: "add as delete", after: `name = "a"`, entries: "delete:name", expected: "name add/delete"},
		{name: "delete as add", before: `name = "a"`, entries: "add:name", expected: "name delete/add"},
		{name: "update as add", before: `name = "a"`, after: `name = "b"`, entries: "add:name", expected: "name update/add"},
		{name: "update of nothing", before: `name = "a"`, after: `name = "a"`, entries: "update:name", expected: "name none/update"},
		{name: "unknown as delete", before: `name = "a"`, after: `name = "?"`, entries: "delete:name", expected: "name update/delete"},
		{name: "zero as null in SDKv2", before: `name = ""`, after: `name = "a"`, entries: "add:name", checker: diffChecker{lenientZeros: true}},
		{name: "zero as null in the Framework", before: `name = ""`, after: `name = "a"`, entries: "add:name", expected: "name update/add"},

		{name: "list by position", before: "items = " + abc, after: "items = " + bc, entries: "update:items.0 update:items.1 delete:items.2"},
		{name: "list edit script", before: "items = " + abc, after: "items = " + bc, entries: "delete:items.0"},
		{name: "shifted list index", before: "items = " + abc, after: "items = " + bc, entries: "delete:items.1", expected: "items[0] update/none"},
		{name: "swapped list kind", before: "items = " + bc, after: "items = " + abc, entries: "delete:items.0", expected: "items[0] update/delete"},
		{name: "unchanged list element", before: "items = " + bc, after: `items = ["b", "d"]`, entries: "update:items.0 update:items.1", expected: "items[0] none/update"},

		{name: "set index of the inputs", before: "tags = " + bc, after: `tags = ["c", "a", "b"]`, entries: "add:tags.1"},
		{name: "set index of the plan", before: "tags = " + bc, after: `tags = ["c", "a", "b"]`, entries: "add:tags.0", expected: "tags[*] none/add"},
		{name: "set index out of range", before: "tags = " + abc, after: "tags = " + bc, entries: "delete:tags.3", expected: "tags[*] none/delete"},
		{name: "missing set element", before: "tags = " + abc, after: `tags = ["c"]`, entries: "delete:tags.0", expected: "tags[*] delete/none"},
		{name: "set by position", before: "tags = " + bc, after: "tags = " + abc, entries: "update:tags.0 update:tags.1 add:tags.2", checker: diffChecker{isDisplay: true}},
		{name: "changed input", before: `tags = ["b"]`, after: `tags = ["a", "b"]`, inputs: `tags = ["b", "A"]`, entries: "add:tags.1"},
		{
			name: "field of a set element", before: `rule = [{ host = "a", rank = "1" }, { host = "b", rank = "2" }]`,
			after: `rule = [{ host = "a", rank = "1" }, { host = "c", rank = "?" }]`, inputs: `rule = [{ host = "a" }, { host = "c" }]`, entries: "update:rule.1.host",
		},
		{
			name: "wrong field of a set element", before: `rule = [{ host = "a" }]`, after: `rule = [{ host = "b" }]`, entries: "update:rule.0.zone",
			expected: "rule[*].host update/none, rule[*].zone none/update",
		},

		{name: "unknown computed value", before: `labels = { a = "1" }`, after: `labels = "?"`},
		{name: "known computed value", before: `labels = { a = "1" }`, after: `labels = { a = "1", b = "2" }`, expected: `labels["b"] add/none`},
		{name: "computed drift", before: `labels = { a = "1" }`, after: `labels = { a = "2" }`, checker: diffChecker{isRefresh: true}},

		{name: "replace flags", before: "items = " + bc, after: `items = ["x", "y"]`, entries: "update-replace:items.0 update-replace:items.1", checker: replacing("items")},
		{
			name: "lost replace flag", before: "items = " + bc, after: `items = ["x", "y"]`, entries: "update-replace:items.0 update:items.1",
			checker: replacing("items"), expected: "items[1] true/false",
		},
		{
			name: "replace flag in a set", before: `rule = [{ host = "a", zone = "a" }]`, after: `rule = [{ host = "b", zone = "b" }]`,
			entries: "update:rule.0.host update:rule.0.zone", checker: replacing("rule"), expected: "rule[*].zone true/false",
		},
		{name: "needless replace flag", before: `name = "a"`, after: `name = "b"`, entries: "update-replace:name", expected: "name false/true"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.inputs == "" {
				test.inputs = test.after
			}
			var actual []string
			for _, f := range test.checker.check(diffNode{
				fields: fields, entries: parseEntries(test.entries),
				before: parseObject(t, fields, test.before, true), after: parseObject(t, fields, test.after, true),
				old: parseObject(t, fields, test.before, false), new: parseObject(t, fields, test.inputs, false),
			}) {
				actual = append(actual, fmt.Sprintf("%s %s/%s", f.Path, f.Terraform.Text+f.Terraform.Get("kind").Text, f.Pulumi.Text+f.Pulumi.Get("kind").Text))
			}
			assert.Equal(t, test.expected, strings.Join(actual, ", "))
		})
	}
}
