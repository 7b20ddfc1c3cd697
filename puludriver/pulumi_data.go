package puludriver

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/render"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/trace"
)

// This file fills in [trace.PulumiData] and the panics of a step.

// A planRecorder keeps the Check and Diff calls and the panics of one operation.
type planRecorder struct {
	mu     sync.Mutex
	checks map[resource.URN]*pulumirpc.CheckResponse
	diffs  map[diffKey]diffCall
	panics []trace.Panic
	// setupCalls configured the instance of the bridge that served the last Read.
	setupCalls []setupCall
}

type diffKey struct {
	urn resource.URN
	id  resource.ID
}

type diffCall struct {
	request  *pulumirpc.DiffRequest
	response *pulumirpc.DiffResponse
	// isChecked is set if Check preceded it, which makes it the diff of the program's inputs.
	isChecked bool
}

func (r *planRecorder) reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checks, r.diffs, r.panics, r.setupCalls = map[resource.URN]*pulumirpc.CheckResponse{}, map[diffKey]diffCall{}, nil, nil
}

// record records one RPC of conn, which returned response or err.
func (r *planRecorder) record(conn *bridgeConn, method string, request, response proto.Message, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if panicked, isPanic := errors.AsType[*guard.PanicError](err); isPanic {
		r.panics = append(r.panics, panicked.Panic)
	}
	if err != nil {
		return
	}
	switch method {
	case pulumirpc.ResourceProvider_Handshake_FullMethodName, pulumirpc.ResourceProvider_Parameterize_FullMethodName, pulumirpc.ResourceProvider_Configure_FullMethodName:
		conn.setupCalls = append(conn.setupCalls, setupCall{method, request, response})
	case pulumirpc.ResourceProvider_Read_FullMethodName:
		r.setupCalls = conn.setupCalls
	case pulumirpc.ResourceProvider_Check_FullMethodName:
		r.checks[resource.URN(request.(*pulumirpc.CheckRequest).GetUrn())] = response.(*pulumirpc.CheckResponse)
	case pulumirpc.ResourceProvider_Diff_FullMethodName:
		call := diffCall{request: request.(*pulumirpc.DiffRequest), response: response.(*pulumirpc.DiffResponse)}
		key := diffKey{resource.URN(call.request.GetUrn()), resource.ID(call.request.GetId())}
		if call.isChecked = r.checks[key.urn] != nil; !r.diffs[key].isChecked {
			r.diffs[key] = call
		}
	}
}

// recordPulumiData adds what op returned and displayed to result. A panic of the display becomes out.failure.
func (s *session) recordPulumiData(ctx context.Context, op operation, out *outcome, result *trace.Step) {
	s.plans.mu.Lock()
	defer s.plans.mu.Unlock()
	data := &result.Pulumi
	if op.preview || op.verb == verbImport {
		data.Checks = s.readChecks()
	}
	displayed, err := guard.Call(context.WithoutCancel(ctx), 0, func(context.Context) (string, error) {
		if op.preview || op.verb == verbRefresh {
			data.Diffs = s.readDiffs(op, out.displayEvents)
		}
		return filterConfigSecrets(op.config, render.Text(out.displayEvents)), nil
	})
	if op.preview {
		data.Preview = displayed
	} else {
		data.Update = displayed
	}
	if op.preview && s.options.Verbose {
		out.rendered = cmp.Or(out.rendered, displayed)
	}
	if err != nil && !errors.As(out.failure, new(*guard.PanicError)) {
		out.failure = err
	}
	result.AddPanics(s.plans.panics...)
	if panicked, isPanic := errors.AsType[*guard.PanicError](out.failure); isPanic {
		result.AddPanics(panicked.Panic)
	}
}

func (s *session) readChecks() map[string]trace.CheckResult {
	checks := map[string]trace.CheckResult{}
	for urn, response := range s.plans.checks {
		if address, shape := s.lookupManaged(urn); shape != nil {
			checks[address] = trace.CheckResult{Inputs: decodeProperties(response.GetInputs()), Failures: formatCheckFailures(response)}
		}
	}
	return checks
}

func formatCheckFailures(response *pulumirpc.CheckResponse) (failures []string) {
	for _, failure := range response.GetFailures() {
		failures = append(failures, strings.TrimPrefix(failure.GetProperty()+": "+failure.GetReason(), ": "))
	}
	slices.Sort(failures)
	return failures
}

// decodeProperties converts the properties of an RPC to Pulumi form. The engine rejects those that do not decode.
func decodeProperties(encoded *structpb.Struct) trace.Value {
	properties, _ := plugin.UnmarshalProperties(encoded, plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true})
	return shapes.FromProperty(resource.NewProperty(properties))
}

// readCheckpoint converts the stored resources.
func (s *session) readCheckpoint() []trace.CheckpointResource {
	checkpoint := make([]trace.CheckpointResource, len(s.stored))
	for i, r := range s.stored {
		checkpoint[i] = trace.CheckpointResource{URN: string(r.URN), Inputs: shapes.FromStored(r.Inputs), Outputs: shapes.FromStored(r.Outputs)}
		if address, shape := s.lookupManaged(r.URN); shape != nil && !r.Delete && !r.External && !r.PendingReplacement {
			checkpoint[i].Address, checkpoint[i].Config = address, shape.FromPulumi(removeDefaultsKeys(checkpoint[i].Inputs))
		}
	}
	slices.SortFunc(checkpoint, func(a, b trace.CheckpointResource) int {
		return cmp.Or(strings.Compare(a.URN, b.URN), strings.Compare(b.Address, a.Address), trace.Compare(a.Outputs, b.Outputs))
	})
	return checkpoint
}

// removeDefaultsKeys removes the bridge's lists of defaulted properties from inputs, where they would pass for map elements.
func removeDefaultsKeys(inputs trace.Value) trace.Value {
	if i := slices.Index(inputs.Keys, trace.DefaultsKey); i >= 0 && inputs.Items[i].Kind == trace.List {
		inputs.Keys, inputs.Items = slices.Concat(inputs.Keys[:i], inputs.Keys[i+1:]), slices.Concat(inputs.Items[:i], inputs.Items[i+1:])
	}
	return inputs.MapItems(removeDefaultsKeys)
}

// crashReport matches the report of the Go runtime, and that of the CLI's own panic handler.
var crashReport = regexp.MustCompile(`(?ms)^[Pp]anic: +(.*?)(?: \[recovered.*?)?\n.*?^goroutine \d+ .*?\n(.*)`)

// parseCrash returns the panic that the CLI printed to stderr, or else failure.
func parseCrash(stderr string, failure error) error {
	if match := crashReport.FindStringSubmatch(stderr); match != nil && failure != nil {
		return &guard.PanicError{Panic: trace.Panic{Message: match[1], Stack: match[2]}}
	}
	return failure
}
