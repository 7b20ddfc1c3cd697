package program

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// NodePackage is the npm package from which a TypeScript program imports the provider's generated SDK.
const NodePackage = "@pulumi/" + schemas.ProviderName

const typeScriptImports = `import * as pulumi from "@pulumi/pulumi";
import * as ` + schemas.ProviderName + ` from "` + NodePackage + `";
`

const evaluateSource = `
// evaluate has crosstest compute an expression of Terraform's language, as the function of an apply.
function evaluate(expression: number, inputs: pulumi.Input<unknown>[]): pulumi.Output<any> {
    const invoke = (values: unknown[]) => pulumi.runtime.invokeOutput<{ value: unknown }>("` + evaluateToken + `", { expression, values });
    return pulumi.all(inputs).apply(invoke).value;
}
`

// A typeScriptWriter prints the values that a yamlWriter has partially evaluated. Each declaration is written when
// it is first referred to, which puts it after its dependencies.
type typeScriptWriter struct {
	*yamlWriter
	// source is the program with its modules, and the yamlWriter's has them flattened.
	source *Program
	flat   *flatConfig
	// addresses maps the name of a resource or a data source to its full address.
	addresses map[string]string
	// carried has, for each declared name, the addresses that the SDK tracks as its dependencies.
	carried      map[string][]string
	declarations strings.Builder
	usesEvaluate bool
}

// RenderTypeScript returns the program as index.ts. What TypeScript does not compute itself is added to expressions.
func (p *Program) RenderTypeScript(expressions *ExpressionProvider) ([]byte, error) {
	flat := flatten(p.Config)
	w := &typeScriptWriter{
		yamlWriter: newYAMLWriter(&Program{pkg: p.pkg, Config: &flat.Config}, expressions),
		source:     p, flat: flat, addresses: map[string]string{}, carried: map[string][]string{},
	}
	for address := range p.Config.AllResources() {
		name := w.getName(address)
		w.keys[flat.resources[address].Address()], w.addresses[name] = name, address
	}
	for _, provider := range p.explicitProviders {
		w.declareProvider(provider.Alias)
	}
	for address := range p.Config.AllModules() {
		w.declareComponent(schemas.ParseAddress(address))
	}
	outputs := map[string]string{}
	for address, r := range p.Config.AllResources() {
		if name := w.declareResource(address); r.Data {
			outputs[address] = name
		}
	}
	for _, o := range flat.Outputs {
		outputs["output."+o.Name] = w.formatNode(w.buildOutput(o), new([]string), 1)
	}
	if p.get != nil {
		w.declareRead(p.get)
	}
	text := typeScriptImports
	if w.usesEvaluate {
		text += evaluateSource
	}
	return fmt.Appendf(nil, "%s\n%s\nexport = %s;\n", text, w.declarations.String(), formatObject(outputs, 0)), errors.Join(w.errs...)
}

// RenderAnnotatedTypeScript is RenderTypeScript for a reader, with the stack configuration and any error as comments.
func (p *Program) RenderAnnotatedTypeScript() []byte {
	var comments []string
	config := p.GetDefaultProviderConfig()
	for _, name := range slices.Sorted(maps.Keys(config)) {
		comments = append(comments, fmt.Sprintf("Stack configuration: %s:%s = %s", schemas.ProviderName, name, quoteTypeScript(config[name].Text)))
	}
	text, err := p.RenderTypeScript(&ExpressionProvider{})
	if err != nil {
		comments = append(comments, "Incomplete: "+quoteTypeScript(err.Error()))
	}
	for _, comment := range slices.Backward(comments) {
		text = append([]byte("// "+comment+"\n"), text...)
	}
	return text
}

var nonIdentifierPattern = regexp.MustCompile(`^\d|\W`)

// getName returns the identifier for a full address.
func (w *typeScriptWriter) getName(address string) string {
	if key := "name:" + address; w.keys[key] == "" {
		name := nonIdentifierPattern.ReplaceAllString(address, "_")
		for slices.Contains(slices.Collect(maps.Values(w.keys)), name) || generatedNamePattern.MatchString(name) {
			name += "_"
		}
		w.keys[key] = name
	}
	return w.keys["name:"+address]
}

