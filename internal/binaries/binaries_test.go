package binaries

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

var text = trace.StringValue

func TestFind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terraform-provider-my-cloud_v1.2.3_x5")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\necho hello\n"), 0o700))
	for explicit, expected := range map[string]string{path: "my-cloud", "other=" + path: "other"} {
		b, err := Find(explicit)
		require.NoError(t, err)
		assert.Equal(t, expected, b.Name)
	}
	_, err := Find("some-program")
	assert.ErrorContains(t, err, "NAME=PATH")
	_, err = Find(path + "-missing")
	assert.ErrorContains(t, err, "no such file")

	b, _ := Find(path)
	_, err = b.Describe(t.Context(), time.Minute)
	assert.ErrorContains(t, err, "did not start as a Terraform provider")
}

func TestMatcherAcceptsOnlyProviderGeneratedValues(t *testing.T) {
	recordValues := func(values ...trace.Value) *providerValues {
		c := &providerValues{}
		for _, v := range values {
			c.add(fixtures.Exchange{
				Address: "pet.a", Applies: true,
				Given:    trace.ObjectValue(map[string]trace.Value{"id": trace.UnknownValue}),
				Returned: trace.ObjectValue(map[string]trace.Value{"id": v}),
			})
		}
		return c
	}
	matcher := newRandomValueMatcher(recordValues(text("cat"), text("owl"), text("elk")), recordValues(text("horse"), text("ant"), text("")), []string{"output.shout"})
	list, set := trace.ListValue, trace.SetValue
	for _, test := range []struct {
		name, address     string
		terraform, pulumi trace.Value
		expected          bool
	}{
		{"as chosen", "pet.a", text("cat"), text("horse"), true},
		{"inside other text", "file.f", text("a cat, an owl"), text("a horse, an ant"), true},
		{"sorted otherwise", "file.f", set(text("cat"), text("owl")), set(text("horse"), text("ant")), true},
		{"declared", "output.shout", text("CAT"), text("HORSE"), true},
		{"altered", "pet.a", text("cat"), text("Horse"), false},
		{"altered beside it", "file.f", text("a cat "), text("a horse"), false},
		{"stale", "pet.a", text("owl"), text("horse"), false},
		{"lost", "pet.a", text("cat"), trace.Value{}, false},
		{"of another shape", "pet.a", text("elk"), text(""), false},
		{"reordered", "file.f", list(text("cat"), text("owl")), list(text("ant"), text("horse")), false},
		{"not declared", "output.shouts", text("CAT"), text("HORSE"), false},
		{"declared but lost", "output.shout", text("CAT"), trace.UnknownValue, false},
	} {
		assert.Equal(t, test.expected, matcher.Matches(test.address, nil, test.terraform, test.pulumi), test.name)
	}
}

func TestDestroyStepIsNotAppendedAfterImport(t *testing.T) {
	for steps, expected := range map[string]int{
		"apply {}": 2, "apply {}\ndestroy {}": 2, "plan {}": 1, "apply {}\nimport \"a\" \"b\" { id = \"c\" }": 2,
	} {
		c, err := schemas.Parse("case.hcl", []byte("provider_binary \"any\" {}\n"+steps))
		require.NoError(t, err)
		assert.Len(t, AppendDestroyStep(c).Steps, expected, steps)
	}
}
