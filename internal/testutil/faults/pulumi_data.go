package faults

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/trace"
)

// rewriteDetailedDiff replaces each entry of a detailed diff. rewriteEntry may change the entry, and returns its key.
func rewriteDetailedDiff(rewriteEntry func(key string, entry *rpc.PropertyDiff) string) Fault {
	return restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		rewritten := map[string]*rpc.PropertyDiff{}
		for key, entry := range r.DetailedDiff {
			rewritten[rewriteEntry(key, entry)] = entry
		}
		r.DetailedDiff = rewritten
	}))
}

var oppositeKinds = map[rpc.PropertyDiff_Kind]rpc.PropertyDiff_Kind{
	rpc.PropertyDiff_ADD: rpc.PropertyDiff_DELETE, rpc.PropertyDiff_ADD_REPLACE: rpc.PropertyDiff_DELETE_REPLACE,
	rpc.PropertyDiff_DELETE: rpc.PropertyDiff_ADD, rpc.PropertyDiff_DELETE_REPLACE: rpc.PropertyDiff_ADD_REPLACE,
}

// The faults in a detailed diff.
var (
	DiffKindsSwapped = rewriteDetailedDiff(func(key string, entry *rpc.PropertyDiff) string {
		if opposite, found := oppositeKinds[entry.Kind]; found {
			entry.Kind = opposite
		}
		return key
	})
	DiffIndicesShifted = rewriteDetailedDiff(func(key string, _ *rpc.PropertyDiff) string {
		path, _ := resource.ParsePropertyPath(key) // A key that does not parse has no index.
		isShifted := false
		for i, step := range path {
			if index, isIndex := step.(int); isIndex {
				path[i], isShifted = index+1, true
			}
		}
		if !isShifted {
			return key
		}
		return path.String()
	})
	// DiffOfInputs makes the display read old values from the inputs.
	DiffOfInputs = rewriteDetailedDiff(func(key string, entry *rpc.PropertyDiff) string {
		entry.InputDiff = true
		return key
	})
	SpuriousDiff = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		r.Changes, r.HasDetailedDiff = rpc.DiffResponse_DIFF_SOME, true
		r.DetailedDiff = map[string]*rpc.PropertyDiff{"label": {Kind: rpc.PropertyDiff_UPDATE}}
	}))
	LastDiffEntryLost = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		if len(r.DetailedDiff) > 1 {
			delete(r.DetailedDiff, slices.Max(slices.Collect(maps.Keys(r.DetailedDiff))))
		}
	}))
	LastReplaceFlagLost = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		if len(r.DetailedDiff) > 1 {
			r.DetailedDiff[slices.Max(slices.Collect(maps.Keys(r.DetailedDiff)))].Kind = rpc.PropertyDiff_UPDATE
		}
	}))
)

// The faults in the inputs that Read returns.
var (
	ReadInputsLost    = mutateReply(func(_ *rpc.ReadRequest, r *rpc.ReadResponse) { r.Inputs = &structpb.Struct{} })
	ReadInputsGarbled = mutateReply(func(_ *rpc.ReadRequest, r *rpc.ReadResponse) { corruptStrings(r.Inputs) })
	ReadDefaultsLost  = mutateReply(func(_ *rpc.ReadRequest, r *rpc.ReadResponse) { delete(r.Inputs.GetFields(), trace.DefaultsKey) })
	OutputsAsInputs   = mutateReply(func(_ *rpc.ReadRequest, r *rpc.ReadResponse) { r.Inputs = r.Properties })
)

// NewOutputLeak returns a fault that makes Create return text as the output named key.
func NewOutputLeak(key, text string) Fault {
	return mutateReply(func(q *rpc.CreateRequest, r *rpc.CreateResponse) {
		if !q.Preview {
			r.Properties.Fields[key] = structpb.NewStringValue(text)
		}
	})
}

// NewInputLeak returns a fault that makes Check return text as the input named key.
func NewInputLeak(key, text string) Fault {
	return restrictToMethod("Check", mutateReply(func(_ *rpc.CheckRequest, r *rpc.CheckResponse) {
		r.Inputs.Fields[key] = structpb.NewStringValue(text)
	}))
}

// NewErrorLeak returns a fault that makes Check fail with a message that contains text.
func NewErrorLeak(text string) Fault {
	return restrictToMethod("Check", func(string, proto.Message, proto.Message, func() error) error {
		return fmt.Errorf("invalid value %q", text)
	})
}

// PanicsAfterFailure turns each error of Create into a panic whose message contains the error.
var PanicsAfterFailure Fault = func(method string, _, _ proto.Message, send func() error) error {
	err := send()
	if err != nil && method == "Create" {
		panic(err)
	}
	return err
}
