package puludriver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	pstack "github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/importcode"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/trace"
)

// A setupCall is an RPC that prepares an instance of the bridge.
type setupCall struct {
	method            string
	request, response proto.Message
}

// planImported generates the program for the resource that has just been imported to address, and sends its inputs to
// Check and Diff, as the next preview would. The provider's callbacks for that are not added to result.
func (s *session) planImported(ctx context.Context, address string, result *trace.Step) error {
	plan := &trace.ImportPlan{}
	_, failure := guard.Call(ctx, 0, func(ctx context.Context) (struct{}, error) { return struct{}{}, s.checkImported(ctx, address, plan) })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure != nil {
		plan.Error = status.Convert(failure).Message()
	}
	if panicked, isPanic := errors.AsType[*guard.PanicError](failure); isPanic {
		result.AddPanics(panicked.Panic)
	}
	result.AddPanics(s.plans.panics...)
	result.ImportPlan = plan
	_, _, err := s.side.Drain(ctx)
	return err
}

// checkImported fills in plan. Its error is the failure of the generated program.
func (s *session) checkImported(ctx context.Context, address string, plan *trace.ImportPlan) error {
	imported, provider, err := s.findImported(address)
	if err != nil {
		return err
	}
	if plan.Program, err = importcode.Generate(s.pkg.Schema, provider, imported); err != nil {
		return fmt.Errorf("generate the program: %w", err)
	}
	inputs, err := importcode.EvaluateInputs(plan.Program)
	if err != nil {
		return fmt.Errorf("evaluate the generated program: %w", err)
	}
	shape, _ := s.pkg.Lookup(address)
	plan.Config = shape.FromPulumi(removeDefaultsKeys(shapes.FromProperty(resource.NewProperty(inputs))))

	version, _ := provider.Inputs["version"].V.(string)
	conn, err := s.connect(ctx, s.findRelease(version))
	if err != nil {
		return err
	}
	options := plugin.MarshalOptions{}
	for _, call := range s.plans.setupCalls {
		if err := conn.Invoke(ctx, call.method, call.request, call.response.ProtoReflect().New().Interface()); err != nil {
			return err
		}
		if configured, ok := call.response.(*pulumirpc.ConfigureResponse); ok {
			options.KeepSecrets = configured.GetAcceptSecrets()
		}
	}
	news, newsErr := plugin.MarshalProperties(inputs, options)
	oldInputs, inputsErr := plugin.MarshalProperties(imported.Inputs, options)
	oldOutputs, outputsErr := plugin.MarshalProperties(imported.Outputs, options)
	if err := errors.Join(newsErr, inputsErr, outputsErr); err != nil {
		return err
	}
	client, urn := pulumirpc.NewResourceProviderClient(conn), imported.URN
	checked, err := client.Check(ctx, &pulumirpc.CheckRequest{
		Urn: string(urn), Name: urn.Name(), Type: string(urn.Type()), Olds: oldInputs, News: news, RandomSeed: make([]byte, sha256.Size),
	})
	if err != nil {
		return err
	}
	if failures := formatCheckFailures(checked); len(failures) > 0 {
		return errors.New(strings.Join(failures, "\n"))
	}
	diff, err := client.Diff(ctx, &pulumirpc.DiffRequest{
		Urn: string(urn), Name: urn.Name(), Type: string(urn.Type()), Id: string(imported.ID), Olds: oldOutputs, OldInputs: oldInputs, News: checked.GetInputs(),
	})
	if err != nil {
		return err
	}
	if plan.Action = trace.None; diff.GetChanges() != pulumirpc.DiffResponse_DIFF_SOME {
		return nil
	}
	if plan.Action = trace.Update; len(diff.GetReplaces()) > 0 {
		plan.Action = trace.Replace
	}
	for _, entry := range listReturnedEntries(shape, diff) {
		if entry.Key != trace.MetaKey {
			plan.Paths = append(plan.Paths, shape.ToTerraformPath(entry.Key))
		}
	}
	return nil
}

// findImported returns the stored resource at address, and its provider.
func (s *session) findImported(address string) (imported, provider *pkgresource.State, err error) {
	find := func(isMatch func(apitype.ResourceV3) bool) (*pkgresource.State, error) {
		if i := slices.IndexFunc(s.stored, isMatch); i >= 0 {
			return pstack.DeserializeResource(s.stored[i], config.NopDecrypter)
		}
		return nil, fmt.Errorf("the checkpoint lacks %s or its provider", address)
	}
	if imported, err = find(func(r apitype.ResourceV3) bool { return s.components.getAddress(r.URN) == address && !r.Delete }); err != nil {
		return nil, nil, err
	}
	provider, err = find(func(r apitype.ResourceV3) bool {
		return string(r.URN)+resource.URNNameDelimiter+string(r.ID) == imported.Provider
	})
	return imported, provider, err
}
