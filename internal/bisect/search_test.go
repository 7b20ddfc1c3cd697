package bisect_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/bisect"
)

var releases = strings.Split("abcdefghijklmnopq", "")

// search looks for a change that came with the release changed. It returns what it tested, too.
func search(t *testing.T, changed, missing, isCached string) (bisect.Boundary, string) {
	tested := ""
	boundary, err := bisect.Search(releases, func(r string) bool { return strings.Contains(isCached, r) }, func(r string) (bisect.Outcome, error) {
		switch tested += r; {
		case strings.Contains(missing, r):
			return bisect.Untestable, nil
		case r < changed:
			return bisect.LikeFirst, nil
		default:
			return bisect.LikeLast, nil
		}
	})
	require.NoError(t, err)
	return boundary, tested
}

func TestFindsEveryPlaceByHalves(t *testing.T) {
	for i, changed := range releases[1:] {
		boundary, tested := search(t, changed, "", "")
		assert.Equal(t, bisect.Boundary{Before: releases[i], After: changed, Untested: []string{}}, boundary)
		assert.Len(t, tested, 4)
	}
}

func TestStepsOverWhatCannotBeTested(t *testing.T) {
	boundary, _ := search(t, "d", "hij", "")
	assert.Equal(t, bisect.Boundary{Before: "c", After: "d", Untested: []string{}}, boundary)

	boundary, tested := search(t, "i", "hij", "")
	assert.Equal(t, bisect.Boundary{Before: "g", After: "k", Untested: []string{"h", "i", "j"}}, boundary)
	assert.Len(t, slices.Compact(slices.Sorted(strings.SplitSeq(tested, ""))), len(tested), "each is tested once")
}

func TestCheapReleasesGoFirst(t *testing.T) {
	_, tested := search(t, "c", "", "bc")
	assert.Equal(t, "cb", tested)
}

func TestStopsAtAnError(t *testing.T) {
	stop := errors.New("stop")
	_, err := bisect.Search(releases, func(string) bool { return false }, func(string) (bisect.Outcome, error) { return 0, stop })
	assert.ErrorIs(t, err, stop)
}
