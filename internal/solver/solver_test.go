package solver

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func newObject(name string, v trace.Value) trace.Value { return trace.Value{}.With(name, v) }

// newSingleFieldSolver returns a solver for one required field whose value's text must match pattern.
func newSingleFieldSolver(ty cty.Type, pattern, message string) *Solver {
	return &Solver{
		Fields: schemas.Fields{{Name: "field", Type: ty, Required: true}},
		Validate: func(config trace.Value) []Diagnostic {
			if v := config.Get("field"); !regexp.MustCompile("^(" + pattern + ")$").MatchString(v.Text) {
				return []Diagnostic{{Attribute: "field", Text: fmt.Sprintf("%s, got %s", message, v.Text)}}
			}
			return nil
		},
	}
}

func TestValuesAreReadFromMessagesAndFormats(t *testing.T) {
	for _, test := range []struct {
		ty               cty.Type
		pattern, message string
	}{
		{cty.String, "gold tier|tin", `expected field to be one of ["gold tier" "tin"]`},
		{cty.String, "gold|tin", `expected field to be one of [gold tin]`},
		{cty.String, "gold|tin", `Only 'gold', and 'tin' are supported`},
		{cty.String, "gold|tin", `must be gold or tin.`},
		{cty.String, `vol-[0-9a-f]{8}`, `expected value of field to match regular expression "^vol-[0-9a-f]{8}$"`},
		{cty.String, `(us|eu)\d+`, `must match ^(us|eu)\d+$`},
		{cty.String, `.{40,50}`, `expected length of field to be in the range (40 - 50)`},
		{cty.String, `[\d.]+/\d+`, "invalid"},
		{cty.String, `https://.*`, "invalid"},
		{cty.String, `\{.*\}`, "invalid"},
		{cty.String, `[-0-9a-f]{36}`, "invalid"},
		{cty.String, `\d+[ms]`, "invalid"},
		{cty.String, `ingress|egress`, "invalid"},
		{cty.Number, `12[89]|13\d`, "expected field to be in the range (128 - 139)"},
		{cty.Number, `4|6`, "Only 4 and 6 are supported"},
	} {
		s := newSingleFieldSolver(test.ty, test.pattern, test.message)
		config, err := s.Complete(trace.Value{})
		require.NoError(t, err, test.pattern)
		assert.Empty(t, s.Validate(config), test.pattern)

		changed, ok := s.ListChanges(config)[0](config)
		require.True(t, ok, test.pattern)
		assert.Empty(t, s.Validate(changed), test.pattern)
		assert.NotEqual(t, config, changed, test.pattern)
	}
}

func TestSeedSuppliesUnguessableValue(t *testing.T) {
	s := newSingleFieldSolver(cty.String, "xyzzy", "invalid")
	_, err := s.Complete(trace.Value{})
	require.ErrorContains(t, err, "invalid, got ")

	s.Seeds = []trace.Value{newObject("field", trace.StringValue("xyzzy"))}
	secret := trace.Value{Kind: trace.String, Text: "other", Secret: true}
	config, err := s.Repair(newObject("field", secret))
	require.NoError(t, err)
	assert.Equal(t, `{ field = sensitive("xyzzy") }`, config.String())
}

func TestCompleteNeverChangesItsArgument(t *testing.T) {
	_, err := newSingleFieldSolver(cty.String, "gold", "must be gold").Complete(newObject("field", trace.StringValue("tin")))
	assert.ErrorContains(t, err, "got tin")
}

// newConstrainedSolver requires exactly one of image and volume, key with certificate, and a plan hook that needs zone.
func newConstrainedSolver() *Solver {
	s := &Solver{}
	for _, name := range []string{"certificate", "image", "key", "volume", "zone"} {
		s.Fields = append(s.Fields, &schemas.Field{Name: name, Type: cty.String})
	}
	s.Validate = func(config trace.Value) (diagnostics []Diagnostic) {
		isSet := func(name string) bool { return config.Get(name).Kind != trace.Null }
		if isSet("image") == isSet("volume") {
			text := map[bool]string{true: "only one of `image,volume` can be specified", false: "one of `image,volume` must be specified"}[isSet("image")]
			diagnostics = append(diagnostics, Diagnostic{Attribute: "volume", Text: text}, Diagnostic{Attribute: "image", Text: text})
		}
		if isSet("certificate") && !isSet("key") {
			diagnostics = append(diagnostics, Diagnostic{Attribute: "certificate", Text: "all of `certificate,key` must be specified"})
		}
		if len(diagnostics) == 0 && !isSet("zone") {
			return []Diagnostic{{Text: "no placement was given", FromPlan: true}}
		}
		return diagnostics
	}
	return s
}

func TestConstraintsBetweenFields(t *testing.T) {
	s := newConstrainedSolver()
	minimal, err := s.Complete(trace.Value{})
	require.NoError(t, err)
	assert.Equal(t, []string{"image", "zone"}, minimal.Keys)

	extended := s.Extend(minimal)
	require.Len(t, extended, 2)
	assert.Equal(t, []string{"certificate", "image", "key", "zone"}, extended[0].Keys)
	assert.Equal(t, []string{"volume", "zone"}, extended[1].Keys)

	for _, edit := range s.ListRemovals(extended[0]) {
		if config, ok := edit(extended[0]); ok {
			assert.Empty(t, s.Validate(config))
		}
	}
}

func TestNestedCollectionsGetDistinctValidElements(t *testing.T) {
	s := &Solver{Fields: schemas.Fields{{Name: "rule", Nesting: schemas.Set, Required: true, Fields: schemas.Fields{
		{Name: "protocols", Type: cty.Set(cty.String), Required: true}, {Name: "arn", Type: cty.String, Computed: true},
	}}}}
	s.Validate = func(config trace.Value) (diagnostics []Diagnostic) {
		protocols := config.Get("rule").Items[0].Get("protocols").Items
		if len(protocols) < 2 {
			return []Diagnostic{{Attribute: "rule", Text: "protocols requires 2 item minimum"}}
		}
		for _, protocol := range protocols {
			if !slices.Contains([]string{"gre", "esp"}, protocol.Text) {
				diagnostics = append(diagnostics, Diagnostic{Attribute: "rule", Text: "expected rule.0.protocols to be one of [gre esp], got " + protocol.Text})
			}
		}
		return diagnostics
	}
	config, err := s.Complete(trace.Value{})
	require.NoError(t, err)
	rule := s.Extend(config)[0].Get("rule").Items[0]
	assert.Equal(t, []string{"protocols"}, rule.Keys)
	assert.ElementsMatch(t, trace.StringList([]string{"gre", "esp"}).Items, rule.Get("protocols").Items)
}

func TestMapInSetKeepsOneKey(t *testing.T) {
	tags := &schemas.Field{Name: "tags", Type: cty.Map(cty.String)}
	s := &Solver{
		Fields:   schemas.Fields{tags, {Name: "hint", Nesting: schemas.Set, Fields: schemas.Fields{tags}}},
		Validate: func(trace.Value) []Diagnostic { return nil },
	}
	config := s.Extend(trace.ObjectValue(nil))[0]
	for _, edit := range s.ListChanges(config) {
		config, _ = edit(config)
	}
	assert.Len(t, config.Get("tags").Keys, 2)
	require.Len(t, config.Get("hint").Items, 2)
	for _, hint := range config.Get("hint").Items {
		assert.Len(t, hint.Get("tags").Keys, 1)
	}
}
