package convert

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// cloud collects the outputs of an export or a log, which become the behavior of the case's in-memory cloud.
type cloud struct {
	// behaviors is in the order of first observation, which keeps the notes deterministic.
	behaviors []*behavior
	bySetting map[**schemas.Expr]*behavior
}

type behaviorKind uint8

const (
	computedValue behaviorKind = iota
	normalizedValue
	assignedID
)

// A behavior is one setting of the case's schema, with the outputs that it must reproduce.
type behavior struct {
	position
	kind         behaviorKind
	setting      **schemas.Expr
	description  string
	observations []observation
	// addresses has the resources that were observed.
	addresses map[string]bool
}

// An observation is an output, and the configured attributes of the object that had it.
type observation struct{ self, output trace.Value }

func (c *cloud) record(source *target, kind behaviorKind, setting **schemas.Expr, path string, seen observation) {
	if c.bySetting == nil {
		c.bySetting = map[**schemas.Expr]*behavior{}
	}
	b := c.bySetting[setting]
	if b == nil {
		b = &behavior{position: source.position, kind: kind, setting: setting, description: source.caseType.Name + path, addresses: map[string]bool{}}
		c.bySetting[setting], c.behaviors = b, append(c.behaviors, b)
	}
	b.observations, b.addresses[source.getAddress()] = append(b.observations, seen), true
}

func (t *translator) observeResource(source *target, inputs, outputs trace.Value) {
	id := outputs.Get("id")
	if source.id != "" {
		id = trace.StringValue(source.id)
	}
	if id.Kind == trace.String && source.caseType.Fields.Get("id") == nil {
		t.cloud.record(source, assignedID, &source.caseType.ID, "", observation{inputs, id})
	}
	t.observeObject(source, source.caseType.Fields, "", inputs, outputs)
}

func (t *translator) observeObject(source *target, fields schemas.Fields, pathPrefix string, inputs, outputs trace.Value) {
	for _, f := range fields {
		input, output, path := inputs.Get(f.Name), outputs.Get(f.Name), pathPrefix+"."+f.Name
		switch {
		case input.Kind == trace.Null && f.Computed:
			// An absent output is more often trimmed from a report than null, so it keeps the cloud's default.
			if output.Kind != trace.Null {
				t.cloud.record(source, computedValue, &f.Value, path, observation{inputs, output})
			}
		case output.Kind == trace.Null || input.Kind == trace.Null && (output.IsZero() || f.Default != nil):
		case f.Nesting == schemas.Single && input.Kind != trace.Null:
			t.observeObject(source, f.Fields, path, input, output)
		case f.IsBlock() && input.Kind != trace.Null && len(input.Items) == len(output.Items):
			for _, pair := range pairElements(f, input, output) {
				t.observeObject(source, f.Fields, path, pair[0], pair[1])
			}
		case f.IsSet() && sortItems(input).Equal(sortItems(output)), input.EqualWithoutZeros(output, trace.AllZeros):
		case len(source.ignoreChanges) == 0 && !source.isInvoke && !f.IsBlock() && f.Type.IsPrimitiveType() && input.Kind != trace.Null:
			t.cloud.record(source, normalizedValue, &f.Normalize, path, observation{input, output})
		default:
			t.addNoteOnce(source.position, "%s%s: dropped the output, which differs from the input", source.getAddress(), path)
		}
	}
}

func sortItems(v trace.Value) trace.Value { return trace.SetValue(slices.Clone(v.Items)...) }

// pairElements matches the input and output elements of a block. The provider reorders those of a set.
func pairElements(f *schemas.Field, input, output trace.Value) (pairs [][2]trace.Value) {
	if !f.IsSet() {
		for i := range input.Items {
			pairs = append(pairs, [2]trace.Value{input.Items[i], output.Items[i]})
		}
		return pairs
	}
	input, output = sortItems(input), sortItems(output)
	for _, indexes := range trace.PairElements(input.Items, output.Items) {
		pairs = append(pairs, [2]trace.Value{input.Items[indexes[0]], output.Items[indexes[1]]})
	}
	return pairs
}

