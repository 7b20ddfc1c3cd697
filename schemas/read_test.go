package schemas_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
)

// withAttribute returns a case whose line 3 holds settings for an attribute.
func withAttribute(settings string) string {
	return "resource_type \"disk\" {\n  attribute \"zone\" {\n" + settings + "\n  }\n}\nrefresh {}\n"
}

// withConfig returns a case whose line 5 holds a configuration.
func withConfig(config string) string {
	return "resource_type \"disk\" {\n  attribute \"zone\" { type = string }\n}\napply {\n" + config + "\n}\n"
}

func withValue(value string) string { return withConfig("locals { a = " + value + " }") }

func TestInvalidCases(t *testing.T) {
	for _, c := range []struct{ source, line, expected string }{
		{"", "1", "the case has no steps"},
		{"terraform {}\nresource \"disk\" \"a\" {}", "1", "`crosstest convert` makes a case of it"},
		{withAttribute("type = object({ a = optional(string, 1) })"), "3", "only the type of a variable"},
		{"resource_type \"a\" { from_provider = \"b\" }", "1", "from_provider needs from"},
		{"apply {", "1", "Unclosed configuration block"},
		{"\naply {}", "2", `did you mean "apply"?`},
		{"sdk = \"framwork\"\nrefresh {}", "1", `did you mean "framework"?`},
		{"resource_type {}", "1", `resource_type "NAME" { ... }`},
		{"resource_type \"a\" {}\nresource_type \"a\" {}\nrefresh {}", "2", "declared twice"},
		{"resource_type \"a\" {}\ndrift \"a.b\" { gone = true }", "2", "no resource in an earlier step"},
		{withAttribute("forcenew = true"), "3", `did you mean "force_new"?`},
		{withAttribute("type = strng"), "3", "Invalid type specification"},
		{withAttribute(`required = "maybe"`), "3", "bool is required"},
		{withAttribute(""), "2", "needs a type"},
		{withAttribute("type = any"), "2", `needs sdk = "framework"`},
		{withAttribute("type = string\nrequired = true\ncomputed = true"), "2", "cannot be optional or computed"},
		{withAttribute("type = list(string)\nwrite_only = true"), "2", "write_only is for a string"},
		{withAttribute("type = list(string)\ncomputed = true\nmax_items = 1"), "2", "a computed-only field has no"},
		{withAttribute("type = map(string)\nmax_items = 1"), "2", "for a map"},
		{withAttribute("type = string\nconflicts_with = [\"zone\"]"), "2", "two different fields"},
		{withAttribute("type = string\nnormalize = self.zon"), "4", `did you mean "zone"?`},
		{withConfig(`resource "dsk" "a" {}`), "5", `did you mean "disk"?`},
		{withConfig(`resource "disk" "a" { zon = "a" }`), "5", `did you mean "zone"?`},
		{withConfig(`resource "disk" "a" { zone = [] }`), "5", "unsuitable value"},
		{withConfig(`resource "disk" "a" { zone = disk.b.id }`), "5", `did you mean "disk.a"?`},
		{withConfig(`resource "disk" "a" { zone = disk.a.id }`), "4", "in a cycle"},
		{withConfig("resource \"disk\" \"a\" {\nprovisioner \"local-exec\" {}\n}"), "6", "a case runs no commands"},
		{withConfig("resource \"disk\" \"a\" {\nconnection {}\n}"), "6", "reaches no other machine"},
		{withConfig(`module "m" { source = "./m" }`), "5", "reads no other source"},
		{withConfig("terraform {\nbackend \"local\" {}\n}"), "5", "sets the backend"},
		{withConfig(`provider "other" {}`), "5", "a case has no other"},
		{withValue(`file("a.txt")`), "5", "reads no other file"},
		{withValue(`try(file("a.txt"), "")`), "5", "reads no other file"},
		{withValue(`can(core::templatefile("a.txt", {}))`), "5", "reads no other file"},
		{withValue(`{ (try(file("a.txt"), "")) = 1 }`), "5", "reads no other file"},
		{withValue(`[for x in [] : timestamp()]`), "5", "the same result each time"},
	} {
		_, err := schemas.Parse("case.hcl", []byte(c.source))
		if assert.ErrorContains(t, err, c.expected, c.source) {
			assert.ErrorContains(t, err, "case.hcl:"+c.line+":", c.source)
		}
	}
}

