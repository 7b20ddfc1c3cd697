// Package campaign runs generated cases in worker processes, groups the findings by cause, and stores them in a
// directory from which a run can resume.
package campaign

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/result"
)

// formatVersion is the version of the record's format. Fields may be added within a version.
const formatVersion = 1

// A Record is the persistent state of a campaign. The other files of its directory are derived from it.
type Record struct {
	Version int `json:"version"`
	// Runs has one element, unless the record is Merged from several.
	Runs   []*Run `json:"runs"`
	Merged bool   `json:"merged,omitempty"`
	Counts Counts `json:"counts"`
	// Known counts the cases that matched each catalogue entry.
	Known    map[string]*KnownHits `json:"known"`
	Coverage Coverage              `json:"coverage"`
	Groups   []*Group              `json:"groups"`
	// Files maps the slash-separated path of each generated file to the digests of the contents that crosstest wrote.
	Files map[string][]string `json:"files,omitempty"`
}

func newRecord() *Record {
	return &Record{Version: formatVersion, Known: map[string]*KnownHits{}, Coverage: Coverage{}, Groups: []*Group{}}
}

// A Plan determines which cases a campaign generates and how it runs them.
type Plan struct {
	Seed  uint64 `json:"seed"`
	Shard Shard  `json:"shard"`
	// Schema is the path of a real provider's schema, and Type the one type of it to use.
	Schema string `json:"schema,omitempty"`
	Type   string `json:"type,omitempty"`
	// SchemaProvider selects one of the providers in Schema.
	SchemaProvider string             `json:"schema_provider,omitempty"`
	Avoid          []generate.Feature `json:"avoid,omitempty"`
	// RequireUpgrade puts an upgrade step into every case.
	RequireUpgrade bool `json:"require_upgrade,omitempty"`
	// Flags are those that `crosstest run` needs to replay a case, each as --name=value.
	Flags []string `json:"flags,omitempty"`
	// Tools names the programs that were compared, with their versions.
	Tools []string `json:"tools,omitempty"`
	// These identify contents. Release 0.1.0 did not record them.
	GeneratorDigest string `json:"generator_digest,omitempty"`
	SchemaDigest    string `json:"schema_digest,omitempty"`
	BridgeBuildID   string `json:"bridge_build_id,omitempty"`
}

// A Run is one shard's progress through its cases.
type Run struct {
	Plan
	Started time.Time `json:"started"`
	// Seconds is the total time of all invocations, and SearchSeconds the part spent on search.
	Seconds       float64 `json:"seconds"`
	SearchSeconds float64 `json:"search_seconds"`
	// The shard's cases below Next are counted, except those in Unfinished.
	Next       int   `json:"next"`
	Unfinished []int `json:"unfinished,omitempty"`
	// UnattributedCrashes counts, by reason, the worker crashes that no single case reproduced.
	UnattributedCrashes map[string]int `json:"lost_workers,omitempty"`
	// State is empty in a record of release 0.1.0.
	State runState `json:"state,omitempty"`
	// UnidentifiedCases counts the cases that ran before the record had a GeneratorDigest.
	UnidentifiedCases int `json:"unidentified_cases,omitempty"`
}

type runState string

// A run that was interrupted or killed remains running.
const running, finished runState = "running", "finished"

// IsUnfinished reports whether the run is in progress, or stopped before its case count or duration.
func (r *Run) IsUnfinished() bool {
	return r.State == running || r.State == "" && len(r.Unfinished) > 0
}

// Cases returns how many cases the run has counted.
func (r *Run) Cases() int { return r.Shard.countCasesBelow(r.Next) - len(r.Unfinished) }

// Rate returns the cases per second of search time.
func (r *Run) Rate() float64 { return float64(r.Cases()) / max(r.SearchSeconds, 1) }

// A Shard selects every Count-th case, starting at the 1-based Index.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText returns the form I/N.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

const maxShardCount = 1 << 20

// UnmarshalText reads the form I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxShardCount {
		return fmt.Errorf("a shard is I/N with I from 1 to N, such as 2/8, not %q", text)
	}
	*s = Shard{index, count}
	return nil
}

// countCasesBelow returns how many of the first n cases belong to the shard.
func (s Shard) countCasesBelow(n int) int { return (n + s.Count - s.Index) / s.Count }

