package minimize

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// walkStep reduces step. release is the unreduced provider at that step.
func (k *reducer) walkStep(step *schemas.Step, release *schemas.Provider) {
	k.release, k.partial = release, step.Config == nil
	if step.Config != nil {
		k.reduceConfig("", step.Config)
	}
	if step.State == nil {
		return
	}
	location, name := string(step.Kind), step.Type
	if step.Kind == schemas.Drift {
		name = schemas.ParseAddress(step.Address).Type
	} else if resetSetting(k, rankMember, location, "state", &step.State); step.State == nil {
		return
	}
	step.State = k.reduceValue(location, step.State, shape{object: new(k.getScope(false, name))})
}

func (k *reducer) getScope(data bool, name string) scope {
	t := k.release.Type(data, name)
	return scope{t, typePath(data, name), t.AllFields()}
}

func attributeName(a *schemas.Attribute) string { return a.Name }

func (k *reducer) reduceConfig(location string, c *schemas.Config) {
	k.inlineReferences(location, c)
	reduceList(k, rankDeclaration, location+"provider", &c.Providers, (*schemas.ProviderConfig).Address, func(location string, p *schemas.ProviderConfig) {
		k.reduceBody(location, &p.Body, scope{k.release.Config, providerPath, k.release.ConfigFields()})
	})
	reduceList(k, rankDeclaration, location+"resource", &c.Resources, (*schemas.Resource).Address, k.reduceResource)
	reduceUntyped := func(location string, a *schemas.Attribute) { a.Expr = k.reduceValue(location, a.Expr, shape{}) }
	reduceList(k, rankMember, location+"local", &c.Locals, attributeName, reduceUntyped)
	reduceList(k, rankMember, location+"variable", &c.Variables, func(v *schemas.Variable) string { return v.Name }, func(location string, v *schemas.Variable) {
		if v.Type != cty.NilType && k.shouldReduce(rankDetail, location, "no type") {
			v.Type = cty.NilType
		}
		resetSetting(k, rankDetail, location, "sensitive", &v.Sensitive)
		v.Default = k.reduceValue(location, v.Default, shape{ty: v.Type})
	})
	reduceList(k, rankMember, location+"output", &c.Outputs, func(o *schemas.Output) string { return o.Name }, func(location string, o *schemas.Output) {
		resetSetting(k, rankDetail, location, "sensitive", &o.Sensitive)
		o.Value = k.reduceValue(location, o.Value, shape{})
	})
	reduceList(k, rankMember, location+"import", &c.Imports, nil, nil)
	reduceList(k, rankMember, location+"moved", &c.Moves, nil, nil)
	var inlined []*schemas.Module
	reduceList(k, rankDeclaration, location+"module", &c.Modules, (*schemas.Module).Address, func(location string, m *schemas.Module) {
		reduceList(k, rankMember, location+" depends_on", &m.DependsOn, strings.Clone, nil)
		reduceList(k, rankMember, location+" argument", &m.Arguments, attributeName, reduceUntyped)
		if k.reduceConfig(location+" ", &m.Config); k.shouldReduce(rankDeclaration, location, "inline") {
			inlined = append(inlined, m)
		}
	})
	for _, m := range inlined {
		inlineModule(c, m)
	}
}

func (k *reducer) reduceResource(location string, r *schemas.Resource) {
	reduceList(k, rankMember, location+" depends_on", &r.DependsOn, strings.Clone, nil)
	resetSetting(k, rankMember, location, "provider", &r.ProviderAlias)
	resetSetting(k, rankMember, location, "create_before_destroy", &r.CreateBeforeDestroy)
	k.reduceOptionalExpr(location, "pulumi_inputs", &r.PulumiInputs)
	r.PulumiInputs = k.reduceValue(location+" pulumi_inputs", r.PulumiInputs, shape{})
	s := k.getScope(r.Data, r.Type)
	k.reducePathList(location, "ignore_changes", &r.IgnoreChanges, r.IgnoredPaths, s)
	k.reducePathList(location, "replace_on_changes", &r.ReplaceOnChanges, r.GetReplaceOnChangesPaths, s)
	k.reduceBody(location, &r.Body, s)
}