// applyObservations writes the value, normalize and id settings of the case's schema.
func (c *converter) applyObservations() {
	addressesByType := map[string]map[string]bool{}
	for _, step := range c.steps {
		if step.Kind != schemas.Apply {
			continue
		}
		for address, r := range step.Config.AllResources() {
			if addressesByType[r.Type] == nil {
				addressesByType[r.Type] = map[string]bool{}
			}
			if !r.Data {
				addressesByType[r.Type][address] = true
			}
		}
	}
	for _, b := range c.cloud.behaviors {
		text, isExact := b.formatExpression()
		isData := strings.HasPrefix(slices.Min(slices.Collect(maps.Keys(b.addresses))), "data.")
		if b.kind == assignedID && !isData && (!isExact || len(addressesByType[b.description]) > len(b.addresses)) {
			c.addNote(b.position, "dropped the IDs of %s, because the cloud could not keep them unique", b.description)
			continue
		}
		expr, err := schemas.ParseExpr(text)
		if err != nil {
			c.addNote(b.position, "dropped the outputs for %s, which exceed the limits of a case", b.description)
			continue
		}
		if *b.setting = expr; !isExact {
			c.addNote(b.position, "kept only the first of several outputs for %s with the same inputs", b.description)
		}
	}
}

// formatExpression returns an expression that gives each observed output. A setting applies to a whole type, so several
// outputs become a lookup table. isExact is false if the inputs do not determine the output.
func (b *behavior) formatExpression() (text string, isExact bool) {
	first := b.observations[0].output
	if b.kind == normalizedValue {
		table, isExact := b.buildTable(func(self trace.Value) string { return self.Text })
		return "try(" + table + "[tostring(value)], value)", isExact
	}
	if !slices.ContainsFunc(b.observations, func(o observation) bool { return !o.output.Equal(first) }) {
		return first.String(), b.kind != assignedID || len(b.addresses) == 1
	}
	candidates := b.listKeyFields()
	if len(candidates) == 0 {
		return first.String(), false
	}
	var table string
	var fields []string
	for i := range len(candidates) + 1 { // Try each field alone, and then all of them.
		if fields = candidates; i < len(candidates) {
			fields = candidates[i : i+1]
		}
		table, isExact = b.buildTable(func(self trace.Value) string {
			parts := make([]string, len(fields))
			for j, name := range fields {
				parts[j] = self.Get(name).Text
			}
			return strings.Join(parts, "/")
		})
		if isExact {
			break
		}
	}
	key, fallback := `"${self.`+strings.Join(fields, "}/${self.")+`}"`, first.String()
	if len(fields) == 1 {
		key = "self." + fields[0]
	}
	if b.kind == assignedID {
		fallback = `"id-${` + key + `}", ` + fallback
	}
	return "try(" + table + "[" + key + "], " + fallback + ")", isExact
}

// listKeyFields returns the primitive attributes that every observed object configures, with name first.
func (b *behavior) listKeyFields() []string {
	fields := slices.DeleteFunc(slices.Clone(b.observations[0].self.Keys), func(name string) bool {
		return slices.ContainsFunc(b.observations, func(o observation) bool {
			kind := o.self.Get(name).Kind
			return kind != trace.String && kind != trace.Number && kind != trace.Bool
		})
	})
	if i := slices.Index(fields, "name"); i > 0 {
		fields[0], fields[i] = fields[i], fields[0]
	}
	return fields
}

func (b *behavior) buildTable(getKey func(self trace.Value) string) (table string, isExact bool) {
	outputs, isExact := map[string]trace.Value{}, true
	var entries strings.Builder
	for _, o := range b.observations {
		key := getKey(o.self)
		if previous, ok := outputs[key]; ok {
			isExact = isExact && previous.Equal(o.output)
			continue
		}
		outputs[key] = o.output
		entries.WriteString(trace.Quote(key) + " = " + formatValue(o.output, cty.DynamicPseudoType) + "\n")
	}
	return "{\n" + entries.String() + "}", isExact
}
