package schemas_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
)

// nestPattern substitutes pattern for its own "@" the given number of times, and core for the last.
func nestPattern(pattern, core string, times int) string {
	before, after, _ := strings.Cut(pattern, "@")
	return strings.Repeat(before, times) + core + strings.Repeat(after, times)
}

func TestInputOverLimitIsRejected(t *testing.T) {
	const deep, operators, costly = "limit of 128 levels", "limit of 1000 operators", "limit of 1000000 values"
	long := `format("%100000s", "")`
	for name, c := range map[string]struct{ source, expected string }{
		"line ends":       {strings.Repeat("\n", 16_000_000), "limit of 2000000 words"},
		"a type default":  {withConfig(`variable "v" { type = object({ a = optional(any, ` + nestPattern("[for a in [@] : [a, a]][0]", "1", 40) + `) }) }`), costly},
		"blocks":          {nestPattern("a {\n@}\n", "", 100_000), deep},
		"brackets":        {withValue(nestPattern("[@]", "", 100_000)), deep},
		"templates":       {withValue(nestPattern(`"${@}"`, "1", 1000)), deep},
		"negations":       {withValue(nestPattern("!@", "true", 100_000)), operators},
		"sums over lines": {withValue("(" + nestPattern("1 +\n@", "1", 100_000) + ")"), operators},
		"conditions":      {withValue(nestPattern("true ? 1 : @", "1", 10_000)), operators},
		"directives":      {withValue(`"` + nestPattern("%{if true}@%{endif}", "", 10_000) + `"`), operators},
		"exponent":        {withValue(`1e999999999`), "exponent"},
		"exponent text":   {withValue(`"a${"1e99999999" + 0}"`), costly},
		"loops":           {withValue(nestPattern("[for i in range(1000) : @]", "i", 4)), costly},
		"hidden loops":    {withValue(`try(` + nestPattern("[for i in range(1000) : @]", "i", 4) + `, 1)`), costly},
		"failing loops":   {withValue(nestPattern("[for i in range(1000) : @]", "i.a", 4)), costly},
		"doubled list":    {withValue(nestPattern("[for a in [@] : [a, a]][0]", "1", 40)), costly},
		"doubled text":    {withValue(nestPattern(`[for a in [@] : "${a}${a}"][0]`, `"a"`, 40)), costly},
		"tries":           {withValue(nestPattern("try(@)", "1", 60)), costly},
		"setproduct":      {withValue("setproduct(range(1000), range(1000), range(1000))"), costly},
		"distinct":        {withValue("distinct(flatten([for i in range(100) : range(1000)]))"), costly},
		"format":          {withValue(`format("%99999999999s", "")`), costly},
		"formatlist":      {withValue(`formatlist("%9999999s", range(1000))`), costly},
		"indent":          {withValue(`indent(99999999999, "a\nb")`), costly},
		"replace":         {withValue(`replace(` + long + `, " ", ` + long + `)`), costly},
		"join":            {withValue(`join(` + long + `, range(1000))`), costly},
		"a setting":       {"description = " + nestPattern("[for i in range(1000) : @]", "i", 4), costly},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := schemas.Parse("case.hcl", []byte(c.source))
			require.ErrorContains(t, err, c.expected)
			assert.Regexp(t, `^case\.hcl:\d+:`, err.Error())
		})
	}
}

func TestOversizedFileIsRejected(t *testing.T) {
	path := filepath.Join(t.TempDir(), "case.hcl")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, schemas.MaxFileSize+1))
	_, err := schemas.ReadFile(path)
	assert.EqualError(t, err, path+": the file is over the limit of 16 MiB")

	require.NoError(t, os.Truncate(path, schemas.MaxSchemaFileSize+1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = schemas.ReadProviderJSON(path)
	runtime.ReadMemStats(&after)
	assert.EqualError(t, err, path+": the file is over the limit of 512 MiB")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(schemas.MaxFileSize), "the file was read")
}

func TestLargeRealCasesAreWithinTheLimits(t *testing.T) {
	repeatLines := func(count int, line func(i int) string) string {
		var b strings.Builder
		for i := range count {
			b.WriteString(line(i))
		}
		return b.String()
	}
	withSet := func(value string) string {
		return strings.Replace(withConfig(`resource "disk" "a" { zone = `+value+` }`), "string", "set(string)", 1)
	}
	for name, source := range map[string]string{
		"a written set":  withSet("sensitive([" + repeatLines(10_000, func(i int) string { return fmt.Sprintf("\"e%d\",\n", i) }) + "])"),
		"a computed set": withSet(`flatten([for i in range(100) : [for j in range(100) : format("e%d-%d", i, j)]])`),
		"a product":      withSet(`[for pair in setproduct(range(100), range(100)) : join("-", pair)]`),
		"linked resources": withConfig(`resource "disk" "d0" {}` + repeatLines(200, func(i int) string {
			return fmt.Sprintf("\nresource \"disk\" \"d%d\" { zone = disk.d%d.id }", i+1, i)
		})),
		"a wide and deep schema": "resource_type \"acl\" {\n" + nestPattern("block \"b\" {\n@}\n", repeatLines(20_000, func(i int) string {
			return fmt.Sprintf("attribute \"a%d\" { type = string }\n", i)
		}), 40) + "}\nrefresh {}",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := schemas.Parse("case.hcl", []byte(source))
			assert.NoError(t, err)
		})
	}
}
