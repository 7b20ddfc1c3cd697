package minimize_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/testutil/bugshape"
	"github.com/crosstest/crosstest/schemas"
)

// newPredicateOptions returns options that test with reproduces and require valid candidates.
func newPredicateOptions(t *testing.T, reproduces func(*schemas.Case) bool) minimize.Options {
	return minimize.Options{Test: func(_ context.Context, candidates []*schemas.Case) ([]bool, error) {
		verdicts := make([]bool, len(candidates))
		for i, c := range candidates {
			require.NoError(t, c.ValidateSteps())
			verdicts[i] = reproduces(c)
		}
		return verdicts, nil
	}}
}

func minimizeCase(t *testing.T, c *schemas.Case, reproduces func(*schemas.Case) bool) minimize.Result {
	t.Helper()
	require.True(t, reproduces(c))
	before := string(c.Print())
	result, err := minimize.Minimize(t.Context(), c, newPredicateOptions(t, reproduces))
	require.NoError(t, err)
	require.True(t, result.Minimal)
	require.Equal(t, before, string(c.Print()), "the input changed")
	parsed, err := schemas.Parse("small.hcl", result.Case.Print())
	require.NoError(t, err)
	require.True(t, reproduces(parsed))
	return result
}

func parseCase(t *testing.T, text string) *schemas.Case {
	t.Helper()
	c, err := schemas.Parse("case.hcl", []byte(text))
	require.NoError(t, err)
	return c
}

func usesFeatures(features ...generate.Feature) func(*schemas.Case) bool {
	return func(c *schemas.Case) bool {
		used := generate.Features(c)
		return !slices.ContainsFunc(features, func(f generate.Feature) bool { return !slices.Contains(used, f) })
	}
}

func TestGeneratedCasesReduceToBugShape(t *testing.T) {
	for name, bug := range map[string]struct {
		reproduces func(*schemas.Case) bool
		fields     int
	}{
		"aws-3880":             {bugshape.EmptyBlockInSet, 4},
		"needless-replace":     {bugshape.NeedlessReplace, 2},
		"ignore-missing-index": {bugshape.IgnoredNewIndex, 1},
	} {
		for n, found := 0, 0; found < 4; n++ {
			c := generate.Nth(generate.Options{}, 3, n)
			if !bug.reproduces(c) {
				continue
			}
			found++
			result := minimizeCase(t, c, bug.reproduces)
			t.Log(name, result.Calls, "calls,", result.Candidates, "candidates")
			assert.Equal(t, bug.fields, minimize.CountFields(result.Case), "%s", result.Case.Print())
			assert.Len(t, result.Case.Steps, 2)
			assert.Less(t, result.Calls, 25)
		}
	}
}

func TestEveryFeatureCanBeIsolated(t *testing.T) {
	var calls []int
	for i, feature := range generate.AllFeatures() {
		for n := 0; ; n++ {
			if c := generate.Nth(generate.Options{}, uint64(i), n); usesFeatures(feature)(c) {
				result := minimizeCase(t, c, usesFeatures(feature))
				assert.LessOrEqual(t, minimize.CountFields(result.Case), 3, "%s\n%s", feature, result.Case.Print())
				assert.LessOrEqual(t, len(result.Case.Steps), 2, "%s\n%s", feature, result.Case.Print())
				calls = append(calls, result.Calls)
				break
			}
		}
	}
	slices.Sort(calls)
	t.Log("calls: median", calls[len(calls)/2], "most", slices.Max(calls))
	assert.Less(t, calls[len(calls)*9/10], 25)
}

// A nonmonotonic predicate exercises unusual combinations of reductions.
func TestNonmonotonicPredicateYieldsValidCase(t *testing.T) {
	for n := range 40 {
		c := generate.Nth(generate.Options{}, 4, n)
		original := crc32.ChecksumIEEE(c.Print())
		minimizeCase(t, c, func(candidate *schemas.Case) bool {
			text := candidate.Print()
			return crc32.ChecksumIEEE(text) == original || crc32.ChecksumIEEE(text)%3 == 0 && len(text) > 200
		})
	}
}

// withUnusedFields gives each block of the aws-3880 case a tree of fields that nothing sets.
func withUnusedFields(t *testing.T) *schemas.Case {
	t.Helper()
	c, err := schemas.ReadFile("../../fixtures/cases/aws-3880.hcl")
	require.NoError(t, err)
	var tree func(depth int) schemas.Fields
	tree = func(depth int) (fields schemas.Fields) {
		for i := 0; i < 5 && depth > 0; i++ {
			fields = append(fields, &schemas.Field{Name: fmt.Sprint("unused", i), Nesting: schemas.List, Fields: tree(depth - 1)})
		}
		return fields
	}
	for f := c.Resources[0].Fields[0]; f.IsBlock(); f = f.Fields[0] {
		f.Fields = append(f.Fields, tree(4)...)
	}
	return c
}

