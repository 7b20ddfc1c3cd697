package campaign

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/result"
)

// The test binary is its own worker. A scripted worker runs no case, and simulates the fault that its script names.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) < 3 || os.Args[1] != "worker":
		os.Exit(m.Run())
	case os.Args[2] == "planted":
		runPlantedWorker()
	default:
		runScriptedWorker(os.Args[2], os.Args[3])
	}
}

func runScriptedWorker(script, tempDir string) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var plan Plan
	if script == "start failure" || in.Decode(&plan) != nil || out.Encode(reply{}) != nil {
		fmt.Fprintln(os.Stderr, "invalid plan")
		os.Exit(2)
	}
	for t := (task{}); in.Decode(&t) == nil; t = (task{}) {
		r := reply{ID: t.ID, Outcome: &outcome{Verdict: result.Agree}}
		switch special := t.Kind == searchTask && t.ID == 7; {
		case script == "crash" && (special || t.Kind == runTask && strings.Contains(t.Text, "resource_type")):
			panic(fmt.Sprint("index out of range ", os.Getpid()))
		case script == "crash once" && special && os.Mkdir(filepath.Join(tempDir, "crashed"), 0o700) == nil:
			panic("nondeterministic")
		case script == "hang" && special, script == "slow to minimize" && t.Kind == minimizeTask:
			continue
		case script == "slow":
			time.Sleep(20 * time.Millisecond)
		case script == "full" && special:
			r.Outcome = &outcome{Verdict: result.Error, Examples: []Example{{Error: "write plan: no space left on device"}}}
		case script == "slow to minimize" && t.ID%2 == 0:
			r.Outcome = &outcome{Verdict: result.Diverge, Examples: []Example{{Signature: newSignature("null", "")}}, Text: fmt.Sprint(t.ID)}
		}
		if out.Encode(r) != nil {
			return
		}
	}
}

func newTestOptions(t *testing.T, script string, cases int) Options {
	self, err := os.Executable()
	require.NoError(t, err)
	return Options{
		Plan: Plan{Seed: 1, Shard: Shard{1, 1}}, Cases: cases, Budget: new(time.Duration(0)),
		Worker: []string{self, "worker", script, t.TempDir()}, Workers: 2, MaxInFlight: 4, HeartbeatTimeout: 5 * time.Minute,
		Publish: func(f *Directory) error { return f.WriteFiles(nil) }, Progress: func(Status) {},
	}
}

// runCampaign runs one invocation, and returns the record as read from disk.
func runCampaign(ctx context.Context, t *testing.T, dir string, options Options) (*Record, error) {
	t.Helper()
	directory, err := Open(dir, false)
	require.NoError(t, err)
	defer directory.Close()
	require.NoError(t, directory.Adopt(options.Plan))
	runErr := directory.Run(ctx, options)
	record, err := Read(dir)
	require.NoError(t, err)
	return record, runErr
}

func TestCrashIsAttributedToOneSavedCase(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	record, err := runCampaign(t.Context(), t, dir, newTestOptions(t, "crash", 30))
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 30, Agree: 29, Error: 1}, record.Counts)
	findings := record.Findings()
	require.Len(t, findings, 1)
	assert.Equal(t, "could not be run: the worker crashed: panic: index out of range …", findings[0].Title())
	assert.Equal(t, 7, findings[0].First.Case)
	assert.Contains(t, findings[0].Example.Error, "runScriptedWorker")
	saved, err := os.ReadFile(filepath.Join(dir, findings[0].File()))
	require.NoError(t, err)
	assert.Contains(t, string(saved), string(generate.Nth(generate.Options{}, 1, 7).Print()))
	assert.Empty(t, record.Runs[0].UnattributedCrashes)
}

func TestCrashingCaseIsMinimized(t *testing.T) {
	t.Parallel()
	const name = "  attribute \"name\" { type = string }\n"
	directory, options := &Directory{Dir: t.TempDir()}, newTestOptions(t, "crash", 0)
	require.NoError(t, directory.Adopt(options.Plan))
	example := (&workerCrash{reason: "the worker crashed: panic: index out of range 1"}).toExample()
	example.Text = "resource_type \"thing\" {\n" + name + "}\nrefresh {}\ndestroy {}\n"
	directory.Record.addGroup(Group{Signature: example.Signature, Example: example, Stage: Unminimized})
	options.Budget = nil
	require.NoError(t, directory.Run(t.Context(), options))
	found := directory.Record.Findings()[0]
	assert.Equal(t, Minimal, found.Stage)
	assert.Regexp(t, `^resource_type "thing" \{\}\n\n\w+ \{\}\n$`, found.Example.Text)
}

func TestHangIsAttributedToOneCase(t *testing.T) {
	t.Parallel()
	options := newTestOptions(t, "hang", 12)
	options.HeartbeatTimeout = 3 * time.Second
	record, err := runCampaign(t.Context(), t, t.TempDir(), options)
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 12, Agree: 11, Error: 1}, record.Counts)
	assert.Equal(t, "could not be run: the worker hung", record.Findings()[0].Title())
	assert.Equal(t, 7, record.Findings()[0].First.Case)
}

