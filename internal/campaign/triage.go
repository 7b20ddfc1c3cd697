package campaign

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

const (
	// estimatedTriageTime is the assumed time for one worker to minimize and confirm one group.
	estimatedTriageTime = 15 * time.Second
	// Concurrent minimizations share a worker's Terraform runs.
	maxConcurrentMinimizations = 3
	minimizeTimeout            = 3 * time.Minute
	maxTimeoutCount            = 3
	// minTriageBudget is the lower bound of the default budget when Cases is set.
	minTriageBudget = 3 * time.Minute
)

const minimizing, confirming = "minimizing", "confirming"

// getRemainingBudget returns the triage time that remains in this invocation.
func (c *campaign) getRemainingBudget() time.Duration {
	switch {
	case c.Budget != nil:
		return *c.Budget - c.triageTime
	case c.Duration > 0:
		return c.Duration/3 + gracePeriod - c.triageTime
	default:
		return max(minTriageBudget, c.searchTime) - c.triageTime
	}
}

// getTriageReserve returns the time at the end of an invocation that the search leaves for triage.
func (c *campaign) getTriageReserve() time.Duration {
	needed := time.Duration(len(c.listPendingGroups())) * estimatedTriageTime / time.Duration(c.Workers)
	return max(0, min(needed, c.getRemainingBudget(), c.Duration/3))
}

// listPendingGroups returns the indexes of the groups that are not minimized yet.
func (c *campaign) listPendingGroups() []int {
	var pending []int
	minimalKeys := c.listMinimalKeys()
	for i, g := range c.directory.Record.Groups {
		if (g.Stage == Unminimized || g.Stage == Reduced) && g.TimeoutCount < maxTimeoutCount && !slices.Contains(minimalKeys, getClusterKey(g.Example.Signature)) {
			pending = append(pending, i)
		}
	}
	return pending
}

// listMinimalKeys returns the cluster keys of the findings that have a minimal case.
func (c *campaign) listMinimalKeys() []string {
	var keys []string
	for _, g := range c.directory.Record.Groups {
		if g.Stage == Minimal {
			keys = append(keys, g.Example.listKeys()...)
		}
	}
	return keys
}

// triage minimizes and confirms findings within the budget.
func (c *campaign) triage(ctx context.Context) error {
	var budget time.Duration
	c.update(func() { c.triagePhase, budget = minimizing, c.getRemainingBudget() })
	defer c.update(func() { c.triagePhase = "" })
	if deadline, ok := ctx.Deadline(); ok {
		budget = min(budget, time.Until(deadline))
	}
	startTime, first := time.Now(), budget
	if len(c.ConfirmModes) > 0 {
		first -= budget / 4
	}
	err := runWithTimeout(ctx, first, c.minimizeAll)
	for _, mode := range c.ConfirmModes {
		if err != nil {
			break
		}
		c.update(func() { c.triagePhase = confirming })
		err = runWithTimeout(ctx, budget-time.Since(startTime), func(ctx context.Context) error { return c.confirmAll(ctx, mode) })
	}
	return err
}

