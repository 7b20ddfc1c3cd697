package mutation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/conformance"
	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
)

// DistillOptions configure [Distill].
type DistillOptions struct {
	// Corpus is the current corpus. Its distilled cases are candidates, and the others are kept.
	Corpus []conformance.Case
	// Seed and CaseCount select the generated candidates.
	Seed      uint64
	CaseCount int
	// MaxReductionCount limits the candidates that the minimizer tests for each selected case.
	MaxReductionCount int
	Progress          io.Writer
}

// distilledPrefix starts the topics that [WriteCorpus] owns.
const distilledPrefix = "distilled-"

type candidate struct {
	source  *schemas.Case
	reached []Outcome
}

// A coverageWorker runs only the Pulumi side, because coverage needs no Terraform trace.
type coverageWorker struct {
	*counters
	driver *bridges.Driver
}

type distiller struct {
	DistillOptions
	program *Program
	pool    workerPool[coverageWorker]
	covered map[Outcome]bool
}

// Distill returns small cases that together reach each outcome that a candidate reaches and no kept case does.
func Distill(ctx context.Context, options DistillOptions) (_ []conformance.Case, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d := &distiller{DistillOptions: options, covered: map[Outcome]bool{}}
	if err := d.start(ctx); err != nil {
		return nil, err
	}
	caseRunner, err := newRunner(ctx)
	if err != nil {
		return nil, err
	}
	unsupported, err := caseRunner.UnsupportedFeatures()
	if err != nil {
		return nil, err
	}
	var kept, sources []*schemas.Case
	for _, c := range d.Corpus {
		if strings.HasPrefix(c.Name, distilledPrefix) {
			sources = append(sources, c.Source)
		} else {
			kept = append(kept, c.Source)
		}
	}
	for n := range d.CaseCount {
		sources = append(sources, generate.Nth(generate.Options{Avoid: unsupported}, d.Seed, n))
	}
	fmt.Fprintf(d.Progress, "Recording the coverage of %d kept cases and %d candidates.\n", len(kept), len(sources))
	candidates, err := d.measureCases(ctx, slices.Concat(kept, sources))
	if err != nil {
		return nil, err
	}
	for _, c := range candidates[:len(kept)] {
		d.markCovered(c.reached)
	}
	var distilled []conformance.Case
	for candidates = candidates[len(kept):]; ; {
		index := selectCandidate(candidates, d.covered)
		if index < 0 {
			return distilled, nil
		}
		selected := candidates[index]
		candidates = slices.Delete(candidates, index, index+1)
		smallest, err := d.reduce(ctx, selected)
		if err != nil {
			return nil, err
		}
		added := listUncovered(smallest.reached, d.covered)
		if len(added) == 0 {
			continue
		}
		// A new divergence must be understood and catalogued before the suite takes it as its reference.
		if res := caseRunner.Run(ctx, smallest.source); res.Verdict == result.Diverge || res.Verdict == result.Error {
			fmt.Fprintf(d.Progress, "Omitted:\n%s%s", smallest.source.Print(), res)
			continue
		}
		d.markCovered(added)
		distilled = append(distilled, describeCase(d.program.Conditions, smallest.source, added, distilled))
		fmt.Fprintf(d.Progress, "Selected %s (new outcomes: %d).\n", distilled[len(distilled)-1].Name, len(added))
	}
}

func (d *distiller) start(ctx context.Context) (err error) {
	fmt.Fprintln(d.Progress, "Building the instrumented bridge.")
	if d.program, err = Build(ctx, serverPackage); err != nil {
		return err
	}
	d.pool, err = newWorkerPool(func() (w coverageWorker, _ error) {
		counters, program, err := d.program.newCounters(ctx)
		if err == nil {
			w.counters = counters
			w.driver, err = bridges.NewDriver(ctx, program, puludriver.Options{Timeout: callTimeout, KeepRPCs: true})
		}
		return w, err
	})
	return err
}

func (d *distiller) markCovered(outcomes []Outcome) {
	for _, outcome := range outcomes {
		d.covered[outcome] = true
	}
}

// measureCases returns the coverage of each source. A case that cannot be run has none.
func (d *distiller) measureCases(ctx context.Context, sources []*schemas.Case) ([]candidate, error) {
	candidates := make([]candidate, len(sources))
	return candidates, d.pool.forEach(ctx, len(sources), func(w coverageWorker, i int) error {
		subject, runErr := fixtures.FromCase(sources[i])
		if runErr == nil {
			_, runErr = w.driver.Run(ctx, puludriver.Job{Subject: subject})
		}
		reached, err := w.readReached()
		if candidates[i].source = sources[i]; runErr == nil {
			candidates[i].reached = reached
		}
		return err
	})
}