// reducePathList reduces the lifecycle setting called name, which may be nil. getPaths parses it.
func (k *reducer) reducePathList(location, name string, setting **schemas.Expr, getPaths func(schemas.Fields) ([]trace.Path, error), s scope) {
	if k.reduceOptionalExpr(location, name, setting); *setting == nil {
		return
	}
	if _, isList := (*setting).Syntax().(*hclsyntax.TupleConsExpr); !isList {
		return
	}
	paths, _ := getPaths(s.fields)
	var texts []string
	reduceList(k, rankDetail, location+" "+name, &paths, nil, func(location string, path trace.Path) {
		if len(path) > 1 && k.shouldReduce(rankDetail, location, "shorten") {
			path = path[:len(path)-1]
		}
		if path = k.rewritePath(path, s); len(path) > 0 {
			texts = append(texts, path.String())
		}
	})
	if *setting = nil; len(texts) > 0 {
		*setting, _ = schemas.ParseExpr("[" + strings.Join(texts, ", ") + "]")
	}
}

// rewritePath returns path adjusted for the selected actions on the fields along it.
func (k *reducer) rewritePath(path trace.Path, s scope) trace.Path {
	if len(path) == 0 {
		return nil
	}
	f, prefixLength := s.fields.Get(path[0].Key), 1
	if f.IsBlock() && f.Nesting != schemas.Single {
		prefixLength = min(2, len(path))
	}
	switch action := k.getFieldAction(s, f); {
	case action == removeField:
		return nil
	case action == hoistField:
		return k.rewritePath(path[prefixLength:], s.inside(f))
	case action != keepField:
		return path[:1]
	case f.IsBlock():
		return slices.Concat(path[:prefixLength], k.rewritePath(path[prefixLength:], s.inside(f)))
	default:
		return path
	}
}

func (k *reducer) reduceBody(location string, b *schemas.Body, s scope) {
	var out schemas.Body
	for _, a := range b.Attributes {
		f, attributeLocation := s.fields.Get(a.Name), location+"."+a.Name
		k.configuredPaths[s.pathOf(f)] = true
		if action := k.getFieldAction(s, f); action == hoistField {
			for _, e := range k.getHoistedEntries(attributeLocation, a.Expr, s, f) {
				if value, err := schemas.ParseExpr(e.value); err == nil {
					out.Attributes = append(out.Attributes, &schemas.Attribute{Name: e.name, Expr: value})
				}
			}
		} else if action != removeField && !k.shouldReduce(rankDetail, attributeLocation, "unset") {
			a.Expr = k.reduceFieldValue(attributeLocation, a.Expr, s, f, action)
			out.Attributes = append(out.Attributes, a)
		}
	}
	done := map[string]bool{}
	for _, block := range b.Blocks {
		if !done[block.Type] {
			done[block.Type] = true
			k.reduceBlocks(location+"."+block.Type, &out, b.SelectField(block.Type).Blocks, s)
		}
	}
	*b = out
}

// reduceBlocks reduces the blocks of one type and appends the result to out.
func (k *reducer) reduceBlocks(location string, out *schemas.Body, blocks []*schemas.Block, s scope) {
	f := s.fields.Get(blocks[0].Type)
	k.configuredPaths[s.pathOf(f)] = true
	action, inner := k.getFieldAction(s, f), s.inside(f)
	if action != keepField && action != hoistField {
		return
	}
	inner.fields, _ = f.BlockFields()
	reduceList(k, rankMember, location, &blocks, nil, func(location string, block *schemas.Block) {
		if block.ForEach != nil && (k.shouldReduce(rankMember, location, "static") || action == hoistField) {
			makeStatic(block)
		}
		block.ForEach = k.reduceValue(location+" for_each", block.ForEach, shape{})
		k.reduceBody(location, &block.Body, inner)
	})
	switch {
	case action == keepField:
		out.Blocks = append(out.Blocks, blocks...)
	case len(blocks) > 0:
		out.Attributes = append(out.Attributes, blocks[0].Attributes...)
		out.Blocks = append(out.Blocks, blocks[0].Blocks...)
	}
}
