package campaign

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// A worker receives a Plan and then tasks, and sends replies, each as a line of JSON. Its first reply is empty, and
// signals readiness.

type taskKind string

const (
	searchTask   taskKind = "search"
	runTask      taskKind = "run"
	minimizeTask taskKind = "minimize"
	confirmTask  taskKind = "confirm"
)

type task struct {
	// Mode is the Pulumi mode of a confirmation task.
	Mode string
	Kind taskKind
	// ID is the case index for a search task, and the group index otherwise.
	ID int
	// Text is the case for the other kinds, and Symptom the finding to reproduce.
	Text    string
	Symptom result.Symptom
	// Minimization stops after Timeout, or when the case has one of MinimalKeys.
	Timeout     time.Duration
	MinimalKeys []string
}

type reply struct {
	// Heartbeat is set on a reply without other content.
	Heartbeat bool
	ID        int
	// Interim is set on a progress report of a task that continues.
	Interim bool
	Outcome *outcome
	// The remaining fields are for minimization and confirmation tasks.
	Example      *Example
	Stage        Stage
	Confirmation Confirmation
	Note         string
}

// An outcome is what a campaign keeps of one case.
type outcome struct {
	Verdict    result.Verdict
	Features   []generate.Feature
	Operations map[Operation]Cell
	Known      map[string]KnownHits
	// Examples has one element for each new cause, and Text is their case.
	Examples []Example
	Text     string
}

// Generator returns the options that generate the plan's cases.
func (p Plan) Generator() (generate.Options, error) {
	options := generate.Options{Avoid: p.Avoid, TypeName: p.Type, RequireUpgrade: p.RequireUpgrade}
	if p.Schema != "" {
		file, err := schemas.ReadProviderJSON(p.Schema)
		if err == nil {
			options.Schema, err = file.SelectProvider(p.SchemaProvider)
		}
		if err != nil {
			return options, err
		}
	}
	err := options.Validate()
	if errors.Is(err, schemas.ErrAmbiguousProvider) {
		err = fmt.Errorf("%w; select one with --schema-provider", err)
	}
	return options, err
}

type worker struct {
	plan      Plan
	generator generate.Options
	runner    *runner.Runner
	// modeRunners has a lazily created Runner for each mode that confirms findings.
	modeRunners map[string]func() (*runner.Runner, error)
	send        func(reply)
	// generateMutex is held by the one case that waits for the fields semaphore.
	generateMutex sync.Mutex
	fields        *semaphore.Weighted
}

// maxFieldsInFlight bounds a worker's memory, since one type of a real provider can have 20,000 fields.
const maxFieldsInFlight = 25_000

func (w *worker) generateCase(n int) (_ *schemas.Case, release func()) {
	w.generateMutex.Lock()
	defer w.generateMutex.Unlock()
	c := generate.Nth(w.generator, w.plan.Seed, n)
	weight := int64(min(minimize.CountFields(c), maxFieldsInFlight))
	_ = w.fields.Acquire(context.Background(), weight) // It fails only on cancellation.
	return c, func() { w.fields.Release(weight) }
}

// limitMemory keeps the soft memory limit at 600 MiB, or at twice the live heap if that is larger, so that a large case
// does not thrash the garbage collector.
func limitMemory() {
	const minLimit = 600 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for {
		metrics.Read(live)
		debug.SetMemoryLimit(int64(max(minLimit, 2*live[0].Value.Uint64())))
		time.Sleep(time.Second)
	}
}

// newHeartbeatFunc returns a function that sends at most one heartbeat per second.
func (w *worker) newHeartbeatFunc() func() {
	var lastSecond atomic.Int64
	return func() {
		if now := time.Now().Unix(); lastSecond.Swap(now) != now {
			w.send(reply{Heartbeat: true})
		}
	}
}

// RunWorker serves tasks from standard input until EOF, and writes replies to standard output.
func RunWorker(ctx context.Context, options runner.Options) error {
	go limitMemory()
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // A provider's output must not be parsed as a reply.
	var sendMutex sync.Mutex
	w := &worker{fields: semaphore.NewWeighted(maxFieldsInFlight), send: func(r reply) {
		sendMutex.Lock()
		defer sendMutex.Unlock()
		if ctx.Err() == nil {
			_ = out.Encode(r) // If the supervisor has exited, the next read returns EOF.
		}
	}}
	if err := w.prepare(ctx, in, options); err != nil {
		return err
	}
	// Exit on cancellation, so that the cases in flight are retried and not counted as errors.
	context.AfterFunc(ctx, func() { os.Exit(1) })
	w.send(reply{})
	hookedCtx := guard.WithCallHook(ctx, w.newHeartbeatFunc())
	for {
		var t task
		if err := in.Decode(&t); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		go func() { w.send(w.executeTask(hookedCtx, t)) }()
	}
}

