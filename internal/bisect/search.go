package bisect

import (
	"cmp"
	"slices"
)

// An Outcome is the result of testing one release.
type Outcome int

// The outcomes. Untestable does not narrow the range.
const (
	Untestable Outcome = iota
	LikeFirst
	LikeLast
)

// A Boundary is the closest pair of releases that are known to differ, and those between them,
// none of which could be tested.
type Boundary struct {
	Before, After string
	Untested      []string
}

// Search bisects sorted releases, of which the first and the last are known to differ. It tests the releases for
// which isCached is true first.
func Search(releases []string, isCached func(string) bool, test func(string) (Outcome, error)) (Boundary, error) {
	untestable := map[string]bool{}
	for {
		between := releases[1 : len(releases)-1]
		left := slices.DeleteFunc(slices.Clone(between), func(release string) bool { return untestable[release] })
		if len(left) == 0 {
			return Boundary{releases[0], releases[len(releases)-1], between}, nil
		}
		next := selectMidpoint(left, isCached)
		outcome, err := test(next)
		if err != nil {
			return Boundary{}, err
		}
		switch at := slices.Index(releases, next); outcome {
		case LikeFirst:
			releases = releases[at:]
		case LikeLast:
			releases = releases[:at+1]
		default:
			untestable[next] = true
		}
	}
}

func selectMidpoint(releases []string, isCached func(string) bool) string {
	preferred := slices.DeleteFunc(slices.Clone(releases), func(release string) bool { return !isCached(release) })
	if len(preferred) == 0 {
		preferred = releases
	}
	distance := func(release string) int {
		offset := 2*slices.Index(releases, release) - (len(releases) - 1)
		return max(offset, -offset)
	}
	return slices.MinFunc(preferred, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}
