package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/hcleval"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// defaultsKey is the input in which the bridge lists the properties that it set to a default.
const defaultsKey = "__defaults"

// engineProviderInputs are the inputs of a provider resource that the engine interprets.
var engineProviderInputs = []string{"version", "pluginDownloadURL"}

type translationMode uint8

const (
	// inputMode produces a configuration: it restores references and omits defaults.
	inputMode translationMode = iota
	// derivedInputMode produces a configuration from outputs.
	derivedInputMode
	// defaultsMode only records the defaults in checked inputs.
	defaultsMode
	// outputMode produces literal values without secret marks.
	outputMode
)

// A valueTranslator converts the property values of one resource. In its results, an unknown's Text is an HCL expression.
type valueTranslator struct {
	*translator
	owner   *target
	address string
	mode    translationMode
	// referenced has the keys of the resources that the values refer to.
	referenced map[string]bool
}

func (t *translator) newValueTranslator(owner *target, mode translationMode) *valueTranslator {
	return &valueTranslator{translator: t, owner: owner, address: owner.getAddress(), mode: mode, referenced: map[string]bool{}}
}

// A location is the Terraform value that a node is translated to.
type location struct {
	ty cty.Type
	// property is the innermost field around the value. It is nil in a dynamic value, whose keys are not translated.
	property *property
	path     string
	line     int
	depth    int
	// redact is set inside a secret or a sensitive field.
	redact bool
	// dependencies are the keys of the resources that the top-level property depends on.
	dependencies []string
}

func (l location) descend(ty cty.Type, step string) location {
	l.ty, l.path, l.depth = ty, l.path+step, l.depth+1
	return l
}

func (v *valueTranslator) getPosition(at location) position {
	return position{v.owner.file, cmp.Or(at.line, v.owner.line)}
}

func (v *valueTranslator) errorf(at location, format string, args ...any) error {
	return v.getPosition(at).errorf("%s%s: %w", v.address, at.path, fmt.Errorf(format, args...))
}

func (v *valueTranslator) notef(at location, format string, args ...any) {
	v.addNoteOnce(v.getPosition(at), "%s%s: %s", v.address, at.path, fmt.Sprintf(format, args...))
}

func newExpression(text string) trace.Value { return trace.Value{Kind: trace.Unknown, Text: text} }

// translateResource translates the inputs or outputs of the owner. properties may be nil.
func (v *valueTranslator) translateResource(properties *node) (trace.Value, error) {
	return v.translateObject(cmp.Or(properties, &node{}), v.owner.caseType.properties, location{redact: properties != nil && properties.secret})
}

func (v *valueTranslator) translateObject(object *node, properties *propertySet, at location) (trace.Value, error) {
	entries, names := map[string]trace.Value{}, map[string]string{}
	for name, item := range object.entries {
		if isInternalProperty(name) || item.kind == nullNode || at.depth == 0 && v.owner.isProvider() && slices.Contains(engineProviderInputs, name) {
			continue
		}
		at.line = cmp.Or(item.line, at.line)
		p, err := properties.find(name)
		_, isAmbiguous := errors.AsType[ambiguityError](err)
		if err != nil && v.mode == inputMode && (isAmbiguous || !v.owner.isProvider() && !item.isAsset()) {
			return trace.Value{}, v.errorf(at, "%w", err)
		}
		if err != nil {
			v.notef(at, "dropped the property %s, which matches no single Terraform field", name)
			continue
		}
		inner := at.descend(p.ty, "."+p.field.Name)
		inner.property, inner.redact = p, at.redact || isSecretField(p.field, v.owner.isProvider())
		if at.depth == 0 {
			inner.dependencies = v.owner.propertyDependencies[name]
		}
		if other := names[p.field.Name]; other != "" {
			return trace.Value{}, v.errorf(inner, "both %q and %q match this field", other, name)
		}
		if names[p.field.Name] = name; name != properties.getName(p) && name != getDefaultName(p.field, !p.flattened, properties.fields) {
			v.notef(at, "assumed that the property %s is %s", name, p.field.Name)
		}
		if v.mode != outputMode && p.field.IsComputedOnly() {
			if v.mode == inputMode {
				v.notef(inner, "dropped the input, because the field is read-only")
			}
			continue
		}
		value, err := v.translateProperty(item, p, inner)
		if err != nil {
			return trace.Value{}, err
		}
		isDefault := v.mode != outputMode && slices.Contains(object.get(defaultsKey).listTexts(), name) && v.recordDefault(value, inner)
		if !isDefault && (v.mode != derivedInputMode || !value.IsZero()) {
			entries[p.field.Name] = value
		}
	}
	return trace.ObjectValue(entries), nil
}

