package schemas

import (
	"bytes"
	"maps"
	"slices"
)

// Binary names a real provider, which a case runs instead of describing one.
type Binary struct {
	Source
	// Name is the provider's, such as "random". Only the command line says where the binary is.
	Name string
	// Random lists the paths, such as "local_file.f.content" or "output.x", whose values are
	// computed from random ones and are therefore compared only by shape.
	Random []string

	// hasSchema is set once the case has the binary's schema.
	hasSchema bool
}

func (b *Binary) grammar() grammar {
	return grammar{labels: []label{{kind: "name", value: &b.Name}}, settings: []setting{{name: "random", value: &b.Random}}}
}

// WithBinarySchema returns a copy of c with the types and functions of p that its steps use.
// It returns an error if the steps are invalid for p.
func (c *Case) WithBinarySchema(p *Provider) (*Case, error) {
	resolved := *c
	resolved.Provider, resolved.Binary = *p, clonePointer(c.Binary, func(b *Binary) { b.hasSchema = true })
	if err := resolved.ValidateSteps(); err != nil {
		return nil, err
	}
	text := resolved.Print()
	resolved.Resources, resolved.DataSources, resolved.Functions = filterMentioned(text, p.Resources), filterMentioned(text, p.DataSources), filterMentioned(text, p.Functions)
	return &resolved, nil
}

func filterMentioned[T hasName](text []byte, items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !bytes.Contains(text, []byte(item.name())) })
}

// expandBinary expands c, and checks what can be checked without running the binary.
func (c *Case) expandBinary() (*Case, error) {
	if c.Binary.hasSchema {
		return c.ExpandSteps()
	}
	v, at := &validator{provider: &Provider{}}, c.Binary.Range
	v.validateIdentifier(at, c.Binary.Name)
	if c.SDK != "" || c.Config != nil || c.Bridge != nil || len(c.Resources)+len(c.DataSources)+len(c.Functions) > 0 {
		v.addAt(at, "a provider binary defines its own schema, so the case cannot have an sdk, types, functions or bridge settings")
	}
	if len(c.Steps) == 0 {
		v.addAt(at, "the case has no steps: add an apply block")
	}
	for i, step := range c.Steps {
		if c = v.expandStep(c, i, false); step.Config != nil {
			v.declared = slices.AppendSeq(v.declared, maps.Keys(maps.Collect(c.Steps[i].Config.AllResources())))
		}
		if step.Kind == Upgrade || step.Kind == Existing || step.Kind == Drift {
			v.addAt(step.Range, "%s needs a provider that the case describes, and this one is a binary", step.Kind)
		}
	}
	return v.getResult(c)
}
