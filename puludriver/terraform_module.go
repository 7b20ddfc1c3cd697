package puludriver

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// TerraformModules has pulumi-resource-terraform-module run every module. That provider makes a
// module one custom resource, and runs Terraform itself for what is inside.
type TerraformModules struct {
	// Binary is the name or path of its program.
	Binary string
	Host   ModuleHost
}

// A ModuleHost has a case's modules as Terraform files, and serves the provider that they use.
type ModuleHost interface {
	// Load writes a configuration's modules, and serves a release of the provider that records into runtime.
	Load(ctx context.Context, config *schemas.Config, release *fixtures.Release, runtime *fixtures.Runtime) error
	// Source returns the directory of a module, and Executor a Terraform CLI that is attached to the provider.
	Source(module string) string
	Executor() string
	// Address returns the case's own address for one that this CLI gives.
	Address(given string) string
	// Resources reads a state file.
	Resources(state []byte) (map[string]trace.Resource, error)
}

const terraformModulePackage = "terraform-module"

type terraformModules struct {
	session *session
	*TerraformModules
}

func (*terraformModules) Implements(string) bool { return true }

func (c *terraformModules) prepare(ctx context.Context, op operation) error {
	s := c.session
	side, linked := s.side.(interface{ GetRuntime() *fixtures.Runtime })
	if !linked {
		return errors.New("pulumi-resource-terraform-module can run only beside the bridge that is linked in")
	}
	if err := checkExternalModules(op.program, 0); err != nil {
		return err
	}
	config := cmp.Or(s.job.Case.Steps[s.stepIndex].Config, s.applied, &schemas.Config{})
	return c.Host.Load(ctx, config, s.pkg.Release, side.GetRuntime())
}

func (c *terraformModules) connect(ctx context.Context, pkg string, h *host) (grpc.ClientConnInterface, error) {
	if pkg != terraformModulePackage {
		return nil, newUnknownPackageError(pkg)
	}
	return h.launch(ctx, c.Binary, []string{"PULUMI_TERRAFORM_MODULE_EXECUTOR=" + c.Host.Executor()})
}

// GetPropertyName returns the name that the provider gives an input or output.
func (*terraformModules) GetPropertyName(name string) string {
	if name == "id" {
		return "id_"
	}
	return strings.ReplaceAll(name, "-", "_")
}

func (c *terraformModules) Register(ctx *pulumi.Context, m *schemas.Module, inputs pulumi.Map, options []pulumi.ResourceOption) (program.Component, error) {
	pkg := "module" + hex.EncodeToString([]byte(m.Name)) // A package's name allows fewer characters.
	parameters, err := json.Marshal(map[string]string{"module": c.Host.Source(m.Name), "packageName": pkg})
	if err != nil {
		return program.Component{}, err
	}
	const version = "0.0.1" // what the provider gives a module in a directory
	reference, err := ctx.RegisterPackage(&pulumirpc.RegisterPackageRequest{
		Name: terraformModulePackage, Version: version, Parameterization: &pulumirpc.Parameterization{Name: pkg, Version: version, Value: parameters},
	})
	if err != nil {
		return program.Component{}, err
	}
	module := &pulumi.CustomResourceState{}
	return program.Component{Resource: module, State: &module.ResourceState},
		ctx.RegisterPackageResource(pkg+":index:Module", m.Name, inputs, module, reference.GetRef(), options...)
}

// getAddress also resolves the views of the resources in a module.
func (c *terraformModules) getAddress(urn resource.URN) string {
	if isView(urn) {
		return c.Host.Address(urn.Name())
	}
	return urn.Name()
}

func isView(urn resource.URN) bool { return strings.Contains(string(urn.Type()), ":tf:") }

// completeState reads the resources in each module from the Terraform state that the module stores.
func (c *terraformModules) completeState(state map[string]trace.Resource) error {
	for _, r := range c.session.stored {
		text := shapes.FromStored(r.Outputs).Get("__state").Text
		if text == "" || !strings.HasSuffix(string(r.Type), ":index:Module") {
			continue
		}
		inside, err := c.Host.Resources([]byte(text))
		if err != nil {
			return err
		}
		for address, stored := range inside {
			view := state[address]
			stored.DependsOn, stored.Indirect = slices.Concat(stored.DependsOn, view.DependsOn), view.Indirect
			state[address] = stored
		}
	}
	for address, r := range state {
		r.ValuesUntracked = true
		state[address] = r
	}
	return nil
}
