package schemas

import "github.com/hashicorp/hcl/v2/hclsyntax"

// unsupportedFeatures maps each Terraform feature that a case rejects to the reason.
var unsupportedFeatures = map[string]string{
	"provisioner":          "a case runs no commands",
	"connection":           "a case reaches no other machine",
	"terraform":            "crosstest sets the backend and the providers itself",
	"source":               "a module's blocks are written inline, and a case reads no other source",
	"version":              "a case has one provider and inline modules, so there is no version to select",
	"providers":            "a module's resources name the provider they need themselves",
	"prevent_destroy":      "Pulumi's protect fails at another time, and never reaches the provider",
	"replace_triggered_by": "it is decided by each engine and never reaches the provider",
	"precondition":         "Pulumi has no conditions",
	"postcondition":        "Pulumi has no conditions",
	"validation":           "Pulumi has no conditions",
	"check":                "Pulumi has no check blocks",
	"removed":              "Pulumi forgets a resource by editing its state, not by a declaration",
	"ephemeral":            "the bridge does not serve ephemeral resources",
}

func (c *Config) grammar() grammar {
	locals := inline{attributes: &c.Locals}
	return grammar{children: []child{
		bindRepeated("provider", &c.Providers),
		bindRepeated("variable", &c.Variables),
		{
			blockTypes: []string{"locals"},
			open:       func(*hclsyntax.Block) node { return locals },
			each: func(yield func(string, node)) {
				if len(c.Locals) > 0 {
					yield("locals", locals)
				}
			},
		},
		{
			blockTypes: []string{"resource", "data"},
			open: func(block *hclsyntax.Block) node {
				c.Resources = append(c.Resources, &Resource{Data: block.Type == "data"})
				return c.Resources[len(c.Resources)-1]
			},
			each: func(yield func(string, node)) {
				for _, r := range c.Resources {
					yield(r.BlockType(), r)
				}
			},
		},
		bindRepeated("module", &c.Modules),
		bindRepeated("output", &c.Outputs),
		bindRepeated("import", &c.Imports),
		bindRepeated("moved", &c.Moves),
	}}
}

// BlockType returns "resource" or "data".
func (r *Resource) BlockType() string {
	if r.Data {
		return "data"
	}
	return "resource"
}

func (p *ProviderConfig) grammar() grammar {
	name, lifecycle := ProviderName, inline{settings: []setting{{name: "pulumi_inputs", value: &p.PulumiInputs}}}
	return grammar{
		labels:   []label{{kind: "name", value: &name}},
		settings: []setting{{name: "alias", value: &p.Alias}},
		children: []child{{
			blockTypes: []string{"lifecycle"},
			open:       func(*hclsyntax.Block) node { return lifecycle },
			each: func(yield func(string, node)) {
				if p.PulumiInputs != nil {
					yield("lifecycle", lifecycle)
				}
			},
		}},
		body: &p.Body,
	}
}

func (r *Resource) grammar() grammar {
	lifecycle := inline{settings: []setting{
		{name: "create_before_destroy", value: &r.CreateBeforeDestroy}, {name: "ignore_changes", value: &r.IgnoreChanges},
		{name: "replace_on_changes", value: &r.ReplaceOnChanges}, {name: "pulumi_inputs", value: &r.PulumiInputs},
	}}
	return grammar{
		labels: []label{{kind: "type", value: &r.Type}, {kind: "name", value: &r.Name}},
		settings: []setting{
			{name: "count", value: &r.Count}, {name: "for_each", value: &r.ForEach},
			{name: "provider", value: providerAlias(&r.ProviderAlias)}, {name: "depends_on", value: references(&r.DependsOn)},
		},
		children: []child{{
			blockTypes: []string{"lifecycle"},
			open:       func(*hclsyntax.Block) node { return lifecycle },
			each: func(yield func(string, node)) {
				if r.CreateBeforeDestroy || r.IgnoreChanges != nil || r.ReplaceOnChanges != nil || r.PulumiInputs != nil {
					yield("lifecycle", lifecycle)
				}
			},
		}},
		body: &r.Body,
	}
}

func (b *Block) grammar() grammar {
	content := inline{body: &b.Body}
	if b.ForEach == nil {
		return grammar(content)
	}
	return grammar{
		labels: []label{{kind: "name", value: &b.Type}},
		settings: []setting{
			{name: "for_each", value: &b.ForEach, required: true}, {name: "iterator", value: reference(&b.Iterator)},
		},
		children: []child{{
			blockTypes: []string{"content"},
			open:       func(*hclsyntax.Block) node { return content },
			each:       func(yield func(string, node)) { yield("content", content) },
		}},
	}
}

func (m *Module) grammar() grammar {
	g := m.Config.grammar()
	g.labels = []label{{kind: "name", value: &m.Name}}
	g.settings = []setting{
		{name: "count", value: &m.Count}, {name: "for_each", value: &m.ForEach}, {name: "depends_on", value: references(&m.DependsOn)},
	}
	g.attributes = &m.Arguments
	return g
}

func (v *Variable) grammar() grammar {
	return grammar{
		labels: []label{{kind: "name", value: &v.Name}},
		settings: []setting{
			{name: "type", value: variableType(v)}, {name: "default", value: &v.Default},
			{name: "sensitive", value: &v.Sensitive}, {name: "description", value: new(string)},
		},
	}
}

func (o *Output) grammar() grammar {
	return grammar{
		labels: []label{{kind: "name", value: &o.Name}},
		settings: []setting{
			{name: "value", value: &o.Value, required: true}, {name: "sensitive", value: &o.Sensitive},
			{name: "description", value: new(string)},
		},
	}
}

func (i *Import) grammar() grammar {
	return grammar{settings: []setting{
		{name: "to", value: reference(&i.To), required: true}, {name: "id", value: &i.ID, required: true},
	}}
}

func (m *Move) grammar() grammar {
	return grammar{settings: []setting{
		{name: "from", value: reference(&m.From), required: true}, {name: "to", value: reference(&m.To), required: true},
	}}
}
