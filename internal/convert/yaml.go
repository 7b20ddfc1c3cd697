package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crosstest/crosstest/schemas"
)

// A yamlReader evaluates a Pulumi YAML program as far as possible without running it. Variables and configuration
// values are inlined, because their Terraform shape depends on the property that receives them.
type yamlReader struct {
	*converter
	path, project, stack string
	apply                *operation
	// variables has the unevaluated variables, and values has the evaluated variables, configuration values and resources.
	variables map[string]*node
	values    map[string]*node
	// evaluated caches by node, since anchors share nodes. A nil entry marks an evaluation in progress.
	evaluated map[*node]*node
	// invokeName is the name for the next invoke: that of the variable being evaluated.
	invokeName string
	depth      int
}

// noBreakIndentPattern matches the indentation of text that was copied from a web page, and the space after its key.
var noBreakIndentPattern = regexp.MustCompile(`(?m)^[ \x{a0}]*(-[ \x{a0}]+)?([\w:]+:\x{a0})?`)

func replaceNoBreakSpaces(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
}

// readYAMLFile parses the one document of a file, without interpreting expressions.
func readYAMLFile(path string) (*node, error) {
	text, err := openText(path, schemas.MaxFileSize)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	source, err := io.ReadAll(text)
	if err != nil {
		return nil, position{file: path}.errorf("%w", err)
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(noBreakIndentPattern.ReplaceAllFunc(source, replaceNoBreakSpaces))); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			if bytes.Contains(source, []byte("\n\t")) {
				err = fmt.Errorf("%w; YAML does not allow tabs as indentation", err)
			}
			return nil, position{file: path}.errorf("%w", err)
		}
		if document.Content[0].ShortTag() != "!!null" {
			documents = append(documents, document.Content[0])
		}
	}
	switch len(documents) {
	case 0:
		return &node{}, nil
	case 1:
		return (&yamlParser{path: path, parsed: map[*yaml.Node]*node{}}).parse(documents[0], 0)
	default:
		return nil, position{path, documents[1].Line}.errorf("unexpected second YAML document; put each in its own file")
	}
}

func (c *converter) readYAMLProgram(path string) (input, error) {
	program, err := readYAMLFile(path)
	if err != nil {
		return nil, err
	}
	at := position{file: path}
	runtime := cmp.Or(program.get("runtime").get("name"), program.get("runtime"))
	if name := runtime.getText(); name != "" && name != "yaml" {
		return nil, position{path, runtime.line}.errorf("a program with the runtime %q cannot be converted; convert its `pulumi stack export` or a PULUMI_DEBUG_GRPC log", name)
	}
	y := &yamlReader{
		converter: c, path: path, project: program.get("name").getText(), stack: "dev", apply: &operation{position: at, kind: schemas.Apply},
		variables: map[string]*node{}, values: map[string]*node{}, evaluated: map[*node]*node{},
	}
	if err := y.readConfig(program); err != nil {
		return nil, err
	}
	if runtime != nil && program.get("resources") == nil && program.get("variables") == nil {
		main := filepath.Join(filepath.Dir(path), program.get("main").getText(), "Main.yaml")
		if content, err := readYAMLFile(main); err == nil {
			program, y.path = content, main
		}
	}
	if program.get("resources") == nil && program.get("variables") == nil {
		return nil, at.errorf("this is not a Terraform configuration, a Pulumi YAML program with resources, a stack export or a gRPC log")
	}
	return y.readProgram(program)
}

func (y *yamlReader) getPosition(n *node) position { return position{y.path, n.line} }

var stackFilePattern = regexp.MustCompile(`^Pulumi\.(.+)\.ya?ml$`)

// listStackFiles returns the stack configuration files from Options.VariableFiles, or else the only one next to the program.
func (y *yamlReader) listStackFiles() ([]string, error) {
	if paths := slices.DeleteFunc(slices.Clone(y.options.VariableFiles), func(path string) bool { return !isYAMLFile(path) }); len(paths) > 0 {
		return paths, nil
	}
	paths, err := listFiles(filepath.Dir(y.path), func(name string) bool { return stackFilePattern.MatchString(name) && name != filepath.Base(y.path) })
	if len(paths) > 1 {
		y.addNote(position{file: y.path}, "ignored the stack configuration, because there are several files; select one with --var-file")
		return nil, err
	}
	return paths, err
}

// readConfig defines the configuration values of the project and the stack, and adds a default provider for each namespace.
func (y *yamlReader) readConfig(program *node) error {
	var keys []string
	define := func(key string, value *node) {
		key = strings.TrimPrefix(key, y.project+":")
		if old := y.values[key]; old == nil {
			keys = append(keys, key)
		} else if old.secret {
			value = value.markSecret()
		}
		y.values[key] = value
	}
	for _, section := range []string{"configuration", "config"} {
		for key, declaration := range program.get(section).entries {
			define(key, getConfigValue(key, declaration))
		}
	}
	paths, err := y.listStackFiles()
	if err != nil {
		return err
	}
	for _, path := range paths {
		stack, err := readYAMLFile(path)
		if err != nil {
			return err
		}
		if match := stackFilePattern.FindStringSubmatch(filepath.Base(path)); match != nil {
			y.stack = match[1]
		}
		y.addNote(position{file: path}, "inlined the stack configuration")
		for key, value := range stack.get("config").entries {
			define(key, unwrapSecureValues(value, map[*node]*node{}))
		}
	}
	providers := map[string]*resource{}
	for _, key := range keys {
		namespace, name, isQualified := strings.Cut(key, ":")
		if !isQualified {
			continue
		}
		if providers[namespace] == nil {
			providers[namespace] = &resource{position: position{file: y.path}, key: key, token: providerTokenPrefix + namespace, name: "default", isDefaultProvider: true}
			y.apply.resources = append(y.apply.resources, providers[namespace])
		}
		providers[namespace].inputs = providers[namespace].inputs.with(name, y.values[key])
	}
	return nil
}

