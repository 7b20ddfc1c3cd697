package schemas_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
)

// The files in testdata/version1 use every setting of format version 1, and must not be edited.
func TestVersion1CaseFilesKeepEverySetting(t *testing.T) {
	collapseWhitespace := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, name := range []string{"sdkv2", "framework", "binary"} {
		path := "testdata/version1/" + name + ".hcl"
		c, err := schemas.ReadFile(path)
		require.NoError(t, err)
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		printed := collapseWhitespace(string(c.Print()))
		for line := range strings.Lines(string(source)) {
			if !strings.Contains(line, "# not printed") {
				assert.Contains(t, printed, collapseWhitespace(line), path)
			}
		}
	}
}
