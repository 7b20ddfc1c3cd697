package convert

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/internal/hcleval"
	"github.com/crosstest/crosstest/schemas"
)

// A pulumiInput is the intermediate form of a YAML program, a stack export or a log. It uses Pulumi's names and shapes.
type pulumiInput []*operation

// An operation is one run of the Pulumi engine.
type operation struct {
	position
	// kind is Apply, Plan, Refresh, Destroy, ImportStep or Get.
	kind      schemas.StepKind
	resources []*resource
	// outputs has the stack outputs of a YAML program.
	outputs *node
	// isPriorState marks the state that a log starts from. It is skipped if an earlier input supplies that state.
	isPriorState bool
}

// A resource is a custom resource, a provider or an invoke.
type resource struct {
	position
	// key identifies the resource within its input: a URN, or a key of a YAML program.
	key         string
	token, name string
	isInvoke    bool
	// isDefaultProvider is set on the provider that resources without a providerKey use.
	isDefaultProvider bool

	id     string
	inputs *node
	// inputsUnavailable is set on the prior state in the log of an older engine, which sends only the old outputs.
	inputsUnavailable bool
	// checkedInputs are the inputs after the provider applied its defaults. outputs are nil if the input has none, and
	// priorOutputs are the outputs before a refresh.
	checkedInputs, outputs, priorOutputs *node
	// replaceProperties are top-level properties that the provider reported as forcing replacement.
	replaceProperties []string

	providerKey          string
	dependencies         []string
	propertyDependencies map[string][]string
	ignoreChanges        []string
	aliasNames           []string
	timeouts             map[string]string
	importID             string
	deleteBeforeReplace  bool
	// droppedOptions names the options that a case cannot express.
	droppedOptions []string
}

const providerTokenPrefix = "pulumi:providers:"

func (r *resource) isProvider() bool { return strings.HasPrefix(r.token, providerTokenPrefix) }

func (r *resource) getPackage() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(r.token, providerTokenPrefix), ":")
	return name
}

func (r *resource) getTypeKey() typeKey { return typeKey{r.isInvoke, r.token} }

var defaultProviderPattern = regexp.MustCompile(`^default(_\d.*)?$`)

// newResourceFromURN parses urn:pulumi:STACK::PROJECT::PARENT_TYPE$TYPE::NAME.
func newResourceFromURN(at position, urn string) *resource {
	r := &resource{position: at, key: urn, name: urn}
	if parts := strings.SplitN(urn, "::", 4); len(parts) == 4 {
		r.token, r.name = parts[2][strings.LastIndex(parts[2], "$")+1:], parts[3]
	}
	r.isDefaultProvider = r.isProvider() && defaultProviderPattern.MatchString(r.name)
	return r
}

// getProviderURN removes the ID from a provider reference, URN::ID.
func getProviderURN(reference string) string {
	return reference[:max(strings.LastIndex(reference, "::"), 0)]
}

// listUnsupportedOptions returns the resource options in a checkpoint entry or a registration that a case cannot express.
func listUnsupportedOptions(members map[string]jsontext.Value) []string {
	options := []string{
		"additionalSecretOutputs", "deletedWith", "hideDiffs", "protect", "replaceOnChanges", "replaceWith", "replacementTrigger", "retainOnDelete",
	}
	return slices.DeleteFunc(options, func(name string) bool {
		return slices.Contains([]string{"", "null", "false", `""`, "[]"}, string(members[name]))
	})
}

func (in pulumiInput) recordUsage(u *usage) {
	for _, op := range in {
		for _, r := range op.resources {
			if r.isProvider() {
				continue
			}
			key := r.getTypeKey()
			if u.pulumiCounts[key]++; u.inputNames[key] == nil {
				u.inputNames[key] = map[string]bool{}
			}
			for name, value := range r.inputs.entries {
				if !isInternalProperty(name) && value.kind != nullNode && !value.isAsset() {
					u.inputNames[key][name] = true
				}
			}
		}
	}
}

// isInternalProperty reports whether the bridge or the engine added the property, as with __defaults and __meta.
func isInternalProperty(name string) bool { return strings.HasPrefix(name, "__") }

type nodeKind uint8

const (
	nullNode nodeKind = iota
	boolNode
	numberNode
	stringNode
	listNode
	objectNode
	// unknownNode is a value that was unknown in a preview.
	unknownNode
	// missingNode is a value that the input does not contain. Its text describes it, and is empty for ciphertext.
	missingNode
	// referenceNode is the property at path of the resource whose key is text.
	referenceNode
	// templateNode concatenates its items.
	templateNode
	// callNode is an HCL expression: text is a format string with a %s for each item.
	callNode
)

// A node is a Pulumi value or an expression of a YAML program. Nodes are shared, so treat them as immutable.
type node struct {
	kind   nodeKind
	secret bool
	// line is 0 in JSON inputs.
	line  int
	text  string
	items []*node
	// keys has the key of each item of an object.
	keys []string
	path propertyPath
}

// entries yields the keys and values of an object. The receiver may be nil.
func (n *node) entries(yield func(string, *node) bool) {
	if n == nil {
		return
	}
	for i, key := range n.keys {
		if !yield(key, n.items[i]) {
			return
		}
	}
}

// get returns the value at key, or nil. The receiver may be nil.
func (n *node) get(key string) *node {
	if n != nil {
		if i := slices.Index(n.keys, key); i >= 0 {
			return n.items[i]
		}
	}
	return nil
}

