package convert

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// A typeKey identifies a resource type or a data source, by its Terraform name or its Pulumi token.
type typeKey struct {
	data bool
	name string
}

// usage records which types the inputs use. It selects the provider and disambiguates tokens.
type usage struct {
	terraformCounts, pulumiCounts map[typeKey]int
	// inputNames has the top-level input properties of each token.
	inputNames map[typeKey]map[string]bool
}

func newUsage() *usage {
	return &usage{map[typeKey]int{}, map[typeKey]int{}, map[typeKey]map[string]bool{}}
}

// A provider is the one provider of the schema file that the case tests.
type provider struct {
	name   string
	schema *schemas.ProviderJSON
	// typeNames has every type of the provider, and prefixes the first word of each.
	typeNames map[typeKey]bool
	prefixes  map[string]bool
	config    *caseType
	// types has the types that the case uses.
	types map[typeKey]*caseType
}

// A caseType is a type of the converted case.
type caseType struct {
	*schemas.Type
	// properties is nil until a Pulumi input uses the type.
	properties *propertySet
}

func newProvider(address string, schema *schemas.ProviderJSON) *provider {
	p := &provider{
		name: path.Base(address), schema: schema,
		typeNames: map[typeKey]bool{}, prefixes: map[string]bool{}, types: map[typeKey]*caseType{},
	}
	for data, names := range map[bool][]string{false: schema.ResourceNames(), true: schema.DataSourceNames()} {
		for _, name := range names {
			p.typeNames[typeKey{data, name}], p.prefixes[getTypePrefix(name)] = true, true
		}
	}
	return p
}

func getTypePrefix(typeName string) string {
	prefix, _, _ := strings.Cut(typeName, "_")
	return prefix
}

// useType adds a type to the case.
func (p *provider) useType(key typeKey) (*caseType, error) {
	if p.types[key] == nil {
		t, err := p.schema.Type(key.data, key.name)
		if err != nil {
			return nil, err
		}
		p.types[key] = &caseType{Type: t}
	}
	return p.types[key], nil
}

// build returns the schema and bridge settings of the types in use.
func (p *provider) build() schemas.Provider {
	var built schemas.Provider
	if len(p.config.Fields) > 0 {
		built.Config = p.config.Type
	}
	var bridge schemas.Bridge
	for _, key := range slices.SortedFunc(maps.Keys(p.types), func(a, b typeKey) int { return strings.Compare(a.name, b.name) }) {
		t := p.types[key]
		if key.data {
			built.DataSources = append(built.DataSources, t.Type)
			continue
		}
		built.Resources = append(built.Resources, t.Type)
		if settings := t.properties.listBridgeSettings(""); len(settings) > 0 {
			bridge.Resources = append(bridge.Resources, &schemas.BridgedResource{Type: t.Name, Fields: settings})
			built.Bridge = &bridge
		}
	}
	return built
}

// utilityProviders support a configuration but are rarely the subject of a report.
var utilityProviders = []string{"archive", "cloudinit", "external", "http", "local", "null", "random", "time", "tls"}

// selectProvider selects Options.Provider, or else the provider that has the most resources in the inputs.
func (c *converter) selectProvider(file *schemas.ProviderJSON, names mapping, used *usage) error {
	addresses := slices.Sorted(maps.Keys(file.Providers()))
	var best []string
	var bestScore []int
	for _, address := range addresses {
		if c.options.Provider != "" && !strings.HasSuffix("/"+address, "/"+c.options.Provider) {
			continue
		}
		p := newProvider(address, file.Providers()[address])
		tokens := newTokenResolver(p, names, c.options.Types, used)
		count := tokens.selectPackage(addresses)
		for key, n := range used.terraformCounts {
			if p.typeNames[key] {
				count += n
			}
		}
		score := []int{min(count, 1), count}
		if count > 0 && !slices.Contains(utilityProviders, p.name) {
			score[0]++
		}
		switch slices.Compare(score, bestScore) {
		case 1:
			c.provider, c.tokens, best, bestScore = p, tokens, []string{address}, score
		case 0:
			best = append(best, address)
		}
	}
	at := position{file: c.options.SchemaFile}
	switch {
	case len(best) == 0:
		return at.errorf("there is no provider %q; the file has %s", c.options.Provider, strings.Join(addresses, ", "))
	case len(best) > 1 && bestScore[0] == 0:
		return at.errorf("the inputs have no resource or data source of %s", strings.Join(best, " or "))
	case len(best) > 1:
		return at.errorf("the provider to test is ambiguous; select one with --provider: %s", strings.Join(best, ", "))
	case len(addresses) > 1 && c.options.Provider == "":
		c.addNote(at, "selected the provider %s; --provider selects another", best[0])
	}
	config, err := c.provider.schema.Config()
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	c.provider.config = &caseType{Type: config}
	return nil
}
