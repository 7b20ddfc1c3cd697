package tfdriver

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
)

const writerSchema = `
provider_schema {
  attribute "region" { type = string }
}
resource_type "memo" {
  attribute "note" { type = string }
  block "rule" {
    attribute "port" { type = number }
  }
}
`

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestWriteModule(t *testing.T) {
	for _, test := range []struct{ name, config, file, expectedPlain, expectedTagged string }{
		{
			name:           "reference and string that resembles one",
			config:         "resource \"memo\" \"a\" {}\nresource \"memo\" \"b\" { note = \"memo.a ${memo.a.id}\" }",
			expectedPlain:  `resource "memo" "b" { provider = crosstest note = "memo.a ${memo.a.id}" }`,
			expectedTagged: `resource "xt7r1x_memo" "b" { provider = xt7p0x note = "memo.a ${xt7r0x_memo.a.id}" }`,
		},
		{
			name:           "local and root output",
			config:         "locals { x = 1 }\noutput \"o\" { value = local.x }",
			expectedPlain:  `locals { x = 1 } output "o" { value = local.x }`,
			expectedTagged: `locals { xt7x_x = 1 } output "xt7x_o" { value = local.xt7x_x sensitive = true }`,
		},
		{
			name:           "provider alias",
			config:         "provider \"crosstest\" { alias = \"eu\" }\nresource \"memo\" \"a\" { provider = crosstest.eu }",
			expectedPlain:  `provider "crosstest" { alias = "eu" } resource "memo" "a" { provider = crosstest.eu }`,
			expectedTagged: `provider "xt7p0x" { } resource "xt7r0x_memo" "a" { provider = xt7p0x }`,
		},
		{
			name:           "moved addresses share a type",
			config:         "resource \"memo\" \"b\" {}\nmoved {\nfrom = memo.a\nto = memo.b\n}",
			expectedPlain:  `moved { from = memo.a to = memo.b }`,
			expectedTagged: `moved { from = xt7r0x_memo.a to = xt7r0x_memo.b }`,
		},
		{
			name:           "iterator is not a reference",
			config:         "resource \"memo\" \"a\" {\ndynamic \"rule\" {\nfor_each = [1]\niterator = memo\ncontent { port = memo.value }\n}\n}",
			expectedPlain:  `dynamic "rule" { for_each = [1] iterator = memo content { port = memo.value } }`,
			expectedTagged: `dynamic "rule" { for_each = [1] iterator = memo content { port = memo.value } }`,
		},
		{
			name:           "module call",
			config:         "module \"m\" {\nresource \"memo\" \"a\" {}\n}\nresource \"memo\" \"b\" { depends_on = [module.m] }",
			expectedPlain:  `depends_on = [module.m] } module "m" { source = "./m" }`,
			expectedTagged: `depends_on = [module.xt7x_m] } module "xt7x_m" { source = "./xt7x_m" }`,
		},
		{
			name:           "only types are tagged inside a module",
			config:         "module \"m\" {\nlocals { x = 1 }\nresource \"memo\" \"a\" { note = local.x }\n}",
			file:           "m/main.tf",
			expectedPlain:  `resource "memo" "a" { provider = crosstest note = local.x }`,
			expectedTagged: `resource "xt7r0x_memo" "a" { provider = xt7p0x note = local.x }`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			c, err := schemas.Parse("case.hcl", []byte(writerSchema+"apply {\n"+test.config+"\n}\n"))
			require.NoError(t, err)
			config, files := c.Steps[0].Config, map[string][]byte{}
			names := &namer{index: 7, config: config, types: map[string]string{}}
			w := &writer{names: names, files: files, used: map[string]bool{}}
			w.writeModule(config)
			plain, tagged := string(RenderStepFiles(c)[0]["main.tf"]), w.String()
			if test.file != "" {
				plain, tagged = string(RenderStepFiles(c)[0][test.file]), string(files[marker+"7x_"+test.file])
			}
			assert.Contains(t, collapseWhitespace(plain), test.expectedPlain)
			assert.Contains(t, strings.ReplaceAll(collapseWhitespace(tagged), marker, "xt"), test.expectedTagged)
		})
	}
}
