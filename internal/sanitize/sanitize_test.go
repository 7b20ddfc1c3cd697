package sanitize

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestText(t *testing.T) {
	for input, expected := range map[string]string{
		"a\tb\né \u200d":         "a\tb\né \u200d",
		"\x1b[2J\x07\x00\x7f":    `\u001b[2J\u0007\u0000\u007f`,
		"a\rb\r\n":               `a\u000db` + "\n",
		"\u009b\u202e\uffff\x9b": `\u009b\u202e\uffff` + "\uFFFD",
	} {
		assert.Equal(t, expected, Text(input))
	}
}

func TestWriterPreservesJSONValues(t *testing.T) {
	const expected = "\x1b\x7f\u009b\u202e\r\n"
	var out bytes.Buffer
	require.NoError(t, json.NewEncoder(Writer{&out}).Encode(expected))
	assert.NotContains(t, out.String(), "\u009b")
	var actual string
	require.NoError(t, json.Unmarshal(out.Bytes(), &actual))
	assert.Equal(t, expected, actual)
}
