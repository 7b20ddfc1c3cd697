package generate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/testutil/bugshape"
	"github.com/crosstest/crosstest/schemas"
)

func scaleCount(full int) int {
	if testing.Short() {
		return full / 10
	}
	return full
}

func requireValid(t require.TestingT, c *schemas.Case) {
	if err := c.Validate(); err != nil {
		require.NoError(t, err, "%s\n%s", c.Name, c.Print())
	}
}

func TestCasesAreValidDeterministicAndRoundTrip(t *testing.T) {
	for n := range scaleCount(1500) {
		c := generate.Nth(generate.Options{}, 1, n)
		requireValid(t, c)
		text := string(c.Print())
		require.Equal(t, text, string(generate.Nth(generate.Options{}, 1, n).Print()))
		parsed, err := schemas.Parse(c.Name, []byte(text))
		require.NoError(t, err, text)
		require.Equal(t, text, string(parsed.Print()))
		require.Equal(t, generate.Features(c), generate.Features(parsed))
	}
}

func TestSeedsGiveDifferentCases(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(10) {
		for n := range 10 {
			seen[string(generate.Nth(generate.Options{}, seed, n).Print())] = true
		}
	}
	assert.Greater(t, len(seen), 95)
}

func TestEveryFeatureIsGenerated(t *testing.T) {
	missing := generate.AllFeatures()
	for n := 0; n < 5000 && len(missing) > 0; n++ {
		used := generate.Features(generate.Nth(generate.Options{}, 2, n))
		missing = slices.DeleteFunc(missing, func(f generate.Feature) bool { return slices.Contains(used, f) })
	}
	assert.Empty(t, missing)
}

func TestEveryFeatureCanBeAvoided(t *testing.T) {
	for i, feature := range generate.AllFeatures() {
		for n := range scaleCount(40) {
			c := generate.Nth(generate.Options{Avoid: []generate.Feature{feature}}, uint64(i), n)
			requireValid(t, c)
			require.NotContains(t, generate.Features(c), feature)
		}
	}
	allButOne := slices.DeleteFunc(generate.AllFeatures(), func(f generate.Feature) bool { return f == generate.SDKv2 })
	for n := range 50 {
		require.Equal(t, []generate.Feature{generate.SDKv2}, generate.Features(generate.Nth(generate.Options{Avoid: allButOne}, 1, n)))
	}
}

func TestFeaturesOfCaseFile(t *testing.T) {
	c, err := schemas.ReadFile("../fixtures/cases/aws-3880.hcl")
	require.NoError(t, err)
	assert.Equal(t, "[sdkv2 list-block set-block deep-nesting max-items-one]", fmt.Sprint(generate.Features(c)))
}

func TestRapidCasesAreValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { requireValid(t, generate.Case(generate.Options{}).Draw(t, "case")) })
}

func TestStepsNeedOnlyTheirType(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		opts := generate.Options{SDK: rapid.SampledFrom([]schemas.SDK{schemas.SDKv2, schemas.Framework}).Draw(t, "sdk")}
		resourceType := generate.Type(opts).Draw(t, "type")
		c := &schemas.Case{SDK: opts.SDK, Resources: []*schemas.Type{resourceType}}
		c.Steps = append(generate.Steps(opts, resourceType).Draw(t, "steps"),
			&schemas.Step{Kind: schemas.Plan, Config: generate.Config(opts, resourceType).Draw(t, "config")})
		requireValid(t, c)
	})
}

func TestInvalidOptions(t *testing.T) {
	for expected, opts := range map[string]generate.Options{
		`did you mean "write-only"?`: {Avoid: []generate.Feature{"write_only"}},
		"no SDK is available":        {SDK: schemas.Framework, Avoid: []generate.Feature{generate.Framework}},
		"requires a provider schema": {TypeName: "disk"},
	} {
		assert.ErrorContains(t, opts.Validate(), expected)
	}
	assert.NoError(t, generate.Options{}.Validate())
}

func BenchmarkNth(b *testing.B) {
	for n := 0; b.Loop(); n++ {
		generate.Nth(generate.Options{}, 1, n)
	}
}

func TestHistoricalBugShapesAreGenerated(t *testing.T) {
	for name, hasShape := range map[string]func(*schemas.Case) bool{
		"aws-3880": bugshape.EmptyBlockInSet, "needless-replace": bugshape.NeedlessReplace,
		"ignore-missing-index": bugshape.IgnoredNewIndex,
	} {
		bundled, err := schemas.ReadFile("../fixtures/cases/" + name + ".hcl")
		require.NoError(t, err)
		require.True(t, hasShape(bundled), name)
		var firstIndexes []int
		for seed := range uint64(scaleCount(10)) {
			n := 0
			for n < 4000 && !hasShape(generate.Nth(generate.Options{}, seed, n)) {
				n++
			}
			firstIndexes = append(firstIndexes, n)
		}
		t.Log(name, "first generated at", firstIndexes)
		assert.Less(t, slices.Max(firstIndexes), 4000, name)
	}
}

func TestRequireUpgrade(t *testing.T) {
	for n := range scaleCount(300) {
		c := generate.Nth(generate.Options{RequireUpgrade: true}, 1, n)
		requireValid(t, c)
		index := slices.IndexFunc(c.Steps, func(s *schemas.Step) bool { return s.Kind == schemas.Upgrade })
		require.Positive(t, index, "%s", c.Print())
		require.Less(t, index, len(c.Steps)-1, "%s", c.Print())
	}
}
