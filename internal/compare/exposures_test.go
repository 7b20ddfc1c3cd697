package compare

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/trace"
)

func TestSecretOccurrence(t *testing.T) {
	for _, test := range []struct {
		secret, text string
		expected     bool
	}{
		{"hunter2", "user:hunter2@host", true},
		{`pa"ss\1`, `{"raw":"pa\"ss\\1"}`, true},
		{"a<b>c&d", `{"raw":"a\u003cb\u003ec\u0026d"}`, true},
		{"create", "create", true},
		{"create", `name: "create"`, true},
		{"create", "+ disk: (create)", false},
		{"create", `{"create":600}`, false},
		{"password", "the password is missing", false},
		{"600000", `{"create":600000000000}`, false},
	} {
		assert.Equal(t, test.expected, secret{text: test.secret}.occursIn(test.text), "%s in %s", test.secret, test.text)
	}
}

func TestSecretSearch(t *testing.T) {
	const password = "hunter2"
	newSecret := func(text string) trace.Value { return trace.Value{Kind: trace.String, Text: text, Secret: true} }
	withSecret := func(text string) stepEdit {
		return withState(disk, trace.ObjectValue(map[string]trace.Value{"name": newSecret(text)}))
	}
	withOutput := func(key string, v trace.Value) stepEdit {
		return func(s *trace.Step) {
			s.Pulumi.Checkpoint = []trace.CheckpointResource{{Outputs: trace.MapValue(map[string]trace.Value{key: v})}}
		}
	}
	withPreview := func(text string) stepEdit { return func(s *trace.Step) { s.Pulumi.Preview = text } }
	withWarning := func(s *trace.Step) {
		s.DisplayedDiagnostics = []trace.Diagnostic{{Warning: true, Text: "got " + password}}
	}
	encode := func(text string) string { return `{"k":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}` }
	stored := withSecret(password)
	runStepTests(t, []stepTest{
		{"delta", []stepEdit{stored}, []stepEdit{stored, withOutput(trace.RawStateDeltaKey, newObject("raw", password))}, []string{"1 secrecy disk.main name raw_state_delta"}},
		{"secret delta", []stepEdit{stored}, []stepEdit{stored, withOutput(trace.RawStateDeltaKey, newSecret(password))}, nil},
		{"private state", []stepEdit{stored}, []stepEdit{stored, withOutput(trace.MetaKey, trace.StringValue(encode(encode(password))))}, []string{"1 secrecy disk.main name meta"}},
		{"preview", []stepEdit{stored}, []stepEdit{stored, withPreview("name: " + password)}, []string{"1 secrecy disk.main name display"}},
		{"diagnostic", []stepEdit{stored}, []stepEdit{stored, withWarning}, []string{"1 secrecy disk.main name diagnostics"}},
		{"diagnostic on both sides", []stepEdit{stored, withWarning}, []stepEdit{stored, withWarning}, nil},
		{"short value", []stepEdit{withSecret("abc")}, []stepEdit{withSecret("abc"), withPreview(`zone: "abc"`)}, nil},
		{
			"value that is also plain", []stepEdit{stored, withState(spare, newObject("name", password))},
			[]stepEdit{stored, withState(spare, newObject("name", password)), withPreview(password)}, nil,
		},
		{
			"lost mark does not cover the delta", []stepEdit{stored},
			[]stepEdit{withState(disk, newObject("name", password)), withPreview(password), withOutput(trace.RawStateDeltaKey, trace.StringValue(password))},
			[]string{"1 secrecy disk.main name", "1 secrecy disk.main name raw_state_delta"},
		},
	})

	exposedByBoth := trace.Trace{buildStep(stored, withWarning)}
	assert.Equal(t, []Note{{Step: 1, Address: disk, Path: "name", ExposedIn: PartInDiagnostics}}, Notes(parseCase(t, 1), exposedByBoth, exposedByBoth, ""))
}
