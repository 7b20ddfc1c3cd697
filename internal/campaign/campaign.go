package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/internal/runner"
)

// Options configure one invocation of a campaign.
type Options struct {
	Plan Plan
	// Cases is the exclusive upper bound of the case indexes, and Duration the approximate time limit of the invocation.
	// Exactly one is set.
	Cases    int
	Duration time.Duration
	// Budget limits the time for triage, which is minimization and confirmation. Nil selects a default.
	Budget *time.Duration
	// ConfirmModes are the Pulumi modes, among cli and nodejs, in which each finding is rerun.
	ConfirmModes []string

	// Worker is the command line of a process that calls [RunWorker], and Workers the process count.
	Worker  []string
	Workers int
	// MaxInFlight limits the concurrent cases of one worker.
	MaxInFlight int
	// HeartbeatTimeout is how long a worker may send no reply before it is killed as hung.
	HeartbeatTimeout time.Duration

	// Publish writes the directory's reports. Progress is called every second.
	Publish  func(*Directory) error
	Progress func(Status)
}

// Status is the progress of an invocation.
type Status struct {
	Counts
	// Total is the number of cases at which the search ends, or 0.
	Total int
	// Rate is in cases per second of search time.
	Rate     float64
	Findings int
	// TriageStatus describes the current triage phase, and is empty during the search.
	TriageStatus string
}

// Configure sets the options that follow from the runner and its options.
func (o *Options) Configure(caseRunner *runner.Runner, options runner.Options) (err error) {
	o.ConfirmModes = runner.ListInstalledPulumiModes()
	o.MaxInFlight, o.HeartbeatTimeout = 3*max(options.Batch, 8), 2*options.Timeout+time.Minute
	o.Plan.RequireUpgrade = options.FromBridge != ""
	if o.Plan.Avoid, err = caseRunner.UnsupportedFeatures(); err == nil {
		o.Plan.Tools, err = caseRunner.ListToolVersions()
		o.Plan.BridgeBuildID = caseRunner.GetCheckoutBuildID()
	}
	return err
}

type campaign struct {
	Options
	directory *Directory
	run       *Run
	startTime time.Time

	// mu guards the record and the fields below.
	mu sync.Mutex
	// lastTick is when elapsed time was last added to the record.
	lastTick    time.Time
	triagePhase string
	// retryQueue holds the cases that an earlier round left unfinished.
	retryQueue []int
	// These cover only this invocation.
	searchTime, triageTime time.Duration
	completedCount         int
}

// Run alternates between search and triage. Call [Directory.Adopt] first. Completed work is saved even if Run fails.
func (d *Directory) Run(ctx context.Context, options Options) error {
	c := &campaign{Options: options, directory: d, run: d.Record.Runs[0], startTime: time.Now(), lastTick: time.Now()}
	c.run.State = running
	if c.run.UnattributedCrashes == nil {
		c.run.UnattributedCrashes = map[string]int{}
	}
	if err := c.checkpoint(true); err != nil {
		return err
	}
	done := make(chan struct{})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.saveUntilDone(done) })
	group.Go(func() error {
		defer close(done)
		return c.runRounds(ctx)
	})
	err := group.Wait()
	if err == nil {
		c.run.State = finished
	}
	return cmp.Or(c.checkpoint(true), err)
}

// roundDuration limits the lifetime of a search worker, and with it the memory that a provider or the bridge leaks.
const roundDuration = 4 * time.Minute

// gracePeriod is the time after Duration in which tasks in flight may complete.
const gracePeriod = 15 * time.Second

func (c *campaign) runRounds(ctx context.Context) error {
	if c.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Duration+gracePeriod)
		defer cancel()
	}
	for more := true; more; {
		err := c.search(ctx)
		if err == nil {
			err = c.triage(ctx)
		}
		if errors.Is(err, context.DeadlineExceeded) && c.getStatus().Cases == 0 {
			return fmt.Errorf("no case completed within the duration of %s", c.Duration)
		} else if errors.Is(err, context.DeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
		c.update(func() {
			more = c.countRemainingCases() > 0 && (c.Duration == 0 || c.getRemainingTime() > c.getTriageReserve()+minSearchDuration)
		})
	}
	return nil
}

// runOnAllWorkers calls work concurrently once per worker, and cancels the others when one fails.
func (c *campaign) runOnAllWorkers(ctx context.Context, work func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for range c.Workers {
		group.Go(func() error { return work(ctx) })
	}
	return group.Wait()
}

// update adds the elapsed time to the timers, and calls change with mu held.
func (c *campaign) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	elapsed := time.Since(c.lastTick)
	c.lastTick, c.run.Seconds = c.lastTick.Add(elapsed), c.run.Seconds+elapsed.Seconds()
	if c.triagePhase != "" {
		c.triageTime += elapsed
	} else {
		c.searchTime, c.run.SearchSeconds = c.searchTime+elapsed, c.run.SearchSeconds+elapsed.Seconds()
	}
	change()
}

func (c *campaign) getRemainingTime() time.Duration { return c.Duration - time.Since(c.startTime) }

// The intervals, in seconds, at which the record and the reports are written.
const saveInterval, publishInterval = 2, 10

func (c *campaign) saveUntilDone(done <-chan struct{}) error {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for tick := 1; ; tick++ {
		select {
		case <-done:
			return nil
		case <-ticker.C:
		}
		if tick%saveInterval == 0 {
			if err := c.checkpoint(tick%publishInterval == 0); err != nil {
				return err
			}
		}
		c.Progress(c.getStatus())
	}
}

func (c *campaign) getStatus() (s Status) {
	c.update(func() {
		record := c.directory.Record
		s = Status{Counts: record.Counts, Total: c.Plan.Shard.countCasesBelow(c.Cases), Rate: c.getRate(), Findings: len(record.Findings())}
		if s.TriageStatus = c.triagePhase; c.triagePhase == minimizing {
			s.TriageStatus = fmt.Sprintf("%d left to minimize", len(c.listPendingGroups()))
		}
	})
	return s
}

func (c *campaign) getRate() float64 {
	return float64(c.completedCount) / max(c.searchTime.Seconds(), 1)
}

func (c *campaign) checkpoint(publish bool) (err error) {
	c.update(func() {
		if err = c.directory.Save(); err == nil && publish {
			err = c.Publish(c.directory)
		}
	})
	return err
}