// recordDefault makes value the default of its field and reports true, unless value must stay in the configuration.
func (v *valueTranslator) recordDefault(value trace.Value, at location) bool {
	f := at.property.field
	isAutoName := at.property.autoNamed || at.depth == 1 && strings.HasPrefix(strings.ToLower(value.Text), strings.ToLower(v.owner.name))
	if at.property.isCustomizable && at.ty.IsPrimitiveType() && value.Kind != trace.Unknown && !f.Required && !f.Computed && !at.redact && !value.Secret && !isAutoName {
		if f.Default == nil {
			f.Default = schemas.Literal(value)
			v.notef(at, "made the default that Pulumi applied the field's default")
		}
		if f.Default.String() == value.String() {
			return true
		}
	}
	if v.mode == inputMode {
		v.notef(at, "wrote the default or auto-name that Pulumi applied into the configuration")
	}
	return false
}

// translateProperty translates the value of a field, and reverses MaxItemsOne flattening.
func (v *valueTranslator) translateProperty(n *node, p *property, at location) (trace.Value, error) {
	v.hasSecret = v.hasSecret || p.field.Sensitive
	// SDKs and the engine JSON-encode the provider settings that are not strings.
	if v.owner.isProvider() && at.depth == 1 && n.kind == stringNode && p.ty != cty.String {
		if decoded := parseJSONText(n.text); decoded != nil {
			decoded.secret = decoded.secret || n.secret
			n = decoded
		}
	}
	if !isSequence(p.ty) {
		return v.translate(n, at)
	}
	flattened, isCertain := v.inferFlattening(n, p)
	// A case has one shape for each field. The list shape can express both.
	if isCertain && (!p.isShapeKnown || !flattened) {
		p.flattened, p.isShapeKnown = flattened, true
	}
	if !flattened {
		return v.translate(n, at)
	}
	element, err := v.translate(n, at.descend(p.ty.ElementType(), "[0]"))
	list := trace.ListValue(element)
	list.Secret, list.Items[0].Secret = element.Secret, false
	return list, err
}

// inferFlattening reports whether n is one element of the list or set p, rather than the whole collection.
func (v *valueTranslator) inferFlattening(n *node, p *property) (flattened, isCertain bool) {
	switch n.kind {
	case listNode:
		if !isSequence(p.ty.ElementType()) {
			return false, true
		}
		if len(n.items) > 0 && n.items[0].kind <= objectNode && n.items[0].kind != nullNode {
			return n.items[0].kind != listNode, true
		}
	case boolNode, numberNode, stringNode, objectNode, templateNode:
		return true, true
	case referenceNode:
		if _, ty, err := v.resolveReference(n); err == nil && ty != cty.DynamicPseudoType {
			return getCollectionDepth(ty) < getCollectionDepth(p.ty), true
		}
	}
	return p.flattened, false
}

func (v *valueTranslator) translate(n *node, at location) (trace.Value, error) {
	at.line, at.redact = cmp.Or(n.line, at.line), at.redact || n.secret
	if v.mode == inputMode {
		v.remainingValues -= 1 + len(n.text)/16
	}
	if v.remainingValues < 0 {
		return trace.Value{}, v.errorf(location{line: at.line}, "the inputs expand to more than %d values", maxValueCount)
	}
	if at.depth > hcleval.MaxNesting {
		return trace.Value{}, v.errorf(location{line: at.line}, "%w", errTooDeep)
	}
	value, err := v.translateUnmarked(n, at)
	if n.secret && v.mode != outputMode {
		value.Secret, v.hasSecret = true, true
	}
	return value, err
}

