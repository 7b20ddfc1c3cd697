package program

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"go.yaml.in/yaml/v3"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// EmptyYAML is a program with no resources.
const EmptyYAML = "name: " + ProjectName + "\nruntime: yaml\n"

// An InexpressibleError names a part of a configuration that Pulumi YAML cannot express.
type InexpressibleError string

func (n InexpressibleError) Error() string { return "Pulumi YAML cannot express " + string(n) }

// yamlNode is a scalar, a []yamlNode or a yamlMap.
type (
	yamlNode = any
	yamlMap  = map[string]yamlNode
)

type yamlDocument struct {
	Name      string                  `yaml:"name"`
	Runtime   string                  `yaml:"runtime"`
	Config    yamlMap                 `yaml:"config,omitempty"`
	Variables yamlMap                 `yaml:"variables,omitempty"`
	Resources map[string]yamlResource `yaml:"resources,omitempty"`
	Outputs   yamlMap                 `yaml:"outputs,omitempty"`
}

type yamlResource struct {
	Type       string      `yaml:"type"`
	Name       string      `yaml:"name"`
	Properties yamlNode    `yaml:"properties,omitempty"`
	Get        yamlMap     `yaml:"get,omitempty"`
	Options    yamlOptions `yaml:"options,omitempty"`
}

type yamlOptions struct {
	Common    resourceOptions `yaml:",inline"`
	Aliases   []string        `yaml:"aliases,omitempty"`
	DependsOn []string        `yaml:"dependsOn,omitempty"`
	Provider  string          `yaml:"provider,omitempty"`
}

// A yamlWriter turns a program into Pulumi YAML.
type yamlWriter struct {
	*Program
	document    yamlDocument
	expressions *ExpressionProvider
	// keys maps an address to its YAML name, and calls maps each "function.callN" to its provider function.
	keys         map[string]string
	calls        map[string]shapes.Function
	placeholders []*placeholder
	// definitions holds the locals and variables that have been referenced, by address.
	definitions map[string]*definition
	errs        []error
}

func newYAMLWriter(p *Program, expressions *ExpressionProvider) *yamlWriter {
	return &yamlWriter{
		Program: p, expressions: expressions, definitions: map[string]*definition{},
		keys: map[string]string{}, calls: map[string]shapes.Function{},
		document: yamlDocument{
			Name: ProjectName, Runtime: "yaml", Variables: yamlMap{}, Resources: map[string]yamlResource{}, Outputs: yamlMap{},
		},
	}
}

// RenderYAML returns the program as Pulumi.yaml. What YAML has no syntax for is added to expressions.
func (p *Program) RenderYAML(expressions *ExpressionProvider) ([]byte, error) {
	return p.renderYAML(expressions, nil)
}

