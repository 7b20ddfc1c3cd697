package campaign

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/sanitize"
)

// A Finding is one bug: the groups with a common cause, and their best example.
type Finding struct {
	Group
	// ID names the finding's file. It is the same in every campaign that ends at the same signature.
	ID string
	// Titles are the other signatures of the finding.
	Titles []string
	// best is the group whose example is shown.
	best *Group
}

// Title returns the finding's signature as text.
func (f Finding) Title() string { return f.Example.Signature.String() }

// NotRun reports whether the finding is a case that could not be run.
func (f Finding) NotRun() bool { return f.Example.Signature.NotRun != "" }

// Case returns the finding's case file.
func (f Finding) Case() []byte {
	return fmt.Appendf(nil, "# %s\n# From case %d of seed %d, %s.\n\n%s",
		sanitize.Text(strings.Join(strings.Fields(f.Title()), " ")), f.Origin.Case, f.Origin.Seed, f.Stage, f.Example.Text)
}

// Findings clusters the groups by their minimized examples. Divergences sort before errors, then by descending severity
// and hit count.
func (r *Record) Findings() []Finding {
	var findings []Finding
	for _, members := range clusterGroups(r.Groups) {
		best := slices.MinFunc(members, compareExamples)
		f := Finding{Group: *best, ID: formatFindingID(best.Example.Signature), best: best}
		for _, g := range members {
			if g != best {
				f.merge(*g)
			}
			if title := g.Signature.String(); title != f.Title() {
				f.Titles = append(f.Titles, title)
			}
		}
		slices.Sort(f.Titles)
		f.Titles, findings = slices.Compact(f.Titles), append(findings, f)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(boolToInt(a.NotRun())-boolToInt(b.NotRun()), rankSeverity(b.best)-rankSeverity(a.best), b.Hits-a.Hits, strings.Compare(a.ID, b.ID))
	})
	return findings
}

// clusterGroups returns the connected components of groups that share a key.
func clusterGroups(groups []*Group) [][]*Group {
	parent := make([]int, len(groups))
	findRoot := func(i int) int {
		for parent[i] != i {
			i = parent[i]
		}
		return i
	}
	firstIndexByKey := map[string]int{}
	for i, g := range groups {
		parent[i] = i
		for _, key := range g.listKeys() {
			if j, seen := firstIndexByKey[key]; seen {
				parent[findRoot(i)] = findRoot(j)
			} else {
				firstIndexByKey[key] = i
			}
		}
	}
	members := make([][]*Group, len(groups))
	for i, g := range groups {
		members[findRoot(i)] = append(members[findRoot(i)], g)
	}
	return slices.DeleteFunc(members, func(m []*Group) bool { return m == nil })
}

// listKeys returns the keys that a group shares with other groups of the same cause.
func (g *Group) listKeys() []string {
	if g.Stage != Minimal {
		return []string{getClusterKey(g.Example.Signature)}
	}
	// Every part of a minimal case is necessary, so its equivalent signatures have the same cause.
	keys := append(g.Example.listKeys(), g.Example.Text)
	if len(g.Example.Needs) > 0 {
		// If both SDKs need the same features for the same signature, the cause is in their shared code.
		anySDK := g.Example.Signature
		anySDK.SDK = ""
		keys = append(keys, fmt.Sprint(getClusterKey(anySDK), g.Example.Needs[1:]))
	}
	return keys
}

func (e Example) listKeys() []string {
	keys := []string{getClusterKey(e.Signature)}
	for _, equivalent := range e.Equivalents {
		keys = append(keys, getClusterKey(equivalent))
	}
	return keys
}

func getClusterKey(s result.Signature) string {
	if (compare.Finding{Aspect: s.Aspect, Part: s.Part}).IsFailure() {
		s.Step, s.Subject = "", "" // The error text identifies the cause at any step.
	}
	return cmp.Or(s.Known, s.Key())
}

func formatFindingID(s result.Signature) string {
	digest := sha256.Sum256([]byte(getClusterKey(s)))
	return fmt.Sprintf("%s-%x", cmp.Or(string(s.Aspect), "unrun"), digest[:4])
}

// compareExamples orders groups by the quality of their example, best first.
func compareExamples(a, b *Group) int {
	stages := []Stage{Minimal, Reduced, Unminimized, Flaky}
	return cmp.Or(
		slices.Index(stages, a.Stage)-slices.Index(stages, b.Stage),
		boolToInt(b.Confirmation == Confirmed)-boolToInt(a.Confirmation == Confirmed),
		len(a.Example.Text)-len(b.Example.Text), a.Origin.Case-b.Origin.Case)
}

func boolToInt(value bool) int {
	if value {
		return 1
	}
	return 0
}
