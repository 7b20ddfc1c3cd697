package redact

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"go.yaml.in/yaml/v3"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/secretname"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Finder collects secrets. The zero value is ready to use, and safe for concurrent use.
type Finder struct {
	texts sync.Map
	// fields is the set of fields that are secret although their schema does not mark them.
	fields sync.Map
}

// Mask returns a mask for the secrets collected so far.
func (f *Finder) Mask() *Mask {
	var texts []string
	for text := range f.texts.Range {
		texts = append(texts, text.(string))
	}
	return newMask(texts)
}

// AddField makes the values of a field secret.
func (f *Finder) AddField(field *schemas.Field) { f.fields.Store(field, true) }

// AddMarked adds the parts of values that are marked secret.
func (f *Finder) AddMarked(values ...trace.Value) {
	for _, v := range values {
		f.addValue(v, nil, false)
	}
}

// Add adds one secret.
func (f *Finder) Add(text string) {
	// SDKv2's getters return 0 for unset fields, and the in-memory backend's values are not secret.
	if strings.TrimSpace(text) != "" && text != "0" && text != schemas.ComputedText {
		f.texts.Store(text, true)
	}
	// Pulumi's display decodes a string that is a JSON or YAML document, and prints its parts.
	var document yaml.Node
	if strings.ContainsAny(text, "{[\n") && yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 && document.Content[0].Kind != yaml.ScalarNode {
		f.addScalars(&document)
	}
}

// addScalars adds the values in node that are long enough to identify a secret. Keys are left out.
func (f *Finder) addScalars(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && len(node.Value) >= minSubstringLength {
		f.texts.Store(node.Value, true)
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			f.addScalars(child)
		}
	}
}

// AddEnvironment adds the variables that are named like secrets. A provider may read any of
// them in code that no schema describes.
func (f *Finder) AddEnvironment() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= minSubstringLength && secretname.Matches(name) {
			f.Add(value)
		}
	}
}

func (f *Finder) isSecret(field *schemas.Field) bool {
	_, added := f.fields.Load(field)
	return field.Sensitive || field.WriteOnly || added
}

// value adds the parts of v that are marked secret or are in a secret field. Fields are those
// of the objects in v.
func (f *Finder) addValue(v trace.Value, fields schemas.Fields, secret bool) {
	if secret = secret || v.Secret; secret && (v.Kind == trace.String || v.Kind == trace.Number) {
		f.Add(v.Text)
	}
	for i, item := range v.Items {
		var field *schemas.Field
		if v.Kind == trace.Object {
			field = fields.Get(v.Keys[i])
		} else if secret && v.Kind == trace.Map && len(v.Keys[i]) >= minSubstringLength {
			f.Add(v.Keys[i])
		}
		if field == nil {
			f.addValue(item, fields, secret)
		} else {
			f.addValue(item, field.Fields, secret || f.isSecret(field))
		}
	}
}

func getFieldsAt(release *schemas.Provider, address string) schemas.Fields {
	parsed := schemas.ParseAddress(address)
	if parsed.Kind == schemas.ProviderKind {
		return release.ConfigFields()
	}
	return cmp.Or(release.TypeAt(parsed.WithoutDeposed().String()), &schemas.Type{}).Fields
}

// AddTrace adds the secrets in one side's trace.
func (f *Finder) AddTrace(c *schemas.Case, steps trace.Trace) {
	for i, release := range c.Releases()[:len(steps)] {
		add := func(address string, v trace.Value) { f.addValue(v, getFieldsAt(release, address), false) }
		for _, call := range steps[i].Calls {
			for _, input := range call.Inputs {
				add(call.Address, input)
			}
		}
		for address, change := range steps[i].Changes {
			add(address, change.Planned)
		}
		for address, stored := range steps[i].State {
			add(address, stored.Value)
		}
		for address, result := range steps[i].Results {
			add(address, result)
		}
	}
}

