package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
)

// ProviderJSON is the output of `terraform providers schema -json`. A type is decoded on
// demand, since one provider can have thousands.
type ProviderJSON struct {
	resources, dataSources map[string]json.RawMessage
	// config is nil in a file of several providers.
	config    json.RawMessage
	providers map[string]*ProviderJSON
}

// ErrAmbiguousProvider is wrapped by the error for a schema that several providers of a file have.
// [ProviderJSON.SelectProvider] resolves it.
var ErrAmbiguousProvider = errors.New("several providers")

// ReadProviderJSON reads the output of `terraform providers schema -json`.
func ReadProviderJSON(path string) (*ProviderJSON, error) {
	source, err := readFileWithLimit(path, MaxSchemaFileSize)
	if err == nil {
		source, err = decodeText(source)
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Providers map[string]struct {
			Config      json.RawMessage            `json:"provider"`
			Resources   map[string]json.RawMessage `json:"resource_schemas"`
			DataSources map[string]json.RawMessage `json:"data_source_schemas"`
		} `json:"provider_schemas"`
	}
	const notSchemas = "%s is not the output of `terraform providers schema -json`"
	if err := json.Unmarshal(source, &file); err != nil {
		if invalid, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(source[:min(int(invalid.Offset), len(source))], []byte("\n")), err)
		}
		return nil, fmt.Errorf(notSchemas+": %w", path, err)
	}
	if len(file.Providers) == 0 {
		return nil, fmt.Errorf(notSchemas+": it names no provider", path)
	}
	all := &ProviderJSON{resources: map[string]json.RawMessage{}, dataSources: map[string]json.RawMessage{}, providers: map[string]*ProviderJSON{}}
	for _, address := range sortedKeys(file.Providers) {
		p := file.Providers[address]
		maps.Copy(all.resources, p.Resources)
		maps.Copy(all.dataSources, p.DataSources)
		all.providers[address] = &ProviderJSON{resources: p.Resources, dataSources: p.DataSources, config: p.Config}
		if len(file.Providers) == 1 {
			all.config = p.Config
		}
	}
	return all, nil
}

// ResourceNames returns the names of the resource types, sorted.
func (p *ProviderJSON) ResourceNames() []string { return sortedKeys(p.resources) }

// DataSourceNames returns the names of the data sources, sorted.
func (p *ProviderJSON) DataSourceNames() []string { return sortedKeys(p.dataSources) }

// Providers returns each provider of the file by its source address, such as registry.terraform.io/hashicorp/aws.
func (p *ProviderJSON) Providers() map[string]*ProviderJSON { return p.providers }

// CheckResourceNames returns the error of [ProviderJSON.Type] for the first resource type that several providers have.
func (p *ProviderJSON) CheckResourceNames() error {
	for _, name := range p.ResourceNames() {
		if len(p.findProviders(func(_ string, other *ProviderJSON) bool { return other.resources[name] != nil })) > 1 {
			_, err := p.Type(false, name)
			return err
		}
	}
	return nil
}

// SelectProvider returns the provider whose source address is name, or ends with it: "google-beta" and
// "hashicorp/google-beta" both select registry.terraform.io/hashicorp/google-beta. An empty name returns p.
func (p *ProviderJSON) SelectProvider(name string) (*ProviderJSON, error) {
	matches := p.findProviders(func(address string, _ *ProviderJSON) bool { return strings.HasSuffix("/"+address, "/"+name) })
	switch {
	case name == "":
		return p, nil
	case len(matches) == 0:
		return nil, fmt.Errorf("the schema has no provider %q, only %s", name, strings.Join(sortedKeys(p.providers), ", "))
	case len(matches) > 1:
		return nil, fmt.Errorf("%q is the name of %w: %s", name, ErrAmbiguousProvider, strings.Join(matches, ", "))
	default:
		return p.providers[matches[0]], nil
	}
}

func (p *ProviderJSON) findProviders(test func(address string, provider *ProviderJSON) bool) []string {
	return slices.DeleteFunc(sortedKeys(p.providers), func(address string) bool { return !test(address, p.providers[address]) })
}

func (p *ProviderJSON) getSchemas(data bool) map[string]json.RawMessage {
	if data {
		return p.dataSources
	}
	return p.resources
}

// Config returns a new copy of the provider's configuration schema. It is an error if the file has several providers:
// select one from [ProviderJSON.Providers].
func (p *ProviderJSON) Config() (*Type, error) {
	if len(p.providers) > 1 {
		return nil, fmt.Errorf("the schema has %w: %s", ErrAmbiguousProvider, strings.Join(sortedKeys(p.providers), ", "))
	}
	var schema tfjson.Schema
	if p.config != nil {
		if err := json.Unmarshal(p.config, &schema); err != nil {
			return nil, fmt.Errorf("the schema of the provider's configuration: %w", err)
		}
	}
	return &Type{Fields: convertBlockFields(schema.Block)}, nil
}