// getText returns the text of a primitive, or "". The receiver may be nil.
func (n *node) getText() string {
	if n == nil || !n.isPrimitive() {
		return ""
	}
	return n.text
}

// getItems returns the elements of a list, or else the node itself. The receiver may be nil.
func (n *node) getItems() []*node {
	switch {
	case n == nil || n.kind == nullNode:
		return nil
	case n.kind == listNode:
		return n.items
	default:
		return []*node{n}
	}
}

func (n *node) listTexts() []string {
	var texts []string
	for _, item := range n.getItems() {
		texts = append(texts, item.getText())
	}
	return texts
}

func (n *node) isPrimitive() bool {
	return n.kind == boolNode || n.kind == numberNode || n.kind == stringNode
}

// assetDescription is the text of the missingNode for an asset or an archive.
const assetDescription = "an asset"

func (n *node) isAsset() bool { return n.kind == missingNode && n.text == assetDescription }

func (n *node) isEmpty() bool { return n == nil || len(n.items) == 0 }

// with returns a copy of an object with value at key. The receiver may be nil.
func (n *node) with(key string, value *node) *node {
	object := &node{kind: objectNode}
	for other, item := range n.entries {
		if other != key {
			object.keys, object.items = append(object.keys, other), append(object.items, item)
		}
	}
	object.keys, object.items = append(object.keys, key), append(object.items, value)
	return object
}

func (n *node) markSecret() *node {
	marked := *n
	marked.secret = true
	return &marked
}

// The signatures and sentinels of Pulumi's wire format and checkpoint format.
const (
	signatureKey               = "4dabf18193072939515e22adb298388d"
	secretSignature            = "1b47061264138c4ac30d75fd1eb44270"
	resourceReferenceSignature = "5cf8f73096256a8f31e491e813e4eb8e"
	outputValueSignature       = "d0e6a833031e9bbcd3f4e8bde6ca49a4"
)

var unknownSentinels = []string{
	"04da6b54-80e4-46f7-96ec-b56ff0331ba9", "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
	"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", "dd056dcd-154b-4c76-9bd3-c8f88648b5ff", "030794c1-ac77-496b-92df-f27374a8bd58",
	"e48ece36-62e2-4504-bad9-02848725956a",
}

var errTooDeep = fmt.Errorf("a value is nested more than %d levels deep", hcleval.MaxNesting)

// UnmarshalJSONFrom decodes a property value in Pulumi's wire format or checkpoint format.
func (n *node) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case 't', 'f':
		n.kind, n.text = boolNode, token.String()
	case '0':
		n.kind, n.text = numberNode, token.String()
	case '"':
		if n.kind, n.text = stringNode, token.String(); slices.Contains(unknownSentinels, n.text) {
			*n = node{kind: unknownNode}
		}
	case '[', '{':
		return n.decodeItems(decoder, token.Kind() == '{')
	}
	return nil
}

func (n *node) decodeItems(decoder *jsontext.Decoder, isObject bool) error {
	if decoder.StackDepth() > hcleval.MaxNesting {
		return errTooDeep
	}
	for n.kind = listNode; decoder.PeekKind() != ']' && decoder.PeekKind() != '}'; {
		if isObject {
			key, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			n.keys = append(n.keys, key.String())
		}
		item := &node{}
		if err := item.UnmarshalJSONFrom(decoder); err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	if isObject {
		n.kind = objectNode
		*n = *n.unwrapSignature()
	}
	_, err := decoder.ReadToken()
	return err
}

// unwrapSignature returns the value that an object with a signature key encodes.
func (n *node) unwrapSignature() *node {
	value := n.get("value")
	switch n.get(signatureKey).getText() {
	case "":
		return n
	case secretSignature:
		if plaintext := n.get("plaintext"); plaintext != nil {
			value = parseJSONText(plaintext.text)
		}
		if value == nil {
			value = &node{kind: missingNode}
		}
		return value.markSecret()
	case outputValueSignature:
		if value == nil {
			value = &node{kind: unknownNode}
		}
		value.secret = value.secret || n.get("secret").getText() == "true"
		return value
	case resourceReferenceSignature:
		if id := n.get("id"); id != nil {
			return id
		}
	}
	return &node{kind: missingNode, text: assetDescription}
}

// parseJSONText returns nil if text is not JSON.
func parseJSONText(text string) *node {
	parsed := &node{}
	if json.Unmarshal([]byte(text), parsed) != nil {
		return nil
	}
	return parsed
}

// A propertyPath is a path such as rules[0].ports["a.b"].
type propertyPath []pathStep

// A pathStep is a key or, if isIndex is set, a list index. The wildcard is the key "*".
type pathStep struct {
	key     string
	index   int
	isIndex bool
}

var pathStepPattern = regexp.MustCompile(`^(?:\.?\[(\d+)\]|\.?\["((?:\\.|[^"\\])*)"\]|\.?\[(\*)\]|\.([^.\[]+))`)

func parsePropertyPath(text string) (propertyPath, error) {
	var path propertyPath
	for rest := "." + text; rest != ""; {
		match := pathStepPattern.FindStringSubmatch(rest)
		if match == nil {
			return nil, errors.New("invalid property path " + strconv.Quote(text))
		}
		index, err := strconv.Atoi(match[1])
		path = append(path, pathStep{key: strings.ReplaceAll(match[2], `\"`, `"`) + match[3] + match[4], index: index, isIndex: err == nil})
		rest = rest[len(match[0]):]
	}
	return path, nil
}
