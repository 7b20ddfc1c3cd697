// Package casematrix enumerates basic cases: each type and nesting, with each common flag and each kind of edit. They
// must produce no false positive.
package casematrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// A subject is one field with its configurations. An empty configuration is not applicable.
type subject struct {
	name, declaration               string
	first, second, reordered, empty string
	// flags are the field-specific flags that both SDKs allow.
	flags     []string
	framework bool
}

func newAttribute(name, ty, first, second, reordered, empty string, flags ...string) subject {
	set := func(value string) string {
		if value == "" {
			return ""
		}
		return "f = " + value
	}
	return subject{
		name: name, declaration: "attribute \"f\" {\ntype = " + ty + "\n%s\n}",
		first: set(first), second: set(second), reordered: set(reordered), empty: set(empty),
		flags: append(flags, "optional = true\ncomputed = true", "sensitive = true"),
	}
}

const (
	leaf     = "attribute \"x\" { type = string }"
	blockA   = "f {\nx = \"a\"\n}\n"
	blockB   = "f {\nx = \"b\"\n}\n"
	maxItems = "max_items = 1"
)

func newBlock(name, nesting string) subject {
	return subject{
		name: name, declaration: "block \"f\" {\nnesting = \"" + nesting + "\"\n%s\n" + leaf + "\n}",
		first: blockA + blockB, second: blockB, reordered: blockB + blockA, empty: "f {}",
	}
}

func newNestedBlock(outer, inner string) subject {
	wrap := func(blocks string) string { return "f {\n" + blocks + "}\n" }
	s := newBlock(outer+"-of-"+inner+"-blocks", outer)
	s.declaration = strings.Replace(s.declaration, leaf, fmt.Sprintf(newBlock("", inner).declaration, ""), 1)
	s.first, s.second, s.reordered = wrap(blockA+blockB), wrap(blockB), wrap(blockB+blockA)
	return s
}

func listSubjects() []subject {
	withMaxItemsOne := func(s subject, name, first, second string) subject {
		s.name, s.declaration = name, strings.Replace(s.declaration, "%s", maxItems+"\n%s", 1)
		s.first, s.second, s.reordered = first, second, ""
		return s
	}
	onlyFramework := func(s subject) subject {
		s.framework = true
		return s
	}
	asAttribute := func(nesting, first, second, reordered, empty string) subject {
		s := onlyFramework(newAttribute(nesting+"-nested-attribute", "", first, second, reordered, empty))
		s.declaration = strings.Replace(newBlock("", nesting).declaration, "%s", "as_attribute = true\n%s", 1)
		return s
	}
	const a, b = `{ x = "a" }`, `{ x = "b" }`
	list := newAttribute("list", "list(string)", `["a", "b"]`, `["a", "c", "d"]`, `["b", "a"]`, "[]")
	single := onlyFramework(newBlock("single-block", "single"))
	single.first, single.reordered = blockA, ""
	return []subject{
		newAttribute("string", "string", `"a"`, `"b"`, "", `""`, `default = "d"`),
		newAttribute("float", "number", "1.5", "0.1", "", "0", "default = 2.5"),
		newAttribute("integer", "number\ninteger = true", "1", "-7", "", "0", "default = 3"),
		newAttribute("bool", "bool", "true", "false", "", "false", "default = true"),
		list,
		withMaxItemsOne(list, "list-of-one", `f = ["a"]`, `f = ["b"]`),
		newAttribute("set", "set(string)", `["a", "b"]`, `["a", "c", "d"]`, `["b", "a"]`, "[]"),
		newAttribute("set-of-numbers", "set(number)", "[1, 2]", "[2, 10]", "[2, 1]", "[]"),
		newAttribute("map", "map(string)", `{ a = "1", snake_key = "2" }`, `{ a = "2", "B.c" = "3" }`, "", "{}"),
		newAttribute("list-of-lists", "list(list(string))", `[["a"], ["b"]]`, `[["a", "c"]]`, `[["b"], ["a"]]`, "[]"),
		newBlock("list-block", "list"), newBlock("set-block", "set"),
		withMaxItemsOne(newBlock("", "list"), "list-block-of-one", blockA, blockB), withMaxItemsOne(newBlock("", "set"), "set-block-of-one", blockA, blockB),
		newNestedBlock("list", "set"), newNestedBlock("set", "list"), newNestedBlock("set", "set"),
		single,
		onlyFramework(newAttribute("object", "object({ x = string })", a, b, "", "{ x = null }")),
		onlyFramework(newAttribute("dynamic", "any", `"a"`, `"b"`, "", `""`)),
		asAttribute("single", a, b, "", "{}"),
		asAttribute("list", "["+a+", "+b+"]", "["+b+"]", "["+b+", "+a+"]", "[]"),
		asAttribute("set", "["+a+", "+b+"]", "["+b+"]", "["+b+", "+a+"]", "[]"),
		asAttribute("map", "{ k = "+a+" }", "{ k = "+b+", j = "+a+" }", "", "{}"),
	}
}

// Files returns the cases' texts by file name.
func Files() map[string]string {
	files := map[string]string{}
	for _, sdk := range []schemas.SDK{schemas.SDKv2, schemas.Framework} {
		for _, s := range listSubjects() {
			if s.framework && sdk != schemas.Framework {
				continue
			}
			for _, flag := range append(slices.Clone(s.flags), "optional = true", "required = true", "force_new = true") {
				for edit, configs := range s.listEdits(flag) {
					flagName, _, _ := strings.Cut(flag[strings.LastIndex(flag, "\n")+1:], " ")
					files[fmt.Sprintf("%s-%s-%s-%s.hcl", sdk, s.name, flagName, edit)] = renderCase(sdk, fmt.Sprintf(s.declaration, flag), configs)
				}
			}
		}
	}
	return files
}

func (s subject) listEdits(flag string) map[string][2]string {
	listEdits := map[string][2]string{"changed": {s.first, s.second}}
	if s.reordered != "" {
		listEdits["reordered"] = [2]string{s.first, s.reordered}
	}
	if flag == "optional = true" {
		listEdits["same"] = [2]string{s.first, s.first}
		listEdits["emptied"] = [2]string{s.first, s.empty}
		listEdits["empty-to-null"] = [2]string{s.empty, ""}
	}
	if flag != "required = true" {
		listEdits["added"], listEdits["removed"] = [2]string{"", s.first}, [2]string{s.first, ""}
		listEdits["null-to-empty"] = [2]string{"", s.empty}
	}
	return listEdits
}

func renderCase(sdk schemas.SDK, declaration string, configs [2]string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "sdk = %q\nresource_type \"thing\" {\n%s\nattribute \"arn\" {\ntype = string\noptional = true\ncomputed = true\n}\n}\n", sdk, declaration)
	for _, config := range configs {
		fmt.Fprintf(&b, "apply {\nresource \"thing\" \"main\" {\n%s\n}\n}\n", config)
	}
	return b.String()
}
