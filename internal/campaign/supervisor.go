package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A taskSource supplies the tasks of one worker process and receives their results.
type taskSource struct {
	// next returns the next task, or false if there is none.
	next func() (task, bool)
	// The worker starts with maxInFlight-rampUpCount concurrent tasks. Each completed task reduces rampUpCount by two.
	maxInFlight, rampUpCount int
	// onReply receives each reply, and onCrash each task that crashes a worker in isolation.
	onReply func(reply) error
	onCrash func(task, *workerCrash) error
}

// A workerCrash is the exit of a worker with tasks in flight.
type workerCrash struct {
	reason, stderrTail string
	suspects           []task
}

func (crash *workerCrash) Error() string {
	return strings.TrimSpace(crash.reason + "\n" + crash.stderrTail)
}

func iterateTasks(tasks []task) func() (task, bool) {
	return func() (t task, more bool) {
		if more = len(tasks) > 0; more {
			t, tasks = tasks[0], tasks[1:]
		}
		return t, more
	}
}

// superviseWorker runs tasks until next returns false, and restarts the worker process after each crash.
func (c *campaign) superviseWorker(ctx context.Context, source taskSource) error {
	for {
		err := c.runProcess(ctx, source)
		crash, crashed := errors.AsType[*workerCrash](err)
		if !crashed {
			return err
		}
		attributed, err := c.bisectCrash(ctx, source, crash, false)
		if err != nil {
			return err
		}
		if !attributed {
			c.update(func() { c.run.UnattributedCrashes[crash.reason]++ })
		}
	}
}

// bisectCrash reruns the suspects of a crash by halves, until each crashing task has crashed in isolation. A completed
// task can cause a later crash, but only a task in flight can cause a hang.
func (c *campaign) bisectCrash(ctx context.Context, source taskSource, crash *workerCrash, isolated bool) (attributed bool, _ error) {
	if isolated || len(crash.suspects) == 1 && crash.reason == errHung.Error() {
		return true, source.onCrash(crash.suspects[0], crash)
	}
	for half := range slices.Chunk(crash.suspects, (len(crash.suspects)+1)/2) {
		source.next = iterateTasks(half)
		err := c.runProcess(ctx, source)
		if nested, crashed := errors.AsType[*workerCrash](err); crashed {
			var found bool
			found, err = c.bisectCrash(ctx, source, nested, len(half) == 1)
			attributed = attributed || found
		}
		if err != nil {
			return attributed, err
		}
	}
	return attributed, nil
}

var errHung = errors.New("the worker hung")

// runProcess starts one worker, if there is a task, and sends it tasks. It returns a *workerCrash if the worker exits
// early.
func (c *campaign) runProcess(parent context.Context, source taskSource) error {
	first, more := source.next()
	if !more {
		return nil
	}
	ctx, kill := context.WithCancelCause(parent)
	defer kill(nil)
	watchdog := time.AfterFunc(c.HeartbeatTimeout, func() { kill(errHung) })
	defer watchdog.Stop()
	p, err := c.startProcess(ctx)
	if err != nil {
		return cmp.Or(context.Cause(parent), err)
	}
	inFlight := map[int]task{first.ID: first}
	p.send(first)
	for err == nil {
		for more && len(inFlight) < source.maxInFlight-source.rampUpCount {
			var t task
			if t, more = source.next(); more {
				inFlight[t.ID] = t
				p.send(t)
			}
		}
		var r reply
		if len(inFlight) == 0 || p.replies.Decode(&r) != nil {
			break
		}
		if watchdog.Reset(c.HeartbeatTimeout); r.Heartbeat {
			continue
		} else if !r.Interim {
			delete(inFlight, r.ID)
			source.rampUpCount = max(0, source.rampUpCount-2)
		}
		if err = cmp.Or(checkDiskFull(r.listErrorTexts()...), context.Cause(parent)); err == nil {
			err = source.onReply(r)
		}
	}
	if err != nil {
		kill(err)
	}
	exit := p.wait()
	if err = cmp.Or(err, context.Cause(parent), checkDiskFull(p.stderr.String())); err != nil || len(inFlight) == 0 {
		return err
	}
	crash := &workerCrash{reason: fmt.Sprintf("the worker crashed: %v", exit), stderrTail: p.stderr.String(), suspects: slices.Collect(maps.Values(inFlight))}
	if line := p.stderr.CrashLine(); line != "" {
		crash.reason = "the worker crashed: " + line
	} else if errors.Is(context.Cause(ctx), errHung) {
		crash.reason = errHung.Error()
	}
	slices.SortFunc(crash.suspects, func(a, b task) int { return a.ID - b.ID })
	return crash
}

var diskFullPattern = regexp.MustCompile(`(?im)^.*(no space left on device|disk quota exceeded).*$`)

// checkDiskFull returns an error if texts report a full disk, which is not a finding.
func checkDiskFull(texts ...string) error {
	for _, text := range texts {
		if line := diskFullPattern.FindString(text); line != "" {
			return fmt.Errorf("the disk of %s is full: %s", os.TempDir(), strings.TrimSpace(line))
		}
	}
	return nil
}

// listErrorTexts returns the fields of a reply that can contain a tool's error.
func (r reply) listErrorTexts() []string {
	texts := []string{r.Note}
	if r.Outcome != nil {
		for _, e := range r.Outcome.Examples {
			texts = append(texts, e.Error)
			for _, step := range e.Steps {
				texts = append(texts, step.Terraform, step.Pulumi)
			}
		}
	}
	return texts
}
