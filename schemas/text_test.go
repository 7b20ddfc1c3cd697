package schemas

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const cleanText = "description = \"10\u00a0GB\"\n" + `apply {
  output "poem" {
    value = <<-EOT
      one
    EOT
  }
}
`

func TestParseNormalizesWhitespace(t *testing.T) {
	clean, err := Parse("case.hcl", []byte(cleanText))
	require.NoError(t, err)
	require.Equal(t, "10\u00a0GB", clean.Description)
	for name, text := range map[string]string{
		"carriage returns": strings.ReplaceAll(cleanText, "\n", "\r"),
		"no-break spaces":  strings.NewReplacer("  output ", "\u00a0\u00a0output\u00a0", " = ", "\u00a0=\u00a0").Replace(cleanText),
	} {
		c, err := Parse("case.hcl", []byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, string(clean.Print()), string(c.Print()), name)
	}
}

func TestSpaceAfterHeredocMarkerIsReported(t *testing.T) {
	_, err := Parse("case.hcl", []byte(strings.NewReplacer("EOT\n", "EOT \n", "one", "${1}").Replace(cleanText)))
	assert.ErrorContains(t, err, "case.hcl:4:13: a heredoc's marker must end its line")
}
