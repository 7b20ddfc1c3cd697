package mutation

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// An observation is what one run of a case's Pulumi side produced.
type observation struct {
	// record is what the conformance suite compares.
	record baseline.Record
	output rawOutput
}

// rawOutput counts the digests of every reply, provider call and diagnostic, without normalization. It is independent
// of the suite, so it shows the changes that the suite misses.
type rawOutput map[outputItem]int

type outputItem struct {
	// label names the source, such as "Check reply".
	label  string
	digest [sha256.Size]byte
}

func (o rawOutput) add(label string, parts ...any) {
	o[outputItem{label, sha256.Sum256(fmt.Append(nil, parts...))}]++
}

// An observer runs one case at a time on one bridge process.
type observer struct {
	runner *runner.Runner
	mu     sync.Mutex
	output rawOutput
}

func newObserver(ctx context.Context, base *runner.Runner, program bridges.Program) (_ *observer, err error) {
	o := &observer{}
	o.runner, err = base.WithBridgeProgram(ctx, program, callTimeout, func(method string, _, reply proto.Message, send func() error) error {
		err := send()
		encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(reply) // It was just unmarshaled.
		o.mu.Lock()
		defer o.mu.Unlock()
		o.output.add(method+" reply", string(encoded), err)
		return err
	})
	return o, err
}

// observe reruns the Pulumi side of linked, and compares it with the same Terraform trace.
func (o *observer) observe(ctx context.Context, linked result.Result) (observation, error) {
	o.mu.Lock()
	o.output = rawOutput{}
	o.mu.Unlock()
	res, err := o.runner.RunPulumiAgainst(ctx, linked)
	if err != nil {
		return observation{}, err
	}
	o.mu.Lock()
	output := maps.Clone(o.output)
	o.mu.Unlock()
	for _, step := range res.Pulumi {
		for _, call := range step.Calls {
			for part, value := range call.Inputs {
				output.add(string(call.Callback)+" callback", call.Address, part, value.String())
			}
		}
		for _, diagnostic := range step.DisplayedDiagnostics {
			output.add("diagnostic", diagnostic.Warning, diagnostic.Text)
		}
	}
	return observation{baseline.NewRecord(res, baseline.AllSections), output}, nil
}

// A reference is what all runs of a case on the unmutated bridge have in common.
type reference struct {
	record       baseline.Record
	stableOutput rawOutput
	// isStable is set if stableOutput is the whole output of every run.
	isStable bool
}

func newReference(runs []observation) reference {
	ref := reference{stableOutput: maps.Clone(runs[0].output), isStable: true}
	var records []baseline.Record
	for _, run := range runs {
		records, ref.isStable = append(records, run.record), ref.isStable && maps.Equal(run.output, runs[0].output)
		maps.DeleteFunc(ref.stableOutput, func(item outputItem, count int) bool { return run.output[item] != count })
	}
	ref.record = baseline.MergeRuns(records)
	return ref
}

// listChangedOutputs returns the sorted labels of the deterministic outputs that differ from the reference.
func (ref reference) listChangedOutputs(output rawOutput) []string {
	labels := map[string]bool{}
	for item, count := range ref.stableOutput {
		if output[item] != count {
			labels[item.label] = true
		}
	}
	for item := range output {
		if ref.isStable && ref.stableOutput[item] == 0 {
			labels[item.label] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}