func (v *valueTranslator) translateUnmarked(n *node, at location) (trace.Value, error) {
	isDynamic := at.ty == cty.DynamicPseudoType
	switch {
	case n.kind == nullNode:
		return trace.Value{}, nil
	case n.kind > objectNode:
		return v.translateExpression(n, at)
	case n.isPrimitive() && (isDynamic || at.ty.IsPrimitiveType()):
		return v.translatePrimitive(n, at)
	case n.kind == objectNode && at.ty.IsObjectType() && at.property != nil && getElementType(at.property.ty).IsObjectType():
		return v.translateObject(n, at.property.getNested(), at)
	case n.kind == objectNode && (isDynamic || at.ty.IsMapType() || at.ty.IsObjectType()):
		entries := map[string]trace.Value{}
		for key, item := range n.entries {
			ty, isDeclared := adapt.EntryType(at.ty, key)
			if key == defaultsKey || !isDeclared {
				continue
			}
			var err error
			if entries[key], err = v.translate(item, at.descend(ty, "["+trace.Quote(key)+"]")); err != nil {
				return trace.Value{}, err
			}
		}
		return trace.MapValue(entries), nil
	case n.kind == listNode && (isDynamic || isSequence(at.ty) || at.ty.IsTupleType() && at.ty.Length() == len(n.items)):
		list := trace.ListValue()
		for i, item := range n.items {
			element, err := v.translate(item, at.descend(adapt.ElementType(at.ty, i), "["+strconv.Itoa(i)+"]"))
			if err != nil {
				return trace.Value{}, err
			}
			list.Items = append(list.Items, element)
		}
		return list, nil
	case n.kind == objectNode && at.ty == cty.String: // Providers accept an object for a JSON document, such as a policy.
		v.notef(at, "encoded the object as JSON, because the field is a string")
		return v.translateExpression(&node{kind: callNode, text: "jsonencode(%s)", items: []*node{new(node{kind: objectNode, keys: n.keys, items: n.items})}}, at)
	case v.mode != inputMode:
		v.notef(at, "dropped the value, which is not of the type %s", at.ty.FriendlyName())
		return trace.Value{}, nil
	default:
		return trace.Value{}, v.errorf(at, "expected a value of the type %s", at.ty.FriendlyName())
	}
}

func (v *valueTranslator) translatePrimitive(n *node, at location) (trace.Value, error) {
	value := trace.Value{Kind: map[nodeKind]trace.Kind{boolNode: trace.Bool, numberNode: trace.Number, stringNode: trace.String}[n.kind], Text: n.text}
	if n.kind == numberNode {
		number, err := strconv.ParseFloat(n.text, 64)
		if err != nil {
			return value, v.errorf(at, "the number is out of range")
		}
		if strings.ContainsAny(n.text, ".eE") {
			value = trace.FloatValue(number)
		}
	}
	if at.ty != cty.DynamicPseudoType && (n.kind != stringNode || at.ty != cty.String) {
		typed, _ := adapt.ToCty(value, cty.DynamicPseudoType) // Any primitive fits the dynamic type.
		var err error
		if value, err = adapt.FromCty(typed, at.ty); err != nil && v.mode == inputMode {
			return value, v.errorf(at, "expected a value of the type %s", at.ty.FriendlyName())
		}
	}
	if v.mode == inputMode && value.Kind == trace.String {
		if reference := v.findReference(value.Text, at.dependencies); reference != "" {
			return newExpression(reference), nil
		}
	}
	if at.redact && value.Kind != trace.Bool && value.Text != "" {
		v.notef(at, "replaced the secret with a placeholder")
		return v.secrets.replaceValue(value), nil
	}
	return value, nil
}

// findReference returns a reference to the ID or the top-level output of a dependency that equals text, or "".
func (v *valueTranslator) findReference(text string, dependencies []string) string {
	for _, key := range dependencies {
		dependency := v.targets[key]
		if dependency == nil || dependency.isProvider() || dependency == v.owner || text == "" {
			continue
		}
		field := ""
		for name, output := range dependency.outputs.entries {
			if output.kind != stringNode || output.text != text {
				continue
			}
			if p, err := dependency.caseType.properties.find(name); err == nil && p.ty == cty.String && !p.field.WriteOnly &&
				(p.field.Computed || dependency.inputs.get(name).getText() == text) {
				field = cmp.Or(field, p.field.Name)
			}
		}
		if dependency.id == text {
			field = "id"
		}
		if field != "" {
			v.referenced[key] = true
			return dependency.getAddress() + "." + field
		}
	}
	return ""
}
