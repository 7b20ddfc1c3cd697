package convert

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// translateExpression translates a node that is not a literal.
func (v *valueTranslator) translateExpression(n *node, at location) (trace.Value, error) {
	switch n.kind {
	case unknownNode:
		return v.translateUnknown(at), nil
	case missingNode:
		return v.translateMissing(n.text, at), nil
	case referenceNode:
		text, _, err := v.resolveReference(n)
		if errors.Is(err, errNotInCase) {
			return v.translateMissing(v.describeReference(n), at), nil
		}
		if err != nil {
			return trace.Value{}, v.errorf(at, "${%s}: %w", v.describeReference(n), err)
		}
		v.referenced[n.text] = true
		return newExpression(text), nil
	}
	operands := make([]any, len(n.items))
	for i, item := range n.items {
		operand := at.descend(cty.DynamicPseudoType, "")
		operand.property = nil
		// The first of two arguments is a separator or an index.
		operand.redact = at.redact && (n.kind == templateNode && secretFragmentPattern.MatchString(item.text) || n.kind == callNode && i == len(n.items)-1)
		if n.kind == callNode && i == len(n.items)-1 && takesList(n.text) {
			operand.ty = cty.List(cty.DynamicPseudoType)
		}
		value, err := v.translate(item, operand)
		if err != nil {
			return trace.Value{}, err
		}
		if operands[i] = formatValue(value, cty.DynamicPseudoType); n.kind == templateNode {
			operands[i] = formatTemplatePart(value, i < len(n.items)-1)
		}
	}
	text := `"` + fmt.Sprint(operands...) + `"`
	if n.kind == callNode {
		text = fmt.Sprintf(n.text, operands...)
	}
	if len(text) > schemas.MaxFileSize {
		return trace.Value{}, v.errorf(at, "the expression expands to more than %d MiB", schemas.MaxFileSize>>20)
	}
	// Outputs must be literals.
	if v.mode == outputMode {
		if constant, err := evaluateText(text, nil); err == nil {
			return adapt.FromCty(constant, at.ty)
		}
		return trace.Value{}, nil
	}
	return newExpression(text), nil
}

// takesList reports whether the last operand of a callNode's format is a list.
func takesList(format string) bool {
	return slices.ContainsFunc([]string{"join(", "element(", "one("}, func(prefix string) bool { return strings.HasPrefix(format, prefix) })
}

func formatTemplatePart(value trace.Value, hasNext bool) string {
	// A "$" or "%" at the end of a literal would combine with a "{" at the start of the next part.
	endsInSigil := hasNext && strings.ContainsAny(value.Text[max(len(value.Text)-1, 0):], "$%")
	if value.Kind == trace.String && !value.Secret && !endsInSigil {
		return escapeTemplateText(value.Text)
	}
	return "${" + formatValue(value, cty.DynamicPseudoType) + "}"
}

func (v *valueTranslator) newPlaceholder(label string, at location) trace.Value {
	switch p := at.property; {
	case p == nil || !getElementType(at.ty).IsObjectType():
		return newPlaceholder(at.ty, label, at.path)
	case p.field.IsBlock() && at.ty.IsObjectType():
		return newObjectPlaceholder(p.field.Fields, label)
	case p.field.IsBlock():
		return newFieldPlaceholder(p.field, label)
	default:
		return newPlaceholder(at.ty, label, at.path)
	}
}

// translateMissing returns a placeholder for a value that the input describes but does not contain.
func (v *valueTranslator) translateMissing(description string, at location) trace.Value {
	label := description
	switch description {
	case "":
		// Ciphertext changes with every encryption, so it cannot identify a secret.
		label = v.address + at.path
		v.notef(at, "replaced the encrypted secret with a placeholder that is the same in every step")
	case assetDescription:
		label = "asset" + at.path
		fallthrough
	default:
		v.notef(at, "replaced %s with a placeholder", description)
	}
	if !at.redact {
		return v.newPlaceholder(label, at)
	}
	if at.ty == cty.Number {
		return v.secrets.replaceValue(trace.Value{Kind: trace.Number, Text: label})
	}
	return v.newPlaceholder(v.secrets.getPlaceholder(label), at)
}

// translateUnknown returns an expression that is unknown as long as the ID of a dependency is.
func (v *valueTranslator) translateUnknown(at location) trace.Value {
	if v.mode != inputMode {
		return trace.Value{}
	}
	for _, key := range slices.Concat(at.dependencies, v.owner.dependencies) {
		dependency := v.targets[key]
		if dependency == nil || dependency.isProvider() || dependency == v.owner {
			continue
		}
		v.referenced[key] = true
		id := dependency.getAddress() + ".id"
		if v.notef(at, "derived the unknown value from %s", id); at.ty == cty.String {
			return newExpression(id)
		}
		placeholder := v.newPlaceholder("unknown"+at.path, at)
		text := fmt.Sprintf("[%s][0 * length(%s)]", formatValue(placeholder, at.ty), id)
		if at.property != nil && at.property.field.IsBlock() {
			v.referencedFields[text] = slices.DeleteFunc(slices.Clone(at.property.field.Fields), func(f *schemas.Field) bool { return !f.Required })
		}
		return newExpression(text)
	}
	return v.translateMissing("the unknown value of "+v.address+at.path, at)
}