// generatedNamePattern matches the names of the yamlWriter's variables.
var generatedNamePattern = regexp.MustCompile(`^(expression_|key_|function_call)\d+$`)

// declare writes the declaration of name unless it has been written. build returns its initializer, and adds the
// dependencies that its value carries.
func (w *typeScriptWriter) declare(name string, build func(carried *[]string) string) string {
	if _, declared := w.carried[name]; !declared {
		var carried []string
		w.carried[name] = nil
		initializer := build(&carried)
		w.carried[name] = carried
		fmt.Fprintf(&w.declarations, "const %s = %s;\n", name, initializer)
	}
	return name
}

// formatMember returns the SDK's class or function for a token such as crosstest:index/thing:Thing.
func formatMember(token string) string {
	parts := strings.Split(token, ":")
	if module, _, _ := strings.Cut(parts[1], "/"); module != "index" {
		return schemas.ProviderName + "." + strings.ToLower(module) + "." + parts[2]
	}
	return schemas.ProviderName + "." + parts[2]
}

// formatArguments leaves secrets and defaults to the generated SDK.
func (w *typeScriptWriter) formatArguments(body *schemas.Body, explicit *schemas.Expr, to *shapes.Shape, carried *[]string) string {
	return w.formatNode(w.buildProperties(body, explicit, to, shapes.Class{}), carried, 0)
}

func (w *typeScriptWriter) declareProvider(alias string) string {
	address := schemas.ProviderAddress(alias)
	return w.declare(w.getName(address), func(*[]string) string {
		provider := w.flat.Provider(alias)
		arguments := w.formatArguments(&provider.Body, provider.PulumiInputs, w.pkg.ProviderConfig, new([]string))
		return fmt.Sprintf("new %s.Provider(%s, %s)", schemas.ProviderName, quoteTypeScript(address), arguments)
	})
}

// getPlacementOptions returns the parent and the provider of the resource at address.
func (w *typeScriptWriter) getPlacementOptions(address schemas.Address, r *schemas.Resource) map[string]string {
	options := map[string]string{}
	if parent, nested := address.Parent(); nested {
		options["parent"] = w.declareComponent(parent)
	}
	if r != nil && w.source.FindExplicitProvider(r.ProviderAlias) != nil {
		options["provider"] = w.declareProvider(r.ProviderAlias)
	}
	return options
}

func (w *typeScriptWriter) declareComponent(module schemas.Address) string {
	return w.declare(w.getName(module.String()), func(*[]string) string {
		options := w.getPlacementOptions(module, nil)
		w.addDependsOn(options, w.listModuleDependsOn(module), nil)
		return fmt.Sprintf("new pulumi.ComponentResource(%s, %s, {}, %s)", quoteTypeScript(componentToken), quoteTypeScript(module.String()), formatObject(options, 0))
	})
}

func (w *typeScriptWriter) listModuleDependsOn(module schemas.Address) (addresses []string) {
	for _, other := range maps.Collect(w.source.Config.AllModules())[module.String()].DependsOn {
		addresses = append(addresses, module.Module+other)
	}
	return addresses
}

// addDependsOn sets the option to the resources and modules that targets imply, except those in carried, and returns them.
func (w *typeScriptWriter) addDependsOn(options map[string]string, targets, carried []string) (added []string) {
	visited := map[string]bool{}
	var names []string
	for queue := slices.Clone(targets); len(queue) > 0; queue = queue[1:] {
		switch a := schemas.ParseAddress(queue[0]); {
		case visited[queue[0]] || a.Kind == schemas.ProviderKind || slices.Contains(carried, queue[0]):
		case a.IsManaged():
			added, names = append(added, queue[0]), append(names, w.declareResource(queue[0]))
		case a.Kind == schemas.ModuleKind: // Its children must be constructed first, as they are in a component's constructor.
			added, names = append(added, queue[0]), append(names, w.declareComponent(a))
			for _, inner := range w.source.Graph[queue[0]] {
				if schemas.ParseAddress(inner).IsManaged() {
					visited[inner] = w.declareResource(inner) != ""
				} else {
					queue = append(queue, inner)
				}
			}
		default:
			queue = append(queue, w.source.Graph[queue[0]]...)
		}
		visited[queue[0]] = true
	}
	if len(names) > 0 {
		options["dependsOn"] = "[" + strings.Join(names, ", ") + "]"
	}
	return added
}

