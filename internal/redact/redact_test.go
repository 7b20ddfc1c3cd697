package redact

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func buildMask(secrets ...string) *Mask {
	var f Finder
	for _, secret := range secrets {
		f.Add(secret)
	}
	return f.Mask()
}

func TestSecretIsRedactedInEveryEncoding(t *testing.T) {
	for _, secret := range []string{`ab"cd\ef`, "ab<cd>&ef", "ab${cd}%{ef}", "ab'cd: ef", "ab\ncd\n\tef\n", "abé☃\x01cd😀ef", "ab cd  ef"} {
		asJSON, err := json.Marshal(secret)
		require.NoError(t, err)
		asYAML, err := yaml.Marshal(map[string]string{"k": strings.ReplaceAll(secret, "$", "$$")})
		require.NoError(t, err)
		for _, encoded := range []string{
			secret, string(asJSON), string(asYAML), trace.Quote(secret), strconv.QuoteToASCII(secret), strconv.Quote(strconv.Quote(secret)),
			url.QueryEscape(secret), strings.ReplaceAll(secret, " ", "\n│ "),
		} {
			redacted := buildMask(secret).Text("got " + encoded + " instead")
			assert.Regexp(t, `(?s)^got .*\(secret 1\).* instead$`, redacted, encoded)
			assert.NotContains(t, redacted, "cd")
		}
	}
}

func TestOtherTextIsUnchanged(t *testing.T) {
	m := buildMask("a", "test", "secret", "first line\nsecond line", "token-long", "token-longer")
	assert.Equal(t, `a crosstest "(secret 1)" (secret 4) (secret 3) (secret 2) (secret 6)`,
		m.Text(`a crosstest "a" test secret second line token-longer`))
}

func TestCopyDoesNotModifyOriginal(t *testing.T) {
	type data struct {
		Steps trace.Trace
		Expr  *schemas.Expr
	}
	build := func(pin trace.Value, text, expr string) data {
		state := trace.ObjectValue(map[string]trace.Value{"pin": pin, "tags": trace.MapValue(map[string]trace.Value{text: trace.IntValue(1)})})
		return data{trace.Trace{{Error: "no " + text, State: map[string]trace.Resource{"a.b": {Value: state}}}}, schemas.MustParseExpr(expr)}
	}
	original := build(trace.IntValue(123), "hunter2", `lower("hunter2")`)
	assert.Equal(t, build(trace.StringValue("(secret 1)"), "(secret 2)", `lower("(secret 2)")`), Copy(buildMask("123", "hunter2"), original))
	assert.Equal(t, build(trace.IntValue(123), "hunter2", `lower("hunter2")`), original)
}