// Counts are the verdicts of the cases that were run.
type Counts struct {
	Cases   int `json:"cases"`
	Agree   int `json:"agree"`
	Known   int `json:"known"`
	Diverge int `json:"diverge"`
	Error   int `json:"error"`
}

func (c *Counts) add(verdict result.Verdict) {
	switch c.Cases++; verdict {
	case result.Agree:
		c.Agree++
	case result.Known:
		c.Known++
	case result.Diverge:
		c.Diverge++
	case result.Error:
		c.Error++
	}
}

// A Hit identifies a case that had a finding.
type Hit struct {
	Seed uint64    `json:"seed"`
	Case int       `json:"case"`
	Time time.Time `json:"time"`
	// Seconds is the campaign's elapsed time at the hit.
	Seconds float64 `json:"seconds"`
}

// KnownHits counts the cases that matched a known divergence.
type KnownHits struct {
	Description string `json:"description"`
	Link        string `json:"link,omitempty"`
	Cases       int    `json:"cases"`
	First       Hit    `json:"first"`
}

// A Group is the set of cases with one signature before minimization.
type Group struct {
	Signature result.Signature `json:"signature"`
	Hits      int              `json:"hits"`
	First     Hit              `json:"first"`
	// Example is the smallest case so far, and Origin the generated case that it was reduced from.
	Example Example `json:"example"`
	Origin  Hit     `json:"drawn"`
	Stage   Stage   `json:"stage"`
	// Confirmation is empty until the example has run through the pulumi CLI.
	Confirmation Confirmation `json:"confirmation,omitempty"`
	// NodeConfirmation is the same for the Node.js SDK.
	NodeConfirmation Confirmation `json:"nodejs_confirmation,omitempty"`
	// Note is the reason why minimization or confirmation failed.
	Note string `json:"note,omitempty"`
	// TimeoutCount counts the minimization attempts that timed out.
	TimeoutCount int `json:"tries,omitempty"`
}

// Stage is the minimization state of an example.
type Stage string

// The stages. Their spelling is part of format version 1.
const (
	Unminimized Stage = "not minimised"
	Reduced     Stage = "partly minimised"
	Minimal     Stage = "minimal"
	Flaky       Stage = "flaky"
)

// Confirmation is the result of running an example in another Pulumi mode.
type Confirmation string

// getConfirmation returns the field of g for mode, which is cli or nodejs.
func (g *Group) getConfirmation(mode string) *Confirmation {
	if mode == "nodejs" {
		return &g.NodeConfirmation
	}
	return &g.Confirmation
}

// The confirmations.
const (
	Confirmed Confirmation = "confirmed"
	Refuted   Confirmation = "not reproduced"
	// Unrunnable is for a case that the CLI does not support, or failed to run.
	Unrunnable Confirmation = "could not be run"
)

// add counts one case.
func (r *Record) add(hit Hit, o *outcome) {
	r.Counts.add(o.Verdict)
	r.Coverage.add(o)
	for id, known := range o.Known {
		known.Cases, known.First = 1, hit
		r.addKnown(id, known)
	}
	for _, example := range o.Examples {
		example.Text = o.Text
		r.addGroup(Group{Signature: example.Signature, Hits: 1, First: hit, Example: example, Origin: hit, Stage: Unminimized})
	}
}

func (r *Record) addKnown(id string, more KnownHits) {
	if existing := r.Known[id]; existing != nil {
		more.Cases, more.First = more.Cases+existing.Cases, getEarlierHit(existing.First, more.First)
	}
	r.Known[id] = &more
}

func (r *Record) addGroup(more Group) {
	i := slices.IndexFunc(r.Groups, func(g *Group) bool { return g.Signature == more.Signature })
	if i < 0 {
		r.Groups = append(r.Groups, &more)
		return
	}
	r.Groups[i].merge(more)
}

// merge adds another group's hits, and keeps the better example.
func (g *Group) merge(other Group) {
	hits, first := g.Hits+other.Hits, getEarlierHit(g.First, other.First)
	if compareExamples(&other, g) < 0 {
		*g = other
	}
	g.Hits, g.First = hits, first
}

func getEarlierHit(a, b Hit) Hit {
	if b.Seconds < a.Seconds {
		return b
	}
	return a
}
