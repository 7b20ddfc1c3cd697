// Package bisect finds the release of the bridge that introduced or fixed a finding.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// Options select the finding that [Run] tracks.
type Options struct {
	// Bad is a release of the bridge that has the finding, and Good one that lacks it. Either may be the older.
	Good, Bad string
	// Aspect, if set, restricts the findings. Of those that Bad has and Good lacks, Run tracks the first harmful one,
	// or else the first.
	Aspect compare.Aspect
	// OnTested, if set, is called for each release. skipped is the reason why it could not be tested.
	OnTested func(version string, bad bool, skipped error)
}

// A Bisection names the release that introduced or fixed a finding.
type Bisection struct {
	// Result is that of the bad release, with only the tracked finding.
	Result result.Result `json:"result"`
	// Fixed is set when the good release is the later one.
	Fixed bool `json:"fixed"`
	// Release is the first that is known to differ from Before, the one tested before it.
	Release string `json:"release"`
	Before  string `json:"before"`
	// Untested are the releases between those two. The change may have come with any of them.
	Untested []string `json:"untested"`
	// Unavailable are the minor versions between those two that the module proxy does not list. They are candidates too.
	Unavailable []string `json:"unavailable,omitempty"`
}

// Run runs c on releases of the bridge between a good and a bad one. It tracks one finding instead of the verdict,
// because a release has other bugs too. The error matches [result.ErrNoFinding] if the bad release has no finding
// that the good one lacks.
func Run(ctx context.Context, options runner.Options, c *schemas.Case, search Options) (Bisection, error) {
	return bisector{
		Options: search, releases: bridges.Releases,
		run: func(version string) (result.Result, error) {
			options.Bridge = version
			r, err := runner.New(ctx, options)
			if err != nil {
				return result.Result{}, err
			}
			return r.Run(ctx, c), nil
		},
	}.bisect(ctx)
}

type bisector struct {
	Options
	releases func(context.Context) ([]string, error)
	run      func(version string) (result.Result, error)
}

func (b bisector) bisect(ctx context.Context) (found Bisection, err error) {
	for _, end := range []*string{&b.Good, &b.Bad} {
		source, err := bridges.ParseSource(*end)
		if err != nil || source.Version == "" {
			return found, fmt.Errorf("%q is not a release of the bridge, such as v3.133.0", *end)
		}
		*end = source.Version
	}
	if b.Good == b.Bad {
		return found, fmt.Errorf("%s cannot be both good and bad", b.Good)
	}
	if b.Aspect != "" && !slices.Contains(compare.Aspects, b.Aspect) {
		return found, fmt.Errorf("there is no aspect %q: the aspects are %v", b.Aspect, compare.Aspects)
	}
	all, err := b.releases(ctx)
	if err != nil {
		return found, runner.WrapNoBridge(err)
	}
	if found.Result, err = b.selectFinding(); err != nil {
		return found, err
	}
	first, last := b.Good, b.Bad
	if found.Fixed = semver.Compare(b.Bad, b.Good) < 0; found.Fixed {
		first, last = last, first
	}
	all = slices.DeleteFunc(all, func(v string) bool {
		return semver.Compare(v, first) <= 0 || semver.Compare(v, last) >= 0 || semver.Prerelease(v) != ""
	})
	isCached := func(version string) bool { return version == bridges.Linked().Version || bridges.IsBuilt(version) }
	boundary, err := Search(slices.Concat([]string{first}, all, []string{last}), isCached, func(version string) (Outcome, error) {
		res, err := b.runVersion(version)
		if ctx.Err() != nil {
			return Untestable, context.Cause(ctx)
		}
		bad := slices.ContainsFunc(res.Findings, func(f result.Finding) bool { return result.SameSymptom(found.Result.Findings[0], f) })
		switch b.reportProgress(version, bad, err); {
		case err != nil:
			return Untestable, nil
		case bad == found.Fixed:
			return LikeFirst, nil
		default:
			return LikeLast, nil
		}
	})
	found.Before, found.Release, found.Untested = boundary.Before, boundary.After, boundary.Untested
	found.Unavailable = listUnavailable(boundary)
	return found, err
}

// listUnavailable returns the gaps in the minor versions of a boundary. The bridge numbers its releases consecutively.
func listUnavailable(boundary Boundary) (versions []string) {
	var major, minor int
	if _, err := fmt.Sscanf(boundary.Before, "v%d.%d", &major, &minor); err != nil {
		return nil
	}
	for {
		minor++
		version := fmt.Sprintf("v%d.%d.0", major, minor)
		if semver.Compare(version, boundary.After) >= 0 {
			return versions
		} else if !slices.Contains(boundary.Untested, version) {
			versions = append(versions, version)
		}
	}
}

func (b bisector) reportProgress(version string, bad bool, skipped error) {
	if b.OnTested != nil {
		b.OnTested(version, bad, skipped)
	}
}

func (b bisector) runVersion(version string) (result.Result, error) {
	res, err := b.run(version)
	switch {
	case res.Invalid:
		return result.Result{}, errors.New(res.Error)
	case res.Verdict == result.Error:
		return result.Result{}, fmt.Errorf("%w on %s: %s", result.ErrNotRun, version, res.Error)
	default:
		return res, err
	}
}

func (b bisector) selectFinding() (result.Result, error) {
	bad, err := b.runVersion(b.Bad)
	if err != nil {
		return bad, err
	}
	candidates := slices.DeleteFunc(slices.Clone(bad.Findings), func(f result.Finding) bool { return b.Aspect != "" && f.Aspect != b.Aspect })
	if len(candidates) == 0 {
		return bad, fmt.Errorf("%w in that way on %s, the bad release", result.ErrNoFinding, b.Bad)
	}
	good, err := b.runVersion(b.Good)
	if err != nil {
		return bad, err
	}
	candidates = compare.Filter(candidates, func(f result.Finding) bool {
		return !slices.ContainsFunc(good.Findings, func(other result.Finding) bool { return result.SameSymptom(f, other) })
	})
	if len(candidates) == 0 {
		return bad, fmt.Errorf("%w on %s, the bad release, in any way that it does not on %s", result.ErrNoFinding, b.Bad, b.Good)
	}
	b.reportProgress(b.Bad, true, nil)
	b.reportProgress(b.Good, false, nil)
	tracked := slices.MinFunc(candidates, result.CompareBySeverity)
	tracked.Follows = 0
	bad.Findings = []result.Finding{tracked}
	return bad, nil
}