// runWithTimeout calls work with a timeout, and does not treat its expiry as an error.
func runWithTimeout(parent context.Context, limit time.Duration, work func(context.Context) error) error {
	if limit <= 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	if err := work(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// rankSeverity orders by severity, and then puts the aspects that users notice first.
func rankSeverity(g *Group) int {
	return 2*g.Example.Severity.Rank() + boolToInt(result.Harmful(g.Signature.Aspect))
}

// sortPendingGroups returns the groups to minimize, severe ones first. The first group of each symptom precedes any
// second one, since those are often duplicates.
func (c *campaign) sortPendingGroups() []int {
	groups, pending := c.directory.Record.Groups, c.listPendingGroups()
	slices.SortStableFunc(pending, func(a, b int) int { return groups[b].Hits - groups[a].Hits })
	symptomRank, before := map[int]int{}, map[string]int{}
	getSymptomKey := func(g *Group) string {
		return string(g.Signature.SDK) + string(g.Signature.Aspect) + g.Signature.Terraform + g.Signature.Pulumi + g.Signature.NotRun
	}
	for _, g := range groups {
		before[getSymptomKey(g)] += boolToInt(g.Stage == Minimal)
	}
	for _, i := range pending {
		symptomRank[i] = before[getSymptomKey(groups[i])]
		before[getSymptomKey(groups[i])]++
	}
	slices.SortStableFunc(pending, func(a, b int) int {
		return cmp.Or(groups[a].TimeoutCount-groups[b].TimeoutCount, rankSeverity(groups[b])-rankSeverity(groups[a]), symptomRank[a]-symptomRank[b])
	})
	return pending
}

func (c *campaign) minimizeAll(ctx context.Context) error {
	var fatal []task
	dispatched, pendingCount := map[int]bool{}, 0
	c.update(func() { pendingCount = len(c.listPendingGroups()) })
	// A minimal case can make other groups redundant, so each task is selected only when a worker is free.
	next := func() (task, bool) {
		for _, i := range c.sortPendingGroups() {
			if dispatched[i] {
				continue
			}
			t := c.newGroupTask(minimizeTask, i)
			if dispatched[i], t.MinimalKeys = true, c.listMinimalKeys(); !c.directory.Record.Groups[i].Example.Fatal {
				return t, true
			}
			fatal = append(fatal, t)
		}
		return task{}, false
	}
	err := c.distributeTasks(ctx, next, min(maxConcurrentMinimizations, pendingCount/c.Workers), c.applyMinimizeReply, func(t task, crash *workerCrash) error {
		return c.applyMinimizeReply(reply{ID: t.ID, Stage: Reduced, Note: "during minimization, " + crash.reason})
	})
	for _, t := range fatal {
		if err == nil {
			err = c.minimizeFatal(ctx, t)
		}
	}
	return err
}

func (c *campaign) newGroupTask(kind taskKind, group int) task {
	e := c.directory.Record.Groups[group].Example
	return task{Kind: kind, ID: group, Text: e.Text, Symptom: e.Signature.Symptom, Timeout: minimizeTimeout}
}

// distributeTasks runs the tasks from take on all workers.
func (c *campaign) distributeTasks(ctx context.Context, take func() (task, bool), maxInFlight int, onReply func(reply) error, onCrash func(task, *workerCrash) error) error {
	next := func() (t task, more bool) {
		c.update(func() { t, more = take() })
		return t, more
	}
	return c.runOnAllWorkers(ctx, func(ctx context.Context) error {
		return c.superviseWorker(ctx, taskSource{next: next, maxInFlight: max(maxInFlight, 1), onReply: onReply, onCrash: onCrash})
	})
}

// applyMinimizeReply records the progress or result of a minimization.
func (c *campaign) applyMinimizeReply(r reply) error {
	c.update(func() {
		g := c.directory.Record.Groups[r.ID]
		changed := r.Example != nil && r.Example.Text != g.Example.Text
		if changed {
			g.Confirmation, g.NodeConfirmation = "", ""
		}
		if r.Example != nil {
			g.Example = *r.Example
		}
		if changed || r.Stage != Reduced {
			g.Stage = r.Stage
		}
		g.Note, g.TimeoutCount = r.Note, g.TimeoutCount+boolToInt(r.Stage == Reduced && !r.Interim)
	})
	return nil
}

// minimizeFatal minimizes a case that crashes its worker, with one worker process per candidate.
func (c *campaign) minimizeFatal(ctx context.Context, t task) error {
	original, err := schemas.Parse("finding.hcl", []byte(t.Text))
	if err != nil {
		return c.applyMinimizeReply(reply{ID: t.ID, Stage: Flaky, Note: err.Error()})
	}
	var example Example
	c.update(func() { example = c.directory.Record.Groups[t.ID].Example })
	if example.Signature.NotRun == errHung.Error() && c.HeartbeatTimeout >= t.Timeout {
		return c.applyMinimizeReply(reply{ID: t.ID, Stage: Reduced, Note: "not minimized, because each hanging candidate waits for the timeout: use a shorter --timeout"})
	}
	var found minimize.Result
	err = runWithTimeout(ctx, t.Timeout, func(ctx context.Context) (err error) {
		found, err = minimize.Minimize(ctx, original, minimize.Options{Test: func(ctx context.Context, candidates []*schemas.Case) ([]bool, error) {
			return c.testForCrash(ctx, candidates, example)
		}})
		return err
	})
	if err != nil {
		return err
	}
	example.Text = string(found.Case.Print())
	r := reply{ID: t.ID, Stage: Reduced, Example: &example}
	if found.Minimal {
		r.Stage = Minimal
	}
	return c.applyMinimizeReply(r)
}

func (c *campaign) testForCrash(ctx context.Context, candidates []*schemas.Case, expected Example) ([]bool, error) {
	crashes := make([]bool, len(candidates))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Workers)
	for i, candidate := range candidates {
		group.Go(func() error {
			tasks := []task{{Kind: runTask, Text: string(candidate.Print())}}
			err := c.runProcess(ctx, taskSource{next: iterateTasks(tasks), onReply: func(reply) error { return nil }})
			if crash, crashed := errors.AsType[*workerCrash](err); crashed {
				crashes[i], err = crash.toExample().Signature == expected.Signature, nil
			}
			return err
		})
	}
	return crashes, group.Wait()
}

// confirmAll runs one example of each finding in a Pulumi mode.
func (c *campaign) confirmAll(ctx context.Context, mode string) error {
	var tasks []task
	c.update(func() {
		findings := c.directory.Record.Findings()
		slices.SortStableFunc(findings, func(a, b Finding) int { return compareExamples(a.best, b.best) })
		for _, f := range findings {
			if *f.getConfirmation(mode) == "" && f.Stage != Flaky && !f.NotRun() {
				t := c.newGroupTask(confirmTask, slices.Index(c.directory.Record.Groups, f.best))
				t.Mode = mode
				tasks = append(tasks, t)
			}
		}
	})
	onReply := func(r reply) error {
		c.update(func() {
			g := c.directory.Record.Groups[r.ID]
			*g.getConfirmation(mode), g.Note = r.Confirmation, strings.Trim(g.Note+"; "+r.Note, "; ")
		})
		return nil
	}
	return c.distributeTasks(ctx, iterateTasks(tasks), 1, onReply, func(t task, crash *workerCrash) error {
		return onReply(reply{ID: t.ID, Confirmation: Unrunnable, Note: crash.reason})
	})
}
