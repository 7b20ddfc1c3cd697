package puludriver

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
)

// A ComponentProvider is a provider whose components stand in for modules. Exactly one of
// Construct, Server and Binary is set.
type ComponentProvider struct {
	// Types contains the type token of the component for each module, by the module's name in the
	// root configuration. The component gets that name too.
	Types map[string]string

	// Construct is the provider as one function.
	Construct provider.ConstructFunc
	// Server is the provider as [provider.Main] takes it.
	Server func(*provider.HostClient) (pulumirpc.ResourceProviderServer, error)
	// Binary is the name or path of the provider's program. It sees PATH and Env, as NAME=VALUE, and no more.
	Binary string
	Env    []string

	// Properties contains the name of each input and output that is not its variable's or output's in camel case.
	Properties map[string]string
	// Address, if set, returns the Terraform address of the child with a name. By default a child
	// is the module's resource of the same type whose name ends the child's, as in "database-server".
	Address func(name string) string
}

// externalComponents constructs some modules with a ComponentProvider, and the rest as builtInComponents does.
type externalComponents struct {
	builtInComponents
	session *session
	*ComponentProvider
}

func (c *externalComponents) Implements(module string) bool {
	a := schemas.ParseAddress(module)
	return a.Module == "" && c.Types[a.Name] != ""
}

func (c *externalComponents) GetPropertyName(name string) string {
	return cmp.Or(c.Properties[name], shapes.ToCamelCase(name))
}

func (c *externalComponents) connect(ctx context.Context, pkg string, h *host) (grpc.ClientConnInterface, error) {
	if !slices.ContainsFunc(slices.Collect(maps.Values(c.Types)), func(token string) bool { return strings.HasPrefix(token, pkg+":") }) {
		return c.builtInComponents.connect(ctx, pkg, h)
	}
	var conn grpc.ClientConnInterface
	var err error
	switch {
	case c.Binary != "":
		conn, err = h.launch(ctx, c.Binary, c.Env)
	case c.Server != nil:
		conn, err = h.serve(ctx, c.Server)
	default:
		conn, err = serveInMemory(ctx, program.NewFunctionProvider(c.Construct))
	}
	return constructRecorder{conn, h.program}, err
}

// Register registers m as a remote component.
func (c *externalComponents) Register(ctx *pulumi.Context, m *schemas.Module, inputs pulumi.Map, options []pulumi.ResourceOption) (program.Component, error) {
	component := &pulumi.ResourceState{}
	return program.Component{Resource: component, State: component}, ctx.RegisterRemoteComponentResource(c.Types[m.Name], m.Name, inputs, component, options...)
}

func (c *externalComponents) prepare(_ context.Context, op operation) error {
	return checkExternalModules(op.program, 1)
}

var invalidNameCharacters = regexp.MustCompile(`[^\pL\pN_-]`)

// getAddress synthesizes an address for a child that the module lacks, so that it is reported as an extra resource.
func (c *externalComponents) getAddress(urn resource.URN) string {
	outermost, _, isChild := strings.Cut(string(urn.QualifiedType()), "$")
	name, pkg := urn.Name(), c.session.pkg
	if !isChild || !slices.Contains(slices.Collect(maps.Values(c.Types)), outermost) {
		return name
	}
	if c.Address != nil {
		return c.Address(name)
	}
	best, bestScore := name, 0
	for typeName, member := range pkg.Resources {
		if member.Token == string(urn.Type()) {
			best = "module.unknown." + typeName + "." + invalidNameCharacters.ReplaceAllString(name, "_")
		}
	}
	for _, step := range c.session.job.Case.Steps {
		for _, m := range cmp.Or(step.Config, &schemas.Config{}).Modules {
			for inner, r := range m.AllResources() {
				address := m.Address() + "." + inner
				if _, token := pkg.Lookup(address); c.Types[m.Name] != outermost || r.Data || token != string(urn.Type()) {
					continue
				}
				if score := scoreNameMatch(name, address); score > bestScore {
					best, bestScore = address, score
				}
			}
		}
	}
	return best
}

var separators = regexp.MustCompile(`[^\pL\pN]+`)

// scoreNameMatch is 0 unless the child's name ends with the resource's. It grows with the length of that name and of each
// module name that the child's contains.
func scoreNameMatch(name, address string) int {
	words := func(text string) string { return " " + strings.ToLower(separators.ReplaceAllString(text, " ")) + " " }
	a := schemas.ParseAddress(address)
	if !strings.HasSuffix(words(name), words(a.Name)) {
		return 0
	}
	const scale = 100 // A module that is not named only breaks a tie.
	score := scale * len(a.Name)
	score -= len(a.ModulePath()) + 1
	for _, module := range a.ModulePath() {
		if strings.Contains(words(name), words(module.Name)) {
			score += scale * len(module.Name)
		} else {
			score--
		}
	}
	return score
}

// renameToAddress returns request with the Terraform address as the URN's name, which the recorder requires.
func (s *session) renameToAddress(request proto.Message) proto.Message {
	withURN, ok := request.(interface{ GetUrn() string })
	if !ok || s.job.Components == nil || !resource.URN(withURN.GetUrn()).IsValid() {
		return request
	}
	urn := resource.URN(withURN.GetUrn())
	copied := proto.Clone(request).ProtoReflect()
	copied.Set(copied.Descriptor().Fields().ByName("urn"), protoreflect.ValueOfString(string(urn.Rename(s.components.getAddress(urn)))))
	return copied.Interface()
}

// constructRecorder passes each Construct response to the program.
type constructRecorder struct {
	grpc.ClientConnInterface
	program *program.Program
}

func (c constructRecorder) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	err := c.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	if construct, ok := request.(*pulumirpc.ConstructRequest); ok && err == nil {
		c.program.RecordConstruct(schemas.Address{Kind: schemas.ModuleKind, Name: construct.GetName()}.String(), reply.(*pulumirpc.ConstructResponse))
	}
	return err
}