func TestNonreproducibleCrashIsRecordedAsUnattributed(t *testing.T) {
	t.Parallel()
	record, err := runCampaign(t.Context(), t, t.TempDir(), newTestOptions(t, "crash once", 12))
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 12, Agree: 12}, record.Counts)
	assert.Equal(t, map[string]int{"the worker crashed: panic: nondeterministic": 1}, record.Runs[0].UnattributedCrashes)
}

func TestWorkerStartFailureEndsRun(t *testing.T) {
	t.Parallel()
	record, err := runCampaign(t.Context(), t, t.TempDir(), newTestOptions(t, "start failure", 5))
	require.ErrorContains(t, err, "invalid plan")
	assert.Zero(t, record.Counts)
}

func TestCanceledRunResumesAndCountsEachCaseOnce(t *testing.T) {
	t.Parallel()
	dir, options := t.TempDir(), newTestOptions(t, "slow", 3001)
	options.Plan.Shard = Shard{2, 3}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options.Progress = func(s Status) {
		if s.Cases > 0 {
			stop()
		}
	}
	record, err := runCampaign(ctx, t, dir, options)
	require.ErrorIs(t, err, context.Canceled)
	assert.Positive(t, record.Counts.Cases)
	assert.NotEmpty(t, record.Runs[0].Unfinished)
	assert.True(t, record.Runs[0].IsUnfinished())
	assert.Equal(t, record.Counts.Cases, record.Runs[0].Cases())

	options.Worker[2] = "quick"
	for range 2 {
		record, err = runCampaign(t.Context(), t, dir, options)
		require.NoError(t, err)
		assert.Equal(t, Counts{Cases: 1000, Agree: 1000}, record.Counts)
		assert.Empty(t, record.Runs[0].Unfinished)
		assert.False(t, record.Runs[0].IsUnfinished())
	}
}

func TestFullDiskIsNotAFinding(t *testing.T) {
	t.Parallel()
	record, err := runCampaign(t.Context(), t, t.TempDir(), newTestOptions(t, "full", 12))
	require.ErrorContains(t, err, "is full")
	assert.Empty(t, record.Groups)
	assert.Positive(t, record.Counts.Agree)
	assert.Contains(t, record.Runs[0].Unfinished, 7)
}

func TestPublishErrorEndsRunAndKeepsRecord(t *testing.T) {
	t.Parallel()
	options := newTestOptions(t, "quick", 12)
	var published atomic.Int32
	options.Publish = func(*Directory) error {
		if published.Add(1) > 1 {
			return syscall.ENOSPC
		}
		return nil
	}
	record, err := runCampaign(t.Context(), t, t.TempDir(), options)
	assert.True(t, errors.Is(err, syscall.ENOSPC), err)
	assert.Equal(t, 12, record.Counts.Cases)
}

func TestTriageStopsAtBudgetAndKeepsSmallestHit(t *testing.T) {
	t.Parallel()
	options := newTestOptions(t, "slow to minimize", 30)
	options.Budget = new(time.Second)
	record, err := runCampaign(t.Context(), t, t.TempDir(), options)
	require.NoError(t, err)
	require.Len(t, record.Findings(), 1)
	found := record.Findings()[0]
	assert.Equal(t, 15, found.Hits)
	assert.Equal(t, Unminimized, found.Stage)
	assert.Equal(t, "0", found.Example.Text)
}

func TestRunEndsAfterDuration(t *testing.T) {
	t.Parallel()
	options := newTestOptions(t, "slow", 0)
	options.Duration = time.Second
	record, err := runCampaign(t.Context(), t, t.TempDir(), options)
	require.NoError(t, err)
	assert.Positive(t, record.Counts.Cases)
}

func TestFormat1DirectoryResumes(t *testing.T) {
	t.Parallel()
	const stored = "../report/testdata/format-1"
	dir, options := t.TempDir(), newTestOptions(t, "quick", 1210)
	require.NoError(t, os.CopyFS(dir, os.DirFS(stored)))
	options.Plan.Seed, options.Plan.Flags = 7, []string{"--bridge=v3.81.0"}
	options.Plan.GeneratorDigest = "current"
	options.Plan.Tools = []string{"bridge v3.81.0", "Terraform v1.11.4"}
	record, err := runCampaign(t.Context(), t, dir, options)
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 1210, Agree: 1010, Known: 190, Diverge: 9, Error: 1}, record.Counts)
	assert.Equal(t, 1200, record.Runs[0].UnidentifiedCases)
	require.Len(t, record.Findings(), 3)
	for _, finding := range record.Findings() {
		expected, err := os.ReadFile(filepath.Join(stored, finding.File()))
		require.NoError(t, err, "finding IDs are stable")
		actual, err := os.ReadFile(filepath.Join(dir, finding.File()))
		require.NoError(t, err)
		assert.Equal(t, string(expected), string(actual))
	}
}
