package bisect

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

func TestBisectTracksOneFinding(t *testing.T) {
	always, action, state := result.Finding{Step: 1, Aspect: compare.Inputs}, result.Finding{Step: 2, Aspect: compare.Action}, result.Finding{Step: 2, Aspect: compare.State}
	history := map[string][]result.Finding{
		"v3.1.0": {always}, "v3.2.0": {always, state}, "v3.3.0": {always, action, state},
		"v3.4.0": {always, action, state}, "v3.10.0": {always, state},
	}
	bisect := func(search Options) (Bisection, error) {
		return bisector{
			Options: search,
			releases: func(context.Context) ([]string, error) {
				return []string{"v3.1.0", "v3.2.0", "v3.3.0-rc.1", "v3.3.0", "v3.4.0", "v3.5.0", "v3.6.0", "v3.10.0"}, nil
			},
			run: func(version string) (result.Result, error) {
				switch version {
				case "v3.5.0":
					return result.Result{}, runner.WrapNoBridge(errors.New("gone"))
				case "v3.6.0":
					return result.Result{Verdict: result.Error, Error: "lacks a feature"}, nil
				default:
					return result.Result{Verdict: result.Diverge, Findings: history[version]}, nil
				}
			},
		}.bisect(t.Context())
	}
	for _, test := range []struct {
		search   Options
		tracked  result.Finding
		expected Bisection
	}{
		{Options{Good: "3.1.0", Bad: "v3.4.0"}, action, Bisection{Before: "v3.2.0", Release: "v3.3.0", Untested: []string{}}},
		{Options{Good: "v3.1.0", Bad: "v3.4.0", Aspect: compare.State}, state, Bisection{Before: "v3.1.0", Release: "v3.2.0", Untested: []string{}}},
		{Options{Good: "v3.10.0", Bad: "v3.3.0"}, action, Bisection{Fixed: true, Before: "v3.4.0", Release: "v3.10.0", Untested: []string{"v3.5.0", "v3.6.0"}, Unavailable: []string{"v3.7.0", "v3.8.0", "v3.9.0"}}},
	} {
		actual, err := bisect(test.search)
		require.NoError(t, err)
		test.expected.Result = result.Result{Verdict: result.Diverge, Findings: []result.Finding{test.tracked}}
		assert.Equal(t, test.expected, actual)
	}

	_, err := bisect(Options{Good: "v3.4.0", Bad: "v3.1.0"})
	assert.ErrorIs(t, err, result.ErrNoFinding)
	_, err = bisect(Options{Good: "v3.5.0", Bad: "v3.1.0"})
	assert.ErrorIs(t, err, runner.ErrNoBridge)
	_, err = bisect(Options{Good: "main", Bad: "v3.1.0"})
	assert.ErrorContains(t, err, `"main" is not a release`)
}
