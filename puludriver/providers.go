package puludriver

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	sdkproviders "github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
)

// A release is one version of the provider's plugin.
type release struct {
	pkg *shapes.Package
	// stepIndex is the first step of the release.
	stepIndex int
}

// addRelease installs the plugin of the current release, beside those of the earlier ones.
func (s *session) addRelease() { s.plugins[s.pkg.Version] = &release{s.pkg, s.stepIndex} }

// findRelease returns the release with that version, or else the newest, as the engine selects a plugin.
func (s *session) findRelease(version string) *release {
	return cmp.Or(s.plugins[version], s.plugins[s.pkg.Version])
}

// getProviderURN returns the URN of a stored resource's provider, or "".
func getProviderURN(r apitype.ResourceV3) resource.URN {
	reference, _ := sdkproviders.ParseReference(r.Provider) // A component has none.
	return reference.URN()
}

// findStoredRelease returns the release of a stored resource's provider.
func (s *session) findStoredRelease(r apitype.ResourceV3) *release {
	var version string
	urn := getProviderURN(r)
	for _, provider := range s.stored {
		if provider.URN == urn {
			version, _ = provider.Inputs["version"].(string)
		}
	}
	return s.findRelease(version)
}

// listNeededProviders returns the addresses of the provider blocks that a user would keep although no resource in
// the program uses them: those of the stored resources, and the one that a later import uses.
func (s *session) listNeededProviders() map[string]bool {
	needed := map[string]bool{}
	for _, r := range s.stored {
		if urn := getProviderURN(r); urn != "" {
			needed[urn.Name()] = true
		}
	}
	for _, step := range s.job.Case.Steps[s.stepIndex+1:] {
		if step.Kind == schemas.Apply {
			break
		}
		if step.Kind == schemas.ImportStep {
			needed[schemas.ProviderAddress("")] = true
		}
	}
	return needed
}

// getStackConfig returns the configuration of op's program, or else of the last applied one.
func (s *session) getStackConfig(op operation) program.StackConfig {
	if p := cmp.Or(op.program, s.appliedProgram); p != nil {
		return p.GetDefaultProviderConfig()
	}
	return nil
}

// findImportProvider returns the stored explicit provider that has no alias, or "" for the default provider.
func (s *session) findImportProvider() resource.URN {
	for _, r := range s.stored {
		if string(r.Type) == s.pkg.Config.Token && r.URN.Name() == schemas.ProviderAddress("") {
			return r.URN
		}
	}
	return ""
}

// encodeProviderArguments returns a CheckConfig request as it is when a Node.js program registers the provider, and any
// other request unchanged. Only CheckConfig reads a provider's unchecked inputs, so this also works for a YAML program.
func (s *session) encodeProviderArguments(method string, request proto.Message) (proto.Message, error) {
	isEncodedBySDK := s.node != nil
	if s.running == nil || isEncodedBySDK || s.job.Case.Pulumi.TypedProviderArguments || !strings.HasPrefix(path.Base(method), "CheckConfig") {
		return request, nil
	}
	var urn string
	var inputs **structpb.Struct
	request = proto.Clone(request)
	switch check := request.(type) {
	case *pulumirpc.CheckRequest:
		urn, inputs = check.GetUrn(), &check.News
	case *pulumirpc.CheckConfigRequest:
		urn, inputs = check.GetUrn(), &check.NewInputs
	default:
		return nil, fmt.Errorf("%s has the unsupported request type %T", method, request)
	}
	address := schemas.ParseAddress(resource.URN(urn).Name())
	if block := s.running.FindExplicitProvider(address.Name); address.Kind != schemas.ProviderKind || block == nil || block.PulumiInputs != nil {
		return request, nil
	}
	options := plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}
	arguments, err := plugin.UnmarshalProperties(*inputs, options)
	if err == nil {
		s.pkg.GetClass(s.pkg.Config.Token).EncodeProviderArguments(arguments)
		*inputs, err = plugin.MarshalProperties(arguments, options)
	}
	return request, err
}