// declareResource declares the resource or data source at a full address.
func (w *typeScriptWriter) declareResource(address string) string {
	return w.declare(w.getName(address), func(carried *[]string) string {
		r, parsed := w.flat.resources[address], schemas.ParseAddress(address)
		shape, token := w.pkg.Lookup(address)
		arguments := w.formatArguments(&r.Body, r.PulumiInputs, shape, carried)
		options, targets := w.getPlacementOptions(parsed, r), slices.Clone(w.source.Graph[address])
		if r.Data {
			return w.formatInvoke(token, arguments, options, targets, carried)
		}
		for _, module := range parsed.ModulePath() { // A child inherits these from its parent.
			inherited := w.listModuleDependsOn(module)
			targets = slices.DeleteFunc(targets, func(target string) bool { return slices.Contains(inherited, target) })
		}
		// An expression that folds to a constant loses its references.
		w.addDependsOn(options, targets, *carried)
		*carried = []string{address}
		w.source.getOptions(address, maps.Collect(w.source.Config.AllResources())[address]).addToTypeScript(options, token)
		return fmt.Sprintf("new %s(%s, %s, %s)", formatMember(token), quoteTypeScript(address), arguments, formatObject(options, 0))
	})
}

// formatInvoke uses the plain form, which returns a promise, where nothing has to be waited for, as programs do.
func (w *typeScriptWriter) formatInvoke(token, arguments string, options map[string]string, targets []string, carried *[]string) string {
	function := formatMember(token)
	*carried = append(*carried, w.addDependsOn(options, targets, *carried)...)
	// The function of a data source that has no arguments has no parameter for them.
	if w.pkg.HasArguments(token) {
		arguments += ", "
	} else {
		arguments = ""
	}
	if len(*carried) == 0 && options["provider"] == "" && !outputPattern.MatchString(stringPattern.ReplaceAllString(arguments, "")) {
		return fmt.Sprintf("pulumi.output(%s(%s%s))", function, arguments, formatObject(options, 0))
	}
	return fmt.Sprintf("%sOutput(%s%s)", function, arguments, formatObject(options, 0))
}

func (w *typeScriptWriter) declareRead(step *schemas.Step) {
	w.declare(w.getName("get."+step.Target()), func(carried *[]string) string {
		shape, token := w.pkg.Lookup(step.Target())
		state, err := evalConstant(step.State, shape)
		w.recordError(err)
		options := w.getPlacementOptions(schemas.Address{}, &schemas.Resource{})
		return fmt.Sprintf("%s.get(%s, %s, %s, %s)", formatMember(token), quoteTypeScript(step.Target()), quoteTypeScript(step.ID),
			w.formatNode(w.toNode(state), carried, 0), formatObject(options, 0))
	})
}

// addToTypeScript omits the version, which the generated SDK supplies.
func (o resourceOptions) addToTypeScript(options map[string]string, token string) {
	addList := func(name string, items []string) {
		if len(items) > 0 {
			options[name] = shapes.EncodeJSON(trace.StringList(items))
		}
	}
	addList("ignoreChanges", o.IgnoreChanges)
	addList("replaceOnChanges", o.ReplaceOnChanges)
	var aliases []string
	for _, address := range o.movedFrom {
		aliases = append(aliases, formatURN(address, token))
	}
	addList("aliases", aliases)
	if o.DeleteBeforeReplace {
		options["deleteBeforeReplace"] = "true"
	}
	if o.Import != "" {
		options["import"] = quoteTypeScript(o.Import)
	}
	timeouts := map[string]string{}
	for operation, duration := range o.CustomTimeouts {
		timeouts[operation] = quoteTypeScript(duration)
	}
	if len(timeouts) > 0 {
		options["customTimeouts"] = formatObject(timeouts, 1)
	}
}