func listUncovered(reached []Outcome, covered map[Outcome]bool) []Outcome {
	return slices.DeleteFunc(slices.Clone(reached), func(outcome Outcome) bool { return covered[outcome] })
}

// selectCandidate returns the index of the first candidate that adds the most outcomes, or -1 if none adds any.
func selectCandidate(candidates []candidate, covered map[Outcome]bool) int {
	best, bestCount := -1, 0
	for i, c := range candidates {
		if count := len(listUncovered(c.reached, covered)); count > bestCount {
			best, bestCount = i, count
		}
	}
	return best
}

var errReductionLimit = errors.New("the reduction limit is reached")

// reduce returns a smaller case that reaches the uncovered outcomes of original.
func (d *distiller) reduce(ctx context.Context, original candidate) (candidate, error) {
	// A second run drops the outcomes that depend on map iteration order or on a cold cache.
	repeated, err := d.measureCases(ctx, []*schemas.Case{original.source})
	if err != nil {
		return candidate{}, err
	}
	reaches := func(c candidate, outcome Outcome) bool {
		_, found := slices.BinarySearch(c.reached, outcome)
		return found
	}
	required := slices.DeleteFunc(listUncovered(original.reached, d.covered), func(o Outcome) bool { return !reaches(repeated[0], o) })
	if len(required) == 0 {
		return candidate{}, nil
	}
	testedCount := 0
	smallest, err := minimize.Minimize(ctx, original.source, minimize.Options{Test: func(ctx context.Context, sources []*schemas.Case) ([]bool, error) {
		if testedCount >= d.MaxReductionCount {
			return nil, errReductionLimit
		}
		testedCount += len(sources)
		candidates, err := d.measureCases(ctx, sources)
		accepted := make([]bool, len(sources))
		for i, c := range candidates {
			accepted[i] = !slices.ContainsFunc(required, func(o Outcome) bool { return !reaches(c, o) })
		}
		return accepted, err
	}})
	if err != nil && !errors.Is(err, errReductionLimit) {
		return candidate{}, err
	}
	return candidate{smallest.Case, required}, nil
}

var wordBoundaryPattern = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// describeCase names a case after the function with the most of its outcomes, and lists the others in its description.
func describeCase(conditions Conditions, source *schemas.Case, outcomes []Outcome, existing []conformance.Case) conformance.Case {
	type function struct{ file, name string }
	counts := map[function]int{}
	for _, outcome := range outcomes {
		counts[function{conditions.get(outcome).File, conditions.get(outcome).Function}]++
	}
	functions := slices.SortedFunc(maps.Keys(counts), func(a, b function) int {
		if counts[a] != counts[b] {
			return counts[b] - counts[a]
		}
		return strings.Compare(a.file+a.name, b.file+b.name)
	})
	const maxListedCount = 4
	var labels []string
	for _, f := range functions[:min(len(functions), maxListedCount)] {
		labels = append(labels, fmt.Sprintf("%s (%s)", f.name, f.file))
	}
	if omittedCount := len(functions) - len(labels); omittedCount > 0 {
		labels = append(labels, fmt.Sprintf("and %d more", omittedCount))
	}
	source = source.Clone()
	source.Description = "Reaches conditions in " + strings.Join(labels, ", ") + "."
	topic := "tfbridge"
	if file := functions[0].file; strings.HasPrefix(file, "pkg/pf/") || strings.HasPrefix(file, "pkg/convert/") {
		topic = "framework"
	} else if strings.HasPrefix(file, "pkg/tfshim/sdk-v2/") {
		topic = "sdkv2"
	}
	base := path.Join(distilledPrefix+topic, strings.ToLower(wordBoundaryPattern.ReplaceAllString(functions[0].name, "$1-$2")))
	name := base
	for n := 2; slices.ContainsFunc(existing, func(c conformance.Case) bool { return c.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return conformance.Case{Name: name, Source: source}
}

// generatedHeader marks the files that [WriteCorpus] may replace.
const generatedHeader = "# Generated by make corpus. DO NOT EDIT.\n"

// WriteCorpus replaces the distilled cases in a corpus directory. Files without the header are never changed.
func WriteCorpus(dir string, cases []conformance.Case) error {
	existing, err := filepath.Glob(filepath.Join(dir, distilledPrefix+"*", "*.hcl"))
	if err != nil {
		return err
	}
	for _, file := range existing {
		if content, err := os.ReadFile(file); err != nil || !strings.HasPrefix(string(content), generatedHeader) {
			return errors.Join(fmt.Errorf("%s was not generated: move it to another topic", file), err)
		}
	}
	for _, file := range existing {
		err = errors.Join(err, os.Remove(file))
	}
	for _, c := range cases {
		err = errors.Join(err, writeFile(filepath.Join(dir, c.Name+".hcl"), append([]byte(generatedHeader), c.Source.Print()...)))
	}
	return err
}