func (w *worker) prepare(ctx context.Context, in *json.Decoder, options runner.Options) (err error) {
	if err = in.Decode(&w.plan); err != nil {
		return err
	}
	if w.generator, err = w.plan.Generator(); err != nil {
		return err
	}
	if w.runner, err = runner.New(ctx, options); err != nil {
		return err
	}
	w.modeRunners = map[string]func() (*runner.Runner, error){}
	for _, mode := range []string{"cli", "nodejs"} {
		w.modeRunners[mode] = sync.OnceValues(func() (*runner.Runner, error) {
			inMode := options
			if err := inMode.SetPulumiMode(mode); err != nil {
				return nil, err
			}
			return runner.New(ctx, inMode)
		})
	}
	return nil
}

func (w *worker) executeTask(ctx context.Context, t task) reply {
	if t.Kind == searchTask {
		c, release := w.generateCase(t.ID)
		defer release()
		return reply{ID: t.ID, Outcome: w.runCase(ctx, c)}
	}
	c, err := schemas.Parse("finding.hcl", []byte(t.Text))
	switch {
	case err != nil:
		return reply{ID: t.ID, Stage: Flaky, Confirmation: Unrunnable, Note: "parse the printed case: " + err.Error()}
	case t.Kind == minimizeTask:
		return w.minimize(ctx, t, c)
	case t.Kind == confirmTask:
		return w.confirm(ctx, t, c)
	default:
		return reply{ID: t.ID, Outcome: w.runCase(ctx, c)}
	}
}

func (w *worker) runCase(ctx context.Context, c *schemas.Case) *outcome {
	res := w.runner.Run(ctx, c)
	o := &outcome{Verdict: res.Verdict, Known: map[string]KnownHits{}}
	var newCauses []result.Cause
	for _, cause := range res.Causes() {
		// A case whose findings are all known diverges only under --strict or --fail-on.
		if cause.Finding.Known == "" || res.Verdict == result.Diverge && len(newCauses) == 0 {
			newCauses, o.Examples = append(newCauses, cause), append(o.Examples, NewExample(res, cause))
		}
		if entry := w.runner.Catalogue().Entry(cause.Finding.Known); entry != nil {
			o.Known[entry.Known.ID] = KnownHits{Description: entry.Description, Link: entry.Known.Link}
		}
	}
	if len(newCauses) > 0 {
		o.Text = string(c.Print())
	}
	if res.Verdict != result.Error {
		o.Features, o.Operations = generate.Features(c), countOperations(res, newCauses)
	}
	return o
}

func (w *worker) minimize(ctx context.Context, t task, c *schemas.Case) reply {
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	buildReply := func(found reduce.Minimized) reply {
		r := reply{ID: t.ID, Stage: Reduced}
		if found.Case != nil {
			example := NewExample(found.Result, found.Cause)
			example.Text, r.Example = string(found.Case.Print()), &example
		}
		return r
	}
	found, err := reduce.Minimize(ctx, w.runner, c, reduce.Options{Keep: &t.Symptom, Progress: func(partial reduce.Minimized) {
		r := buildReply(partial)
		if r.Interim = true; slices.Contains(t.MinimalKeys, getClusterKey(partial.Cause.Signature)) {
			cancel()
		}
		w.send(r)
	}})
	r := buildReply(found)
	switch {
	case err == nil:
		r.Stage, r.Example.Needs = Minimal, generate.Features(found.Case)
	case errors.Is(err, result.ErrNoFinding):
		r.Stage, r.Example, r.Note = Flaky, nil, "the finding did not reproduce in a rerun"
	case ctx.Err() == nil:
		r.Stage, r.Note = Flaky, err.Error()
	}
	return r
}

func (w *worker) confirm(ctx context.Context, t task, c *schemas.Case) reply {
	caseRunner, err := w.modeRunners[t.Mode]()
	if err != nil {
		return reply{ID: t.ID, Confirmation: Unrunnable, Note: err.Error()}
	}
	res := caseRunner.Run(ctx, c)
	if res.Verdict == result.Error {
		return reply{ID: t.ID, Confirmation: Unrunnable, Note: res.Error}
	}
	if _, reproduced := res.Cause(t.Symptom); reproduced {
		return reply{ID: t.ID, Confirmation: Confirmed}
	}
	r := reply{ID: t.ID, Confirmation: Refuted, Note: "with --pulumi " + t.Mode + " the two sides agree"}
	if causes := res.Causes(); len(causes) > 0 {
		r.Note = fmt.Sprintf("with --pulumi %s the finding is %s", t.Mode, causes[0].Signature)
	}
	return r
}