// getConfigValue returns the value of a project's configuration entry, which is a declaration or a bare value.
func getConfigValue(key string, declaration *node) *node {
	isAttribute := func(name string) bool {
		return slices.Contains([]string{"type", "default", "value", "secret", "description", "items", "name"}, name)
	}
	value := declaration
	if declaration.kind == objectNode && !slices.ContainsFunc(declaration.keys, func(name string) bool { return !isAttribute(name) }) {
		value = cmp.Or(declaration.get("value"), declaration.get("default"), &node{})
	}
	if value.kind == nullNode {
		value = &node{kind: missingNode, text: "config " + key, line: declaration.line}
	}
	if declaration.get("secret").getText() == "true" {
		return value.markSecret()
	}
	return value
}

// unwrapSecureValues replaces each {secure: CIPHERTEXT} of a stack configuration value.
func unwrapSecureValues(n *node, cache map[*node]*node) *node {
	if len(n.keys) == 1 && n.keys[0] == "secure" {
		return &node{kind: missingNode, secret: true}
	}
	if cache[n] == nil {
		unwrapped := *n
		unwrapped.line, unwrapped.items = 0, nil // The line is in another file.
		for _, item := range n.items {
			unwrapped.items = append(unwrapped.items, unwrapSecureValues(item, cache))
		}
		cache[n] = &unwrapped
	}
	return cache[n]
}

func (y *yamlReader) readProgram(program *node) (input, error) {
	if components := program.get("components"); components != nil {
		y.addNote(y.getPosition(components), "dropped the components section")
	}
	for name, value := range program.get("variables").entries {
		y.variables[name] = value
	}
	if resources := program.get("resources"); resources != nil && resources.kind != objectNode && resources.kind != nullNode {
		return nil, y.getPosition(resources).errorf("resources must be a map from names to resources")
	}
	for key := range program.get("resources").entries {
		y.values[key] = &node{kind: referenceNode, text: key}
	}
	for name, value := range program.get("variables").entries {
		if _, err := y.resolveName(name, value); err != nil {
			return nil, err
		}
	}
	get := &operation{position: y.apply.position, kind: schemas.Get}
	for key, declaration := range program.get("resources").entries {
		r, err := y.readResource(key, declaration)
		if err != nil {
			return nil, err
		}
		if declaration.get("get") != nil {
			get.resources = append(get.resources, r)
		} else {
			y.apply.resources = append(y.apply.resources, r)
		}
	}
	var err error
	y.apply.outputs, err = y.evaluate(cmp.Or(program.get("outputs"), &node{}))
	return pulumiInput{y.apply, get}, err
}

func (y *yamlReader) readResource(key string, declaration *node) (*resource, error) {
	y.invokeName = key
	evaluated, err := y.evaluate(declaration)
	if err != nil {
		return nil, err
	}
	r := &resource{
		position: y.getPosition(declaration), key: key, token: evaluated.get("type").getText(),
		name: cmp.Or(evaluated.get("name").getText(), key), isDefaultProvider: evaluated.get("defaultProvider").getText() == "true",
		inputs: evaluated.get("properties"), id: evaluated.get("get").get("id").getText(), timeouts: map[string]string{},
	}
	for name, value := range evaluated.entries {
		if !slices.Contains([]string{"type", "name", "defaultProvider", "properties", "options", "get"}, name) {
			return nil, y.getPosition(value).errorf("resource %s has the unexpected key %q; does it belong under properties?", key, name)
		}
	}
	switch {
	case r.token == "":
		return nil, r.errorf("resource %s needs a type", key)
	case r.inputs != nil && r.inputs.kind != objectNode && r.inputs.kind != nullNode:
		return nil, y.getPosition(r.inputs).errorf("the properties of %s must be a map", key)
	}
	readYAMLOptions(r, evaluated.get("options"))
	return r, nil
}

func readYAMLOptions(r *resource, options *node) {
	for name, value := range options.entries {
		switch name {
		case "provider":
			r.providerKey = value.text
		case "dependsOn":
			for _, dependency := range value.getItems() {
				r.dependencies = append(r.dependencies, dependency.text)
			}
		case "ignoreChanges":
			r.ignoreChanges = value.listTexts()
		case "import":
			if r.importID = value.getText(); r.importID == "" {
				r.droppedOptions = append(r.droppedOptions, name)
			}
		case "deleteBeforeReplace":
			r.deleteBeforeReplace = value.getText() == "true"
		case "customTimeouts":
			for operation, timeout := range value.entries {
				r.timeouts[operation] = timeout.getText()
			}
		case "aliases":
			for _, alias := range value.getItems() {
				r.aliasNames = append(r.aliasNames, newResourceFromURN(r.position, cmp.Or(alias.get("name"), alias).getText()).name)
			}
		default:
			r.droppedOptions = append(r.droppedOptions, name)
		}
	}
}
