// Package importcode generates the program that `pulumi import` prints, and evaluates its inputs.
package importcode

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/blang/semver"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/pkg/v3/importer"
	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Generate returns the PCL program for imported, a resource of provider. packageSchema is the provider's Pulumi schema.
func Generate(packageSchema []byte, provider, imported *pkgresource.State) (string, error) {
	var spec schema.PartialPackageSpec
	if err := json.Unmarshal(packageSchema, &spec); err != nil {
		return "", fmt.Errorf("decode the Pulumi schema: %w", err)
	}
	loader := &packageLoader{}
	var err error
	if loader.pkg, err = schema.ImportPartialSpec(spec, nil, loader); err != nil {
		return "", fmt.Errorf("bind the Pulumi schema: %w", err)
	}
	block, _, err := importer.GenerateHCL2Definition(loader, imported, importer.ImportState{
		Names:    importer.NameTable{imported.URN: "imported", provider.URN: "provider"},
		Snapshot: []*pkgresource.State{provider, imported},
	})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%v", block), nil
}

// packageLoader is a [schema.ReferenceLoader] of one package.
type packageLoader struct{ pkg *schema.PartialPackage }

func (l *packageLoader) LoadPackage(string, *semver.Version) (*schema.Package, error) {
	return l.pkg.Definition()
}

func (l *packageLoader) LoadPackageV2(context.Context, *schema.PackageDescriptor) (*schema.Package, error) {
	return l.pkg.Definition()
}

func (l *packageLoader) LoadPackageReference(string, *semver.Version) (schema.PackageReference, error) {
	return l.pkg, nil
}

func (l *packageLoader) LoadPackageReferenceV2(context.Context, *schema.PackageDescriptor) (schema.PackageReference, error) {
	return l.pkg, nil
}

type secretMark struct{}

var evalContext = &hcl.EvalContext{Functions: map[string]function.Function{
	"secret": function.New(&function.Spec{
		Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true, AllowMarked: true}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Mark(secretMark{}), nil },
	}),
}}

// EvaluateInputs returns the inputs of the resource in program, which is a result of [Generate].
func EvaluateInputs(program string) (resource.PropertyMap, error) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(program), "import.pp", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	inputs := resource.PropertyMap{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		for name, attribute := range block.Body.Attributes {
			value, diagnostics := attribute.Expr.Value(evalContext)
			if diagnostics.HasErrors() {
				return nil, diagnostics
			}
			if name != "__logicalName" {
				inputs[resource.PropertyKey(name)] = toProperty(value)
			}
		}
	}
	return inputs, nil
}

func toProperty(v cty.Value) resource.PropertyValue {
	if v.IsMarked() {
		plain, _ := v.Unmark()
		return resource.MakeSecret(toProperty(plain))
	}
	switch ty := v.Type(); {
	case v.IsNull():
		return resource.NewNullProperty()
	case ty == cty.String:
		return resource.NewProperty(v.AsString())
	case ty == cty.Bool:
		return resource.NewProperty(v.True())
	case ty == cty.Number:
		number, _ := v.AsBigFloat().Float64()
		return resource.NewProperty(number)
	case ty.IsObjectType():
		object := resource.PropertyMap{}
		for key, item := range v.AsValueMap() {
			object[resource.PropertyKey(key)] = toProperty(item)
		}
		return resource.NewProperty(object)
	default:
		items := []resource.PropertyValue{}
		for _, item := range v.AsValueSlice() {
			items = append(items, toProperty(item))
		}
		return resource.NewProperty(items)
	}
}