// AddCase adds the secrets in the source of a case. A step that fails early passes them to no callback.
func (f *Finder) AddCase(c *schemas.Case) {
	for i, release := range c.Releases() {
		release.ConfigFields().Any(func(field *schemas.Field) bool {
			// Many providers leave a token unmarked, since Terraform never prints their configuration.
			if field.Type == cty.String && secretname.Matches(field.Name) {
				f.AddField(field)
			}
			return false
		})
		for _, t := range slices.Concat(release.Resources, release.DataSources, []*schemas.Type{{Fields: release.ConfigFields()}}) {
			t.Fields.Any(func(field *schemas.Field) bool {
				// The default of a provider's setting often comes from the environment.
				f.addConstant(field.Default, cty.DynamicPseudoType, nil, f.isSecret(field))
				f.addConstant(field.Value, cty.DynamicPseudoType, nil, f.isSecret(field))
				return false
			})
		}
		if step := c.Steps[i]; step.Config != nil {
			f.addConfig(step.Config, release, map[string]cty.Value{})
		} else if t := cmp.Or(release.Type(false, step.Type), release.TypeAt(step.Address)); t != nil {
			f.addConstant(step.State, t.AllFields().ObjectType(), t.Fields, false)
		}
	}
}

func (f *Finder) addConstant(e *schemas.Expr, ty cty.Type, fields schemas.Fields, secret bool) {
	if e != nil {
		v, _ := e.EvalAs(schemas.Context(nil), ty) // An expression that fails has no value to redact.
		f.addValue(v, fields, secret)
	}
}

// addConfig evaluates a module with all resources unknown. known holds its arguments.
func (f *Finder) addConfig(c *schemas.Config, release *schemas.Provider, known map[string]cty.Value) {
	var eval func(e *schemas.Expr) cty.Value
	buildContext := func(references []schemas.Reference) *hcl.EvalContext {
		values := map[string]cty.Value{}
		for _, r := range references {
			if _, done := known[r.Address]; !done {
				known[r.Address] = cty.DynamicVal
				address := schemas.ParseAddress(r.Address)
				if i := slices.IndexFunc(c.Locals, func(a *schemas.Attribute) bool {
					return address == schemas.Address{Kind: schemas.LocalKind, Name: a.Name}
				}); i >= 0 {
					known[r.Address] = eval(c.Locals[i].Expr)
				} else if address.IsManaged() && address.Type == userprovider.HelperType {
					known[r.Address] = cty.ObjectVal(schemas.Variables{userprovider.HelperZero: cty.Zero})
				}
			}
			values[r.Address] = known[r.Address]
		}
		return schemas.Context(schemas.NestVariables(values))
	}
	add := func(v cty.Value, secret bool) {
		converted, _ := adapt.FromCty(v, v.Type()) // As above.
		f.addValue(converted, nil, secret)
	}
	eval = func(e *schemas.Expr) cty.Value {
		v, _ := e.Eval(buildContext(e.References())) // As above.
		add(v, false)
		return v
	}
	for _, variable := range c.Variables {
		address := schemas.Address{Kind: schemas.VariableKind, Name: variable.Name}.String()
		if _, given := known[address]; !given && variable.Default != nil {
			known[address] = eval(variable.Default)
		}
		if v, given := known[address]; given {
			add(v, variable.Sensitive)
		}
	}
	for _, local := range c.Locals {
		eval(local.Expr)
	}
	for _, output := range c.Outputs {
		add(eval(output.Value), output.Sensitive)
	}
	addBody := func(b *schemas.Body, explicit *schemas.Expr, fields schemas.Fields) {
		v, _ := b.Eval(buildContext(b.References()), fields) // As above.
		f.addValue(v, fields, false)
		f.addConstant(explicit, cty.DynamicPseudoType, nil, false)
	}
	for _, p := range c.Providers {
		addBody(&p.Body, p.PulumiInputs, release.ConfigFields())
	}
	for _, r := range c.Resources {
		addBody(&r.Body, r.PulumiInputs, getFieldsAt(release, r.Address()))
	}
	for _, m := range c.Modules {
		arguments := map[string]cty.Value{}
		for _, argument := range m.Arguments {
			arguments[schemas.Address{Kind: schemas.VariableKind, Name: argument.Name}.String()] = eval(argument.Expr)
		}
		f.addConfig(&m.Config, release, arguments)
	}
}
