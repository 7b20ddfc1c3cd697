package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A flatConfig is a configuration with the contents of its modules moved to the root under unique names. A local
// component shares its caller's scope in the same way, so its inputs and outputs need no conversion.
type flatConfig struct {
	schemas.Config
	// resources maps each full address to the renamed resource.
	resources map[string]*schemas.Resource
	// namePrefixes maps the prefix of each module's addresses to that of its names.
	namePrefixes map[string]string
}

func flatten(config *schemas.Config) *flatConfig {
	flat := &flatConfig{resources: map[string]*schemas.Resource{}, namePrefixes: map[string]string{"": ""}}
	for address := range config.AllModules() {
		flat.namePrefixes[address+"."] = fmt.Sprintf("_m%d_", len(flat.namePrefixes))
	}
	root := moduleScope{flat, config, ""}
	flat.Variables = slices.Clone(config.Variables)
	for _, o := range config.Outputs {
		flat.Outputs = append(flat.Outputs, &schemas.Output{Name: o.Name, Sensitive: o.Sensitive, Value: root.rename(o.Value, nil)})
	}
	for _, p := range config.Providers {
		renamed := *p
		renamed.Body = *mapExprs(&p.Body, nil, root.rename)
		flat.Providers = append(flat.Providers, &renamed)
	}
	root.addContents()
	return flat
}

// A moduleScope renames the references of one module.
type moduleScope struct {
	flat   *flatConfig
	config *schemas.Config
	prefix string
}

func (s moduleScope) addLocal(name string, e *schemas.Expr) {
	s.flat.Locals = append(s.flat.Locals, &schemas.Attribute{Name: s.flat.namePrefixes[s.prefix] + name, Expr: e})
}

func (s moduleScope) addContents() {
	for _, local := range s.config.Locals {
		s.addLocal(local.Name, s.rename(local.Expr, nil))
	}
	for _, r := range s.config.Resources {
		renamed := *r
		renamed.Name, renamed.Body = s.flat.namePrefixes[s.prefix]+r.Name, *mapExprs(&r.Body, nil, s.rename)
		s.flat.Resources, s.flat.resources[s.prefix+r.Address()] = append(s.flat.Resources, &renamed), &renamed
	}
	for _, m := range s.config.Modules {
		inner := moduleScope{s.flat, &m.Config, s.prefix + m.Address() + "."}
		for _, v := range m.Variables {
			passed := *v
			if i := slices.IndexFunc(m.Arguments, func(a *schemas.Attribute) bool { return a.Name == v.Name }); i >= 0 {
				passed.Default = s.rename(m.Arguments[i].Expr, nil)
			}
			passed.Name = s.flat.namePrefixes[inner.prefix] + v.Name
			s.flat.Variables = append(s.flat.Variables, &passed)
		}
		for _, o := range m.Outputs {
			name := s.flat.namePrefixes[inner.prefix] + outputNamePrefix + o.Name
			s.flat.Variables = append(s.flat.Variables, &schemas.Variable{Name: name, Type: cty.DynamicPseudoType, Sensitive: o.Sensitive, Default: inner.rename(o.Value, nil)})
		}
		inner.addContents()
	}
}

const outputNamePrefix = "_output_"

func (s moduleScope) rename(e *schemas.Expr, bound []string) *schemas.Expr {
	var edits []schemas.Edit
	for _, r := range e.References(bound...) {
		if a := schemas.ParseAddress(r.Address); a.Kind == schemas.ModuleKind {
			edits = append(edits, s.replaceModuleReference(r, s.config.Module(a.Label())))
		} else if s.prefix != "" {
			a.Name, a.Key = s.flat.namePrefixes[s.prefix]+a.Label(), ""
			edits = append(edits, schemas.Edit{Range: r.AddressRange(), Text: a.String()})
		}
	}
	if len(edits) == 0 {
		return e
	}
	return schemas.MustParseExpr("(" + e.ApplyEdits(edits) + "\n)") // Each edit replaces a term with a term.
}

// replaceModuleReference returns the output that r names, or else an object of all outputs.
func (s moduleScope) replaceModuleReference(r schemas.Reference, m *schemas.Module) schemas.Edit {
	prefix := "var." + s.flat.namePrefixes[s.prefix+m.Address()+"."] + outputNamePrefix
	if len(r.Rest) > 0 {
		if output, ok := r.Rest[0].(hcl.TraverseAttr); ok {
			return schemas.Edit{Range: hcl.RangeBetween(r.AddressRange(), output.SrcRange), Text: prefix + output.Name}
		}
	}
	var entries []string
	for _, o := range m.Outputs {
		entries = append(entries, trace.Quote(o.Name)+" = "+prefix+o.Name)
	}
	return schemas.Edit{Range: r.AddressRange(), Text: "({" + strings.Join(entries, ", ") + "})"}
}
