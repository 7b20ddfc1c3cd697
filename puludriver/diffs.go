package puludriver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/puludriver/internal/render"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/trace"
)

// readDiffs returns the diffs of a preview or a refresh. The caller holds s.plans.mu.
func (s *session) readDiffs(op operation, events []engine.Event) map[string]trace.ResourceDiff {
	isRefresh, diffs := op.verb == verbRefresh, map[string]trace.ResourceDiff{}
	actions := map[string]trace.Action{string(deploy.OpSame): trace.None, string(deploy.OpUpdate): trace.Update, string(deploy.OpReplace): trace.Replace}
	for _, event := range events {
		// A refresh is displayed when its outputs are known, and any other step before it runs.
		step, isStep := render.GetMetadata(event)
		if !isStep || isRefresh != (event.Type == engine.ResourceOutputsEvent) || actions[string(step.Op)] == "" || step.Old == nil || step.New == nil || step.Old.Delete {
			continue
		}
		address, shape := s.lookupManaged(step.URN)
		key := diffKey{step.URN, step.Old.ID}
		if isRefresh {
			key.id = step.New.ID
		}
		if call, isDiffed := s.plans.diffs[key]; isDiffed && shape != nil && call.isChecked != isRefresh {
			diff := trace.ResourceDiff{Action: actions[string(step.Op)], Detailed: call.response.GetHasDetailedDiff(), Returned: listReturnedEntries(shape, call.response)}
			if diff.Action != trace.None {
				diff.Displayed = listDisplayedEntries(shape, step, isRefresh)
			}
			if diff.Action != trace.None || isRefresh {
				s.addDiffValues(&diff, shape, step, call.request, isRefresh)
			}
			diffs[address] = diff
		}
	}
	return diffs
}

// addDiffValues sets the values that the display reads for step. Events redact secrets and requests may lack their
// marks, so the values are from request and the marks from step.
func (s *session) addDiffValues(diff *trace.ResourceDiff, shape *shapes.Shape, step engine.StepEventMetadata, request *pulumirpc.DiffRequest, isRefresh bool) {
	prior := decodeProperties(request.GetOlds())
	before, after := prior, removeDefaultsKeys(decodeProperties(request.GetNews()))
	markedBefore, markedAfter := step.Old.Outputs, step.New.Inputs
	switch {
	case isRefresh: // The engine passes the new state as the old one.
		after, markedAfter = prior, step.New.Outputs
		if i := slices.IndexFunc(s.stored, func(r apitype.ResourceV3) bool { return r.URN == step.URN && !r.Delete }); i >= 0 {
			prior = shapes.FromStored(s.stored[i].Outputs)
		}
		before = prior
	case step.DetailedDiff == nil && step.New.Outputs.Len() > 0:
		after, markedAfter = decodeProperties(s.responses.getOutputs(string(step.URN))), step.New.Outputs
	case step.DetailedDiff == nil, slices.ContainsFunc(diff.Returned, func(e trace.DiffEntry) bool { return e.InputDiff }):
		before, markedBefore = removeDefaultsKeys(decodeProperties(request.GetOldInputs())), step.Old.Inputs
	}
	convert := func(v trace.Value, marked property.Map) trace.Value {
		return shape.FromPulumiOrdered(v.WithSecretsOf(shapes.FromProperty(resource.ToResourcePropertyValue(property.New(marked)))))
	}
	diff.Old, diff.New, diff.Prior = convert(before, markedBefore), convert(after, markedAfter), shape.FromOutputs(prior, string(step.Old.ID))
}

func listReturnedEntries(shape *shapes.Shape, response *pulumirpc.DiffResponse) []trace.DiffEntry {
	var entries []trace.DiffEntry
	for key, diff := range response.GetDetailedDiff() {
		kind, isReplace := strings.CutSuffix(strings.ToLower(diff.GetKind().String()), "_replace")
		entries = append(entries, trace.DiffEntry{
			Key: key, Path: shape.ToOrderedPath(shapes.ParsePath(key)), Kind: trace.DiffKind(kind), Replace: isReplace, InputDiff: diff.GetInputDiff(),
		})
	}
	if !response.GetHasDetailedDiff() && len(entries) == 0 {
		for _, name := range response.GetDiffs() {
			entries = append(entries, trace.DiffEntry{
				Key: name, Path: shape.ToOrderedPath(resource.PropertyPath{name}), Kind: trace.DiffChange, Replace: slices.Contains(response.GetReplaces(), name),
			})
		}
	}
	return sortEntries(entries)
}

func listDisplayedEntries(shape *shapes.Shape, step engine.StepEventMetadata, isRefresh bool) []trace.DiffEntry {
	var entries []trace.DiffEntry
	for _, e := range render.ListEntries(step, isRefresh) {
		entries = append(entries, trace.DiffEntry{Key: shapes.FormatPath(e.Path), Path: shape.ToOrderedPath(e.Path), Kind: e.Kind})
	}
	return sortEntries(entries)
}

func sortEntries(entries []trace.DiffEntry) []trace.DiffEntry {
	slices.SortFunc(entries, func(a, b trace.DiffEntry) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Kind, b.Kind)) })
	return entries
}