// Type returns a new copy of a resource type or a data source.
func (p *ProviderJSON) Type(data bool, name string) (*Type, error) {
	all, kind := p.getSchemas(data), "resource type"
	if data {
		kind = "data source"
	}
	if owners := p.findProviders(func(_ string, other *ProviderJSON) bool { return other.getSchemas(data)[name] != nil }); len(owners) > 1 {
		return nil, fmt.Errorf("%w have the %s %q: %s", ErrAmbiguousProvider, kind, name, strings.Join(owners, ", "))
	}
	if all[name] == nil {
		return nil, fmt.Errorf("the schema has no %s %q%s", kind, name, adapt.Suggest(name, sortedKeys(all)))
	}
	var schema tfjson.Schema
	if err := json.Unmarshal(all[name], &schema); err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", name, err)
	}
	t := &Type{Name: name, Fields: convertBlockFields(schema.Block)}
	// SDKv2 adds these two itself, and every type here gets them the same way.
	if id := t.Fields.Get("id"); id != nil && id.Computed && id.Type == cty.String {
		t.Fields = slices.DeleteFunc(t.Fields, func(f *Field) bool { return f == id })
	}
	if block := t.Fields.Get(TimeoutsField); block != nil && block.Nesting == Single && !block.AsAttribute {
		t.Fields = slices.DeleteFunc(t.Fields, func(f *Field) bool { return f == block })
		t.Timeouts = map[string]string{}
		for _, operation := range block.Fields {
			t.Timeouts[operation.Name] = "20m"
		}
	}
	return t, nil
}

func convertBlockFields(block *tfjson.SchemaBlock) Fields {
	if block == nil {
		return nil
	}
	fields := convertAttributeFields(block.Attributes)
	for _, name := range sortedKeys(block.NestedBlocks) {
		nested := block.NestedBlocks[name]
		if nested == nil {
			continue
		}
		f := &Field{
			Name: name, Nesting: convertNesting(nested.NestingMode), Fields: convertBlockFields(nested.Block),
			Required: nested.MinItems > 0,
		}
		if f.Nesting != Single {
			f.MinItems, f.MaxItems = int(nested.MinItems), int(nested.MaxItems) //nolint:gosec // small counts
		}
		fields = append(fields, f)
	}
	return fields
}

func convertAttributeFields(attributes map[string]*tfjson.SchemaAttribute) Fields {
	var fields Fields
	for _, name := range sortedKeys(attributes) {
		a := attributes[name]
		if a == nil {
			continue
		}
		f := &Field{
			Name: name, Type: a.AttributeType, Sensitive: a.Sensitive, WriteOnly: isWriteOnly(a),
			Required: a.Required, Optional: a.Optional && a.Computed, Computed: a.Computed,
		}
		if a.Deprecated {
			f.Deprecated = "It is going away."
		}
		if nested := a.AttributeNestedType; nested != nil {
			f.Nesting, f.AsAttribute, f.Fields = convertNesting(nested.NestingMode), true, convertAttributeFields(nested.Attributes)
		}
		fields = append(fields, f)
	}
	return fields
}

func convertNesting(mode tfjson.SchemaNestingMode) Nesting {
	if mode == tfjson.SchemaNestingModeGroup {
		return Single
	}
	return Nesting(mode)
}

// providerJSONCache holds the last file read, since the cases of a directory often share one large schema.
var providerJSONCache struct {
	sync.Mutex
	path     string
	size     int64
	modified time.Time
	schemas  *ProviderJSON
}

func readCachedProviderJSON(path string) (*ProviderJSON, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%w; write that file with `terraform providers schema -json`", err)
	}
	if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	cache := &providerJSONCache
	cache.Lock()
	defer cache.Unlock()
	if cache.path != path || cache.size != stat.Size() || !cache.modified.Equal(stat.ModTime()) {
		schemas, err := ReadProviderJSON(path)
		if err != nil {
			return nil, err
		}
		cache.path, cache.size, cache.modified, cache.schemas = path, stat.Size(), stat.ModTime(), schemas
	}
	return cache.schemas, nil
}

// importFields fills t, the content of a block of type blockType, from the file that its "from" names.
func (t *Type) importFields(dir, blockType string) error {
	path, provider := t.from, t.fromProvider
	switch t.from, t.fromProvider = "", ""; {
	case path == "" && provider == "":
		return nil
	case path == "":
		return errors.New("from_provider needs from")
	case !filepath.IsAbs(path):
		path = filepath.Join(dir, path)
	}
	schemas, err := readCachedProviderJSON(path)
	if err == nil {
		schemas, err = schemas.SelectProvider(provider)
	}
	var imported *Type
	switch {
	case err != nil:
	case blockType == "provider_schema":
		imported, err = schemas.Config()
	default:
		imported, err = schemas.Type(blockType == "data_source", t.Name)
	}
	if errors.Is(err, ErrAmbiguousProvider) {
		return fmt.Errorf(`%w; select one with from_provider = "NAMESPACE/NAME"`, err)
	} else if err != nil {
		return err
	}
	if t.Fields = imported.Fields; t.Timeouts == nil {
		t.Timeouts = imported.Timeouts
	}
	return nil
}