func TestUnusedFieldsOfLargeSchemaAreRemovedFirst(t *testing.T) {
	var sizes []int
	result := minimizeCase(t, withUnusedFields(t), func(c *schemas.Case) bool {
		sizes = append(sizes, minimize.CountFields(c))
		return bugshape.EmptyBlockInSet(c)
	})
	assert.Equal(t, 4, minimize.CountFields(result.Case))
	assert.Equal(t, 3, sizes[1])
	assert.Less(t, slices.Max(sizes[1:]), 25)
}

func TestValuesAreReducedWithSchema(t *testing.T) {
	result := minimizeCase(t, parseCase(t, `
sdk = "framework"
resource_type "box" {
  block "outer" {
    as_attribute = true
    attribute "other" { type = number }
    attribute "sizes" { type = map(list(number)) }
  }
}
apply {
  locals { big = 4294967296 }
  resource "box" "main" {
    outer = [{ other = 3, sizes = { k = [local.big, 5] } }, { other = null, sizes = null }]
  }
}`), func(c *schemas.Case) bool {
		config := c.Steps[0].Config
		if len(config.Resources) == 0 || len(config.Resources[0].Attributes) == 0 {
			return false
		}
		text := config.Resources[0].Attributes[0].Expr.String()
		for _, a := range config.Resources[0].Attributes[1:] {
			text += a.Expr.String()
		}
		if len(config.Locals) > 0 {
			text = strings.ReplaceAll(text, "local.big", config.Locals[0].Expr.String())
		}
		return strings.Contains(text, "4294967296") && !strings.Contains(text, `"`)
	})
	assert.Equal(t, `sdk = "framework"

resource_type "box" {
  attribute "sizes" { type = string }
}

apply {
  resource "box" "main" { sizes = 4294967296 }
}
`, string(result.Case.Print()))
}

func TestAModuleIsInlinedWithItsDependencies(t *testing.T) {
	c, err := schemas.ReadFile("../../fixtures/cases/module-delete-order.hcl")
	require.NoError(t, err)
	result := minimizeCase(t, c, func(c *schemas.Case) bool {
		return c.Steps[0].Config != nil && c.Steps[0].Config.Graph().Reach("node.app")["node.network"]
	})
	assert.Empty(t, result.Case.Steps[0].Config.Modules)
	assert.Len(t, result.Case.Steps[0].Config.Resources, 3)
}

func TestFrozenSchemaHonorsCanDrop(t *testing.T) {
	c := parseCase(t, `
resource_type "box" {
  attribute "needed" {
    type      = set(number)
    force_new = true
  }
  block "outer" {
    attribute "spare" { type = string }
  }
}
apply {
  resource "box" "main" { needed = [7, 0, 9] }
}
refresh {}`)
	opts := newPredicateOptions(t, usesFeatures(generate.ZeroValue))
	opts.FreezeSchema = true
	opts.CanDrop = func(t *schemas.Type, path []string) bool {
		return t.Name == "box" && slices.Equal(path, []string{"outer", "spare"})
	}
	result, err := minimize.Minimize(t.Context(), c, opts)
	require.NoError(t, err)
	assert.Equal(t, `resource_type "box" {
  attribute "needed" {
    type      = set(number)
    force_new = true
  }
  block "outer" {}
}

apply {
  resource "box" "main" { needed = [0] }
}
`, string(result.Case.Print()))
}

func TestCancellationReturnsSmallestCase(t *testing.T) {
	c := withUnusedFields(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := newPredicateOptions(t, bugshape.EmptyBlockInSet)
	opts.Progress = func(progress minimize.Result) {
		if minimize.CountFields(progress.Case) < 100 {
			cancel()
		}
	}
	result, err := minimize.Minimize(ctx, c, opts)
	require.ErrorIs(t, err, context.Canceled)
	assert.False(t, result.Minimal)
	assert.Less(t, minimize.CountFields(result.Case), 100)
	assert.True(t, bugshape.EmptyBlockInSet(result.Case))

	testErr := errors.New("no terraform")
	result, err = minimize.Minimize(t.Context(), c, minimize.Options{
		Test: func(context.Context, []*schemas.Case) ([]bool, error) { return nil, testErr },
	})
	require.ErrorIs(t, err, testErr)
	assert.Equal(t, minimize.CountFields(c), minimize.CountFields(result.Case))
}
