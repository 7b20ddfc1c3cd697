package program

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// writeModule writes a module as a remote component, since YAML has no other kind.
func (w *yamlWriter) writeModule(m *schemas.Module) {
	if !schedule.NewLayout(w.Config, w.Graph, true, nil).Remote[m.Address()] {
		w.recordError(InexpressibleError(m.Address() + ", whose inputs come from its own outputs"))
	}
	properties := yamlMap{}
	var referred []string
	for _, argument := range m.Arguments {
		properties[formatVariableKey(argument.Name)] = w.buildArgument(m, argument)
		referred = append(referred, w.Graph[m.Address()+".var."+argument.Name]...)
	}
	for _, alias := range w.ListProviderAliases(m) {
		properties[schemas.ProviderAddress(alias)] = w.formatProvider(alias)
	}
	var options yamlOptions
	// An argument that folds to a constant loses its references.
	for _, address := range w.resolveToResources(slices.Concat(m.DependsOn, referred)) {
		options.DependsOn = append(options.DependsOn, w.formatReference(address))
	}
	w.document.Resources[w.getKey(m.Address())] = yamlResource{Type: componentToken, Name: escapeYAML(m.Address()), Properties: properties, Options: options}
	for _, address := range listDataSources(m.Address(), m) {
		w.document.Outputs[address] = w.formatAccess(m.Address(), resource.PropertyPath{formatDataKey(address)})
	}
}

func (w *yamlWriter) buildArgument(m *schemas.Module, argument *schemas.Attribute) yamlNode {
	e, address := w.inlineExpr(argument.Expr, nil), m.Address()+"."+formatVariableKey(argument.Name)
	_, direct := e.Syntax().(*hclsyntax.ScopeTraversalExpr)
	v := w.evalWithPlaceholders(placeholder{references: w.dropIteratorReferences(e.References()), direct: direct, evaluate: func(values map[string]cty.Value) (trace.Value, error) {
		v, err := e.Eval(withValues(schemas.Context(nil), values))
		if err != nil {
			return trace.Value{}, err
		}
		w.types.Store(address, v.Type())
		return adapt.FromCty(v, cty.DynamicPseudoType)
	}})
	if ty := w.getBoundaryType(address); ty.IsPrimitiveType() {
		return w.convert(v, shapes.NewPrimitive(ty)) // which lets a plain reference stay one
	}
	return w.convert(v, shapes.Untyped)
}

// getSourceType returns the type of the object that contains an argument. A module's type is known only after it has run.
func (w *yamlWriter) getSourceType(source argumentSource) cty.Type {
	if schemas.ParseAddress(source.address).Kind != schemas.ModuleKind {
		return source.shape.Type
	}
	types := map[string]cty.Type{}
	for name := range source.shape.Type.AttributeTypes() {
		types[name] = w.getBoundaryType(source.address + "." + formatOutputKey(name))
	}
	return cty.Object(types)
}

// newModuleShape returns the shape of the object that contains a module's outputs.
func newModuleShape(m *schemas.Module) *shapes.Shape {
	names := map[string]string{}
	for _, o := range m.Outputs {
		names[o.Name] = formatOutputKey(o.Name)
	}
	return shapes.NewObject(names)
}
