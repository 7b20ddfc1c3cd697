package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// RewriteAsDelivered returns a copy of c in which each top-level field that has a finding for which isLossy is true is
// set to the raw config that the provider received under Pulumi. A field that also has a new finding in its raw config
// is left alone. It returns nil if no field could be rewritten.
func RewriteAsDelivered(c *schemas.Case, terraform, pulumi trace.Trace, findings []Finding, isLossy func(Finding) bool) *schemas.Case {
	type fieldKey struct {
		step          int
		address, name string
	}
	lossy, unexplained := map[fieldKey]bool{}, map[fieldKey]bool{}
	for _, f := range findings {
		if f.Part == trace.PartConfig && len(f.Path) > 0 {
			key := fieldKey{f.Step, f.Address, f.Path[0].Key}
			lossy[key], unexplained[key] = lossy[key] || isLossy(f), unexplained[key] || f.Known == ""
		}
	}
	rewritten, releases, changed := c.Clone(), c.Releases(), false
	for key, isLossy := range lossy {
		config, release := rewritten.Steps[key.step-1].Config, releases[key.step-1]
		if !isLossy || unexplained[key] || config == nil {
			continue
		}
		fields := release.ConfigFields()
		if t := release.TypeAt(key.address); t != nil {
			fields = t.AllFields()
		}
		tf, pu := findRawConfig(terraform[key.step-1], key.address), findRawConfig(pulumi[key.step-1], key.address)
		if body, field := findOnlyBody(config, key.address), fields.Get(key.name); body != nil && field != nil && pu.Kind != trace.Null {
			changed = rewriteField(body, field, tf.Get(key.name), pu.Get(key.name)) || changed
		}
	}
	if !changed {
		return nil
	}
	return rewritten
}

// findRawConfig returns the raw config of the first call for address, which has the unknowns of the plan.
func findRawConfig(step trace.Step, address string) trace.Value {
	for _, call := range step.Calls {
		if config := call.Inputs[trace.PartConfig]; call.Address == address && !call.Probe && config.Kind != trace.Null {
			return config
		}
	}
	return trace.Value{}
}

// findOnlyBody returns the block that the calls at address come from, or nil if several blocks share that address.
func findOnlyBody(config *schemas.Config, address string) *schemas.Body {
	var bodies []*schemas.Body
	for other, r := range config.AllResources() {
		if schemas.ParseAddress(other).CallAddress().String() == address {
			bodies = append(bodies, &r.Body)
		}
	}
	for _, p := range config.Providers {
		if address == providerAddress {
			bodies = append(bodies, &p.Body)
		}
	}
	if len(bodies) != 1 {
		return nil
	}
	return bodies[0]
}

// rewriteField replaces field in body with the literal delivered, and reports whether it changed anything. A literal
// cannot be unknown, so where there is an unknown it descends into static blocks.
func rewriteField(body *schemas.Body, field *schemas.Field, configured, delivered trace.Value) (changed bool) {
	if configured.Equal(delivered) {
		return false
	}
	if !configured.HasUnknown() && !delivered.HasUnknown() {
		literal := schemas.BodyOf(trace.ObjectValue(map[string]trace.Value{field.Name: delivered}), schemas.Fields{field})
		body.Attributes = append(slices.DeleteFunc(body.Attributes, func(a *schemas.Attribute) bool { return a.Name == field.Name }), literal.Attributes...)
		body.Blocks = append(slices.DeleteFunc(body.Blocks, func(b *schemas.Block) bool { return b.Type == field.Name }), literal.Blocks...)
		return true
	}
	if field.Nesting == schemas.Single {
		configured, delivered = trace.ListValue(configured), trace.ListValue(delivered)
	}
	blocks := body.SelectField(field.Name).Blocks
	isDynamic := func(b *schemas.Block) bool { return b.ForEach != nil }
	if len(blocks) != len(configured.Items) || len(blocks) != len(delivered.Items) || field.IsSet() && len(blocks) > 1 || slices.ContainsFunc(blocks, isDynamic) {
		return false
	}
	for i, block := range blocks {
		for _, inner := range field.Fields {
			changed = rewriteField(&block.Body, inner, configured.Items[i].Get(inner.Name), delivered.Items[i].Get(inner.Name)) || changed
		}
	}
	return changed
}