var errNotInCase = errors.New("the resource is not in the case")

func (v *valueTranslator) describeReference(n *node) string {
	description := n.text
	if dropped := v.dropped[n.text]; dropped != nil {
		description = dropped.name
	} else if kept := v.targets[n.text]; kept != nil {
		description = kept.name
	}
	for _, step := range n.path {
		description += "." + cmp.Or(step.key, strconv.Itoa(step.index))
	}
	return description
}

// resolveReference returns the Terraform expression for a reference, in Pulumi's shape, and its shallow type.
func (v *valueTranslator) resolveReference(n *node) (string, cty.Type, error) {
	source := v.targets[n.text]
	switch {
	case source == nil || source.isProvider() || len(n.path) == 1 && n.path[0].key == "urn":
		return "", cty.NilType, errNotInCase
	case len(n.path) == 0 && !source.isInvoke: // A resource stands for its ID.
		return source.getAddress() + ".id", cty.String, nil
	}
	text, ty, properties := source.getAddress(), cty.EmptyObject, source.caseType.properties
	for i, step := range n.path {
		switch {
		case ty.IsObjectType() && !step.isIndex:
			p, err := properties.find(step.key)
			if err != nil {
				return "", cty.NilType, err
			}
			v.hasSecret = v.hasSecret || p.field.Sensitive
			text, ty = text+"."+p.field.Name, p.ty
			if isSequence(ty) && isFlattenedAt(properties, p, n.path[i:]) {
				text, ty = "one("+text+")", ty.ElementType()
			}
			properties = p.getNested()
		case step.isIndex && ty.IsSetType():
			text, ty = fmt.Sprintf("tolist(%s)[%d]", text, step.index), ty.ElementType()
		case step.isIndex && (ty.IsListType() || ty == cty.DynamicPseudoType):
			text, ty = fmt.Sprintf("%s[%d]", text, step.index), adapt.ElementType(ty, step.index)
		case !step.isIndex && (ty.IsMapType() || ty == cty.DynamicPseudoType):
			ty, _ = adapt.EntryType(ty, step.key)
			text += "[" + trace.Quote(step.key) + "]"
		default:
			return "", cty.NilType, fmt.Errorf("a value of the type %s has no such element", ty.FriendlyName())
		}
	}
	v.referencedFields[text] = properties.fields
	v.hasSecret = v.hasSecret || properties.fields.Any(func(f *schemas.Field) bool { return f.Sensitive })
	return text, ty, nil
}

// isFlattenedAt reports whether the list or set p is flattened, given a path that starts with its name.
func isFlattenedAt(properties *propertySet, p *property, path propertyPath) bool {
	switch {
	case len(path) > 1 && !isSequence(p.ty.ElementType()):
		return !path[1].isIndex && path[1].key != "*"
	case p.isShapeKnown:
		return p.flattened
	default: // Only a name that pluralization changes reveals the shape.
		return p.flattened == (path[0].key == getDefaultName(p.field, p.flattened, properties.fields))
	}
}