func TestParseIgnoresEncodingAndLineEndings(t *testing.T) {
	source := withConfig("  resource \"disk\" \"a\" {\n    zone = lower(<<-END\n      É\n    END\n    )\n  }")
	expected, err := schemas.Parse("case.hcl", []byte(source))
	require.NoError(t, err)
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(source)
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "BOM": "\ufeff" + source,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"tabs": strings.NewReplacer("  attribute", "\tattribute", "    zone = ", "\t\tzone\t=\t").Replace(source),
	} {
		actual, err := schemas.Parse("case.hcl", []byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, string(expected.Print()), string(actual.Print()), name)
	}
}

func TestFromWithOverlays(t *testing.T) {
	c, err := schemas.Parse("testdata/case.hcl", []byte(`
resource_type "shop_shelf" {
  from = "schema.json"
  attribute "name" { force_new = true }
  attribute "extra" { type = bool }
  block "slot" {
    attribute "width" { integer = true }
  }
}
data_source "shop_shelf" { from = "schema.json" }
refresh {}`))
	require.NoError(t, err)
	assert.Equal(t, `resource_type "shop_shelf" {
  timeouts = { create = "20m" }
  attribute "name" {
    type      = string
    required  = true
    force_new = true
  }
  attribute "tags" { type = map(string) }
  block "slot" {
    nesting   = "set"
    required  = true
    min_items = 1
    attribute "width" {
      type     = number
      integer  = true
      required = true
    }
  }
  attribute "extra" { type = bool }
}

data_source "shop_shelf" {
  attribute "secret" {
    type      = string
    computed  = true
    sensitive = true
  }
}

refresh {}
`, string(c.Print()))

	for source, expected := range map[string]string{
		`resource_type "shop_shelv" { from = "schema.json" }`:                                               `did you mean "shop_shelf"?`,
		`resource_type "shop_shelf" { from = "absent.json" }`:                                               "terraform providers schema -json",
		`resource_type "shop_shelf" { from = "version1/binary.hcl" }`:                                       "-json`: line 1: invalid character",
		`resource_type "shop_shelf" { from = "." }`:                                                         "not a regular file",
		"resource_type \"shop_shelf\" {\nfrom = \"schema.json\"\nattribute \"nam\" { force_new = true }\n}": `did you mean "name"?`,
	} {
		_, err := schemas.Parse("testdata/case.hcl", []byte(source+"\nrefresh {}"))
		assert.ErrorContains(t, err, expected)
	}
}

// collectPointers adds the address of every mutable value reachable from v, except expressions and types.
func collectPointers(v reflect.Value, found map[uintptr]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*schemas.Expr]() {
			found[v.Pointer()] = true
			collectPointers(v.Elem(), found)
		}
	case reflect.Slice, reflect.Map:
		if v.Len() > 0 {
			found[v.Pointer()] = true
			for _, item := range v.Seq2() {
				collectPointers(item, found)
			}
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			collectPointers(field, found)
		}
	}
}

func TestCloneSharesNoMutableState(t *testing.T) {
	for n := range 500 {
		c := generate.Nth(generate.Options{}, 1, n)
		c.Known = &schemas.Known{ID: "k", Matches: []*schemas.Match{{Aspect: "state", When: schemas.MustParseExpr("true")}}}
		clone := c.Clone()
		require.Equal(t, string(c.Print()), string(clone.Print()))
		original, copied := map[uintptr]bool{}, map[uintptr]bool{}
		collectPointers(reflect.ValueOf(c), original)
		collectPointers(reflect.ValueOf(clone), copied)
		for address := range copied {
			require.False(t, original[address], c.Name)
		}
	}
}

// FuzzParse checks that no text makes the reader panic, and that what it accepts round-trips through Print.
func FuzzParse(f *testing.F) {
	paths, err := filepath.Glob("../fixtures/cases/*.hcl")
	require.NoError(f, err)
	require.NotEmpty(f, paths)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(source)
	}
	for n := range 60 {
		f.Add(generate.Nth(generate.Options{}, 1, n).Print())
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		c, err := schemas.Parse("testdata/case.hcl", source)
		if err != nil {
			return
		}
		again, err := schemas.Parse("testdata/case.hcl", c.Print())
		require.NoError(t, err, "%s", c.Print())
		require.Equal(t, generate.Features(c), generate.Features(again))
	})
}