func (p *Program) renderYAML(expressions *ExpressionProvider, config yamlMap) ([]byte, error) {
	p.yamlAccesses = nil
	w := newYAMLWriter(p, expressions)
	w.document.Config = config
	for _, provider := range p.explicitProviders {
		w.document.Resources[w.getKey(provider.Address())] = yamlResource{
			Type: p.pkg.Config.Token, Name: provider.Address(), Properties: w.buildProperties(&provider.Body, provider.PulumiInputs, p.pkg.ProviderConfig, p.getClass(p.pkg.Config.Token)),
			Options: yamlOptions{Common: resourceOptions{Version: p.pkg.Version}},
		}
	}
	for _, r := range p.Config.Resources {
		if r.Data {
			w.writeDataSource(r)
		} else {
			w.writeResource(r)
		}
	}
	for _, m := range p.Config.Modules {
		w.writeModule(m)
	}
	for _, o := range p.Config.Outputs {
		w.document.Outputs["output."+o.Name] = w.buildOutput(o)
	}
	if p.get != nil {
		w.writeRead(p.get)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	w.recordError(encoder.Encode(w.document))
	return out.Bytes(), errors.Join(w.errs...)
}

// RenderAnnotatedYAML is RenderYAML for a reader, with the stack configuration inline and a comment in place of each error.
func (p *Program) RenderAnnotatedYAML() []byte {
	config := yamlMap{}
	for name, value := range p.GetDefaultProviderConfig() {
		config[schemas.ProviderName+":"+name] = yamlMap{"value": value.Text}
	}
	text, err := p.renderYAML(&ExpressionProvider{}, config)
	if err != nil {
		return fmt.Appendf(nil, "# %s\n%s", strings.ReplaceAll(err.Error(), "\n", "\n# "), text)
	}
	return text
}

func (w *yamlWriter) buildOutput(o *schemas.Output) yamlNode {
	v := w.evalExpr(w.inlineExpr(o.Value, nil), schemas.Context(nil), shapes.Untyped.Type)
	v.Secret = v.Secret || o.Sensitive
	return w.convert(v, shapes.Untyped)
}

func (w *yamlWriter) recordError(err error) { w.errs = append(w.errs, err) }

// getKey returns a name for address that is valid in an interpolation.
func (w *yamlWriter) getKey(address string) string {
	if w.keys[address] == "" {
		key := strings.ReplaceAll(schemas.EncodeKeys(address), ".", "_")
		for slices.Contains(slices.Collect(maps.Values(w.keys)), key) {
			key += "_"
		}
		w.keys[address] = key
	}
	return w.keys[address]
}

func (w *yamlWriter) formatReference(address string) string { return "${" + w.getKey(address) + "}" }

func (w *yamlWriter) formatProvider(alias string) string {
	if w.FindExplicitProvider(alias) == nil {
		return ""
	}
	return w.formatReference(schemas.ProviderAddress(alias))
}

// resolveToResources returns the resources and modules that a dependency on addresses implies.
func (w *yamlWriter) resolveToResources(addresses []string) []string {
	var found []string
	visited := map[string]bool{}
	for queue := slices.Clone(addresses); len(queue) > 0; queue = queue[1:] {
		switch a := schemas.ParseAddress(queue[0]); {
		case visited[queue[0]]:
		case a.Module != "":
			found = append(found, a.ModulePath()[0].String())
		case a.IsManaged() || a.Kind == schemas.ModuleKind:
			found = append(found, queue[0])
		case a.Kind != schemas.ProviderKind:
			queue = append(queue, w.Graph[queue[0]]...)
		}
		visited[queue[0]] = true
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (w *yamlWriter) writeResource(r *schemas.Resource) {
	shape, token := w.pkg.Lookup(r.Address())
	options := yamlOptions{Common: w.getOptions(r.Address(), r), Provider: w.formatProvider(r.ProviderAlias)}
	options.Common.Import = escapeYAML(options.Common.Import)
	for _, paths := range [][]string{options.Common.IgnoreChanges, options.Common.ReplaceOnChanges} {
		for i, path := range paths {
			paths[i] = escapeYAML(path)
		}
	}
	for _, address := range options.Common.movedFrom {
		options.Aliases = append(options.Aliases, escapeYAML(formatURN(address, token)))
	}
	// An expression that folds to a constant loses its references.
	for _, address := range w.resolveToResources(w.Graph[r.Address()]) {
		options.DependsOn = append(options.DependsOn, w.formatReference(address))
	}
	properties := w.buildProperties(&r.Body, r.PulumiInputs, shape, w.getClass(token))
	written := fmt.Sprint(properties)
	options.DependsOn = slices.DeleteFunc(options.DependsOn, func(reference string) bool {
		return strings.Contains(written, strings.TrimSuffix(reference, "}")+".")
	})
	w.document.Resources[w.getKey(r.Address())] = yamlResource{Type: token, Name: escapeYAML(r.Address()), Properties: properties, Options: options}
}

func (w *yamlWriter) writeDataSource(r *schemas.Resource) {
	shape, token := w.pkg.Lookup(r.Address())
	arguments := w.buildProperties(&r.Body, r.PulumiInputs, shape, shapes.Class{})
	// The Go SDK delays an invoke until its dependencies exist. YAML waits only for its arguments.
	waitFor := []yamlNode{token}
	options := w.newInvokeOptions()
	var modules []string
	dependsOn, dataSources := splitDataSources(r.DependsOn)
	awaited := slices.DeleteFunc(slices.Clone(w.Graph[r.Address()]), func(address string) bool {
		return slices.Contains(dataSources, address) && !slices.ContainsFunc(r.References(), func(ref schemas.Reference) bool { return ref.Address == address })
	})
	for _, address := range w.resolveToResources(awaited) {
		if w.Config.Resource(address) != nil {
			waitFor = append(waitFor, "${"+w.getKey(address)+".id}")
		} else if slices.Contains(w.resolveToResources(dependsOn), address) {
			modules, waitFor = append(modules, w.formatReference(address)), append(waitFor, w.formatAccess(address, resource.PropertyPath{existsKey}))
			options["dependsOn"] = modules
		}
	}
	invoke := yamlMap{"function": token, "arguments": arguments}
	if named, _ := arguments.(yamlMap); len(waitFor) > 1 && named != nil {
		// The arguments must be an object, so one of them carries the dependency, even if it is null.
		candidates := slices.Sorted(maps.Keys(named))
		for _, f := range shape.Fields {
			if !f.IsComputedOnly() {
				name, _ := shape.GetPulumiName(f.Name)
				candidates = append(candidates, name)
			}
		}
		if len(candidates) > 0 {
			waitFor[0] = named[candidates[0]]
			named[candidates[0]] = yamlMap{"fn::select": []yamlNode{0, waitFor}}
		}
	}
	if provider := w.formatProvider(r.ProviderAlias); provider != "" {
		options["provider"] = provider
	}
	if len(options) > 0 {
		invoke["options"] = options
	}
	w.document.Variables[w.getKey(r.Address())] = yamlMap{"fn::invoke": invoke}
	w.document.Outputs[r.Address()] = w.formatReference(r.Address())
}

func (w *yamlWriter) writeRead(step *schemas.Step) {
	shape, token := w.pkg.Lookup(step.Target())
	state, err := evalConstant(step.State, shape)
	w.recordError(err)
	w.document.Resources[w.getKey("get."+step.Target())] = yamlResource{
		Type: token, Name: escapeYAML(step.Target()), Options: yamlOptions{Common: resourceOptions{Version: w.pkg.Version}, Provider: w.formatProvider("")},
		Get: yamlMap{"id": escapeYAML(step.ID), "state": w.toNode(state)},
	}
}

func (w *yamlWriter) buildProperties(body *schemas.Body, explicit *schemas.Expr, to *shapes.Shape, class shapes.Class) yamlNode {
	if explicit != nil {
		v, err := evalConstant(explicit, shapes.Untyped)
		w.recordError(err)
		return w.toNode(class.PrepareInputs(v))
	}
	object := w.evalBody(mapExprs(body, nil, w.inlineExpr), schemas.Context(nil), to.Fields)
	if to.TakesTimeoutsAsOption() {
		object = object.With(schemas.TimeoutsField, trace.Value{})
	}
	return w.toNode(class.PrepareInputs(w.toPulumi(object, to)))
}

// convert renders a value with placeholders as YAML in Pulumi form.
func (w *yamlWriter) convert(v trace.Value, to *shapes.Shape) yamlNode {
	return w.toNode(w.toPulumi(v, to))
}

func (w *yamlWriter) toPulumi(v trace.Value, to *shapes.Shape) trace.Value {
	converted, err := to.ToPulumi(v, func(unknown trace.Value, at *shapes.Shape) trace.Value {
		index, _ := strconv.Atoi(unknown.Text)
		return trace.Value{Kind: trace.Unknown, Text: w.renderPlaceholder(w.placeholders[index], at)}
	})
	w.recordError(err)
	return converted
}

func escapeYAML(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// toNode converts a value in Pulumi form, whose unknowns hold interpolations as their text.
func (w *yamlWriter) toNode(v trace.Value) yamlNode {
	if v.Secret {
		v.Secret = false
		return yamlMap{"fn::secret": w.toNode(v)}
	}
	if content, isArchive, ok := shapes.GetAssetContent(v); ok {
		asset := yamlMap{"fn::stringAsset": w.toNode(trace.StringValue(content))}
		if isArchive {
			return yamlMap{"fn::assetArchive": yamlMap{fixtures.ArchiveEntry: asset}}
		}
		return asset
	}
	switch v.Kind {
	case trace.Unknown:
		return v.Text
	case trace.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: escapeYAML(v.Text)}
	case trace.List:
		items := make([]yamlNode, len(v.Items))
		for i, item := range v.Items {
			items[i] = w.toNode(item)
		}
		return items
	case trace.Map:
		entries := yamlMap{}
		for i, key := range v.Keys {
			entries[w.escapeMapKey(key)] = w.toNode(v.Items[i])
		}
		return entries
	default:
		return shapes.ToScalar(v)
	}
}

// escapeMapKey prevents a user's key from being parsed as a built-in function or a merge key.
func (w *yamlWriter) escapeMapKey(key string) string {
	if !strings.HasPrefix(strings.ToLower(key), "fn::") && key != "<<" {
		return escapeYAML(key)
	}
	return w.addVariable("key", escapeYAML(key))
}

// addVariable adds a variable and returns the reference to it.
func (w *yamlWriter) addVariable(kind string, value yamlNode) string {
	address := kind + "." + strconv.Itoa(len(w.document.Variables)+1)
	w.document.Variables[w.getKey(address)] = value
	return w.formatReference(address)
}

func (w *yamlWriter) newInvokeOptions() yamlMap {
	if w.pkg.Version == "" {
		return yamlMap{}
	}
	return yamlMap{"version": w.pkg.Version}
}