// translateIgnoreChanges returns the owner's ignoreChanges as an ignore_changes expression, or nil.
func (v *valueTranslator) translateIgnoreChanges() (*schemas.Expr, error) {
	var paths []string
	for _, text := range v.owner.ignoreChanges {
		if text == "*" {
			return schemas.ParseExpr("all")
		}
		path, err := parsePropertyPath(text)
		var translated string
		var isComplete bool
		if err == nil {
			translated, isComplete, err = translateIgnoredPath(path, v.owner.caseType.properties)
		}
		switch {
		case err != nil: // Pulumi accepts a path that matches nothing.
			v.notef(location{}, "dropped %s from ignoreChanges: %v", text, err)
			continue
		case !isComplete:
			v.notef(location{}, "widened %s in ignoreChanges to %s, because Terraform has no wildcard and cannot index a set", text, translated)
		}
		if !slices.Contains(paths, translated) {
			paths = append(paths, translated)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return v.parse("[" + strings.Join(paths, ", ") + "]")
}

// translateIgnoredPath returns the longest prefix of path that Terraform can express.
func translateIgnoredPath(path propertyPath, properties *propertySet) (text string, isComplete bool, err error) {
	ty := cty.EmptyObject
	for i, step := range path {
		switch {
		case ty.IsObjectType() && !step.isIndex && (i == 0 || step.key != "*"):
			p, err := properties.find(step.key)
			if err != nil {
				return "", false, err
			}
			text, ty = strings.TrimPrefix(text+"."+p.field.Name, "."), p.ty
			if ty.IsListType() && i < len(path)-1 && isFlattenedAt(properties, p, path[i:]) {
				text, ty = text+"[0]", ty.ElementType()
			}
			properties = p.getNested()
		case ty.IsListType() && step.isIndex:
			text, ty = fmt.Sprintf("%s[%d]", text, step.index), ty.ElementType()
		case ty.IsMapType() && !step.isIndex && step.key != "*":
			text, ty = text+"["+trace.Quote(step.key)+"]", ty.ElementType()
		case i == 0:
			return "", false, errors.New("the path must start with a property name")
		default:
			return text, false, nil
		}
	}
	return text, true, nil
}

func (v *valueTranslator) parse(text string) (*schemas.Expr, error) {
	expr, err := schemas.ParseExpr(text)
	if err != nil {
		return nil, v.errorf(location{}, "%w", err)
	}
	return expr, nil
}

// formatValue returns the HCL for a translated value. An object of the type ty gets a null for each omitted attribute,
// as Terraform requires.
func formatValue(value trace.Value, ty cty.Type) string {
	if value.Secret {
		value.Secret = false
		return "sensitive(" + formatValue(value, ty) + ")"
	}
	var items []string
	switch value.Kind {
	case trace.Unknown:
		return value.Text
	case trace.List:
		for i, item := range value.Items {
			items = append(items, formatValue(item, adapt.ElementType(ty, i)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case trace.Map, trace.Object:
		keys := value.Keys
		if ty.IsObjectType() && len(ty.AttributeTypes()) > 0 {
			keys = slices.Sorted(maps.Keys(ty.AttributeTypes()))
		}
		for _, key := range keys {
			itemType, isDeclared := adapt.EntryType(ty, key)
			if !isDeclared {
				itemType = cty.DynamicPseudoType
			}
			items = append(items, formatKey(key)+" = "+formatValue(value.Get(key), itemType))
		}
		if len(items) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(items, ", ") + " }"
	default:
		return value.String()
	}
}

func formatKey(key string) string {
	entry := trace.MapValue(map[string]trace.Value{key: {}}).String()
	return strings.TrimSuffix(strings.TrimPrefix(entry, "{ "), " = null }")
}

// buildBody returns the attributes and blocks that configure object.
func (v *valueTranslator) buildBody(object trace.Value, fields schemas.Fields) (body schemas.Body, err error) {
	source := v.owner.toSource()
	for i, name := range object.Keys {
		f, value := fields.Get(name), object.Items[i]
		value.Secret = value.Secret || object.Secret
		if !f.HasBlockSyntax() {
			expr, err := v.parse(formatValue(value, getShallowType(f)))
			if err != nil {
				return body, err
			}
			body.Attributes = append(body.Attributes, &schemas.Attribute{Source: source, Name: name, Expr: expr})
			continue
		}
		elements := value.Items
		if f.Nesting == schemas.Single || value.Kind == trace.Unknown {
			elements = []trace.Value{value}
		}
		for _, element := range elements {
			block := &schemas.Block{Source: source, Type: name}
			element.Secret = element.Secret || value.Secret // A block cannot be sensitive, but its attributes can.
			switch {
			case element.Kind == trace.Null:
				continue
			case element.Kind != trace.Unknown:
				block.Body, err = v.buildBody(element, f.Fields)
			case value.Kind == trace.Unknown && f.Nesting != schemas.Single:
				block, err = v.buildDynamicBlock(f, element.Text, v.referencedFields[element.Text])
			default:
				block, err = v.buildDynamicBlock(f, wrapOptionalElement(element.Text), v.referencedFields[element.Text])
			}
			if err != nil {
				return body, err
			}
			body.Blocks = append(body.Blocks, block)
		}
	}
	return body, nil
}

func wrapOptionalElement(expression string) string {
	return "[for element in [" + expression + "] : element if element != null]"
}

// buildDynamicBlock returns a block that copies each object in collection, whose fields are sourceFields, to the block f.
func (v *valueTranslator) buildDynamicBlock(f *schemas.Field, collection string, sourceFields schemas.Fields) (*schemas.Block, error) {
	forEach, err := v.parse(collection)
	block := &schemas.Block{Source: v.owner.toSource(), Type: f.Name, ForEach: forEach}
	for _, nested := range f.Fields {
		source, value := sourceFields.Get(nested.Name), f.Name+".value."+nested.Name
		switch {
		case err != nil:
			return nil, err
		case source == nil || nested.IsComputedOnly():
		case nested.HasBlockSyntax():
			if nested.Nesting == schemas.Single {
				value = wrapOptionalElement(value)
			}
			var inner *schemas.Block
			inner, err = v.buildDynamicBlock(nested, value, getNestedFields(source))
			block.Blocks = append(block.Blocks, inner)
		default:
			block.Attributes = append(block.Attributes, &schemas.Attribute{Source: block.Source, Name: nested.Name, Expr: schemas.MustParseExpr(value)})
		}
	}
	return block, err
}
