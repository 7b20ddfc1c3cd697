package tfdriver

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// stateDocument is a state file. Each case stores its own part between runs, so that its next step can join a different
// batch.
type stateDocument struct {
	Version          int                                        `json:"version"`
	TerraformVersion string                                     `json:"terraform_version"`
	Serial           int                                        `json:"serial"`
	Lineage          string                                     `json:"lineage"`
	Outputs          map[string]struct{ Value json.RawMessage } `json:"outputs,omitempty"`
	Resources        []stateResource                            `json:"resources"`
}

type stateResource struct {
	Module    string          `json:"module,omitempty"`
	Mode      string          `json:"mode"`
	Type      string          `json:"type"`
	Name      string          `json:"name"`
	Provider  string          `json:"provider"`
	Instances []stateInstance `json:"instances"`
}

type stateInstance struct {
	Status              string          `json:"status,omitempty"`
	Deposed             string          `json:"deposed,omitempty"`
	SchemaVersion       int64           `json:"schema_version"`
	Attributes          json.RawMessage `json:"attributes"`
	SensitiveAttributes json.RawMessage `json:"sensitive_attributes,omitempty"`
	Private             string          `json:"private,omitempty"`
	Identity            json.RawMessage `json:"identity,omitempty"`
	IdentityVersion     int64           `json:"identity_schema_version,omitempty"`
	Dependencies        []string        `json:"dependencies,omitempty"`
	CreateBeforeDestroy bool            `json:"create_before_destroy,omitempty"`
}

// storedResource is a resource's state without batch tags.
type storedResource struct {
	address, providerAlias string
	instances              []stateInstance
	// release is the provider that Terraform had when the instances last changed.
	release *fixtures.Release
}

func renameDependencies(instances []stateInstance, rename func(address string) string) []stateInstance {
	instances = slices.Clone(instances)
	for i := range instances {
		instances[i].Dependencies = slices.Clone(instances[i].Dependencies)
		for j, address := range instances[i].Dependencies {
			instances[i].Dependencies[j] = rename(address)
		}
	}
	return instances
}

func (s storedResource) toStateResource(names *namer) stateResource {
	tag := func(address string) string { return schemas.EncodeKeys(names.tagReference("", address)) }
	a := schemas.ParseAddress(tag(s.address))
	return stateResource{
		Module: strings.TrimSuffix(a.Module, "."), Mode: "managed", Type: a.Type, Name: a.Name,
		Provider:  fmt.Sprintf("provider[%q]", providerSource+names.tagProvider(s.providerAlias)),
		Instances: renameDependencies(s.instances, tag),
	}
}

func removeAddressTags(address string) string {
	return schemas.DecodeKeys(namePrefixes.ReplaceAllString(address, ""))
}

// readState splits the state file among the members.
func (r *run) readState() error {
	text, err := os.ReadFile(filepath.Join(r.dir, stateFile))
	if err != nil {
		return err
	}
	var state stateDocument
	if err := json.Unmarshal(text, &state); err != nil {
		return err
	}
	for _, m := range r.members {
		m.newState, m.step.Results = []storedResource{}, map[string]trace.Value{}
	}
	for _, resource := range state.Resources {
		if err := r.members[findCaseIndex(resource.Type)].addStoredResource(resource); err != nil {
			return err
		}
	}
	for name, output := range state.Outputs {
		decoded, err := adapt.DecodeJSON[any](output.Value)
		if err != nil {
			return err
		}
		m := r.members[findCaseIndex(name)]
		m.addOutput(m.step.Results, name, fromJSON(decoded, nil, nil))
	}
	return nil
}

func (m *member) addOutput(results map[string]trace.Value, tagged string, v trace.Value) {
	for _, o := range m.config.Outputs {
		if o.Name == removeAddressTags(tagged) {
			v = adapt.Untyped(v)
			v.Secret = o.Sensitive // not the file's flag, which the writer always sets
			results[schemas.Address{Kind: schemas.OutputKind, Name: o.Name}.String()] = v
		}
	}
}

func (m *member) addStoredResource(resource stateResource) (err error) {
	a := schemas.Address{Data: resource.Mode == "data", Type: resource.Type, Name: resource.Name}
	if resource.Module != "" {
		a.Module = resource.Module + "."
	}
	address := removeAddressTags(a.String())
	switch {
	case len(resource.Instances) == 0:
		return nil
	case a.Data:
		m.step.Results[address], err = resource.Instances[0].decode(m.release.ModelAt(address))
		return err
	}
	stored := storedResource{address: address, instances: renameDependencies(resource.Instances, removeAddressTags), release: m.release}
	for _, alias := range m.names.aliases {
		if strings.Contains(resource.Provider, m.names.tagProvider(alias)) {
			stored.providerAlias = alias
		}
	}
	for _, old := range m.stored {
		if old.address == address && old.instances[0].SchemaVersion == stored.instances[0].SchemaVersion &&
			old.release != m.release && len(m.errors) > 0 {
			stored.release = old.release
		}
	}
	m.newState = append(m.newState, stored)
	return nil
}

// decodeState decodes a case's state.
func decodeState(stored []storedResource, current *fixtures.Release) (map[string]trace.Resource, error) {
	state := map[string]trace.Resource{}
	for _, resource := range stored {
		model := resource.release.ModelAt(resource.address)
		for _, instance := range resource.instances {
			v, err := instance.decode(model)
			if err != nil {
				return nil, fmt.Errorf("the state of %s: %w", resource.address, err)
			}
			address := schemas.ParseAddress(resource.address)
			address.Deposed = instance.Deposed != ""
			trace.Resource{
				Value: v, SchemaVersion: instance.SchemaVersion, Tainted: instance.Status == "tainted",
				Stale: model.Type != current.ModelAt(resource.address).Type || instance.SchemaVersion != int64(model.Type.Version),
				DependsOn: slices.DeleteFunc(slices.Clone(instance.Dependencies),
					func(other string) bool { return schemas.ParseAddress(other).Data }),
			}.StoreIn(state, address.String())
		}
	}
	return state, nil
}

func (i stateInstance) decode(model *fixtures.Model) (trace.Value, error) {
	decoded, err := adapt.DecodeJSON[any](i.Attributes)
	if err != nil {
		return trace.Value{}, err
	}
	v := unwrapDynamic(fromJSON(decoded, nil, nil), model.ObjectType)
	if len(i.SensitiveAttributes) > 0 {
		paths, err := adapt.DecodeJSON[[][]sensitiveStep](i.SensitiveAttributes)
		if err != nil {
			return trace.Value{}, err
		}
		for _, path := range paths {
			v = markSecret(v, path)
		}
	}
	return conformToModel(v, model), nil
}

func conformToModel(v trace.Value, model *fixtures.Model) trace.Value {
	return model.GetMarkedFields().MarkSensitive(adapt.ApplyKinds(v, model.ObjectType))
}

// unwrapDynamic removes the {"value", "type"} wrappers of dynamic attributes in a state file.
func unwrapDynamic(v trace.Value, ty cty.Type) trace.Value {
	if ty == cty.DynamicPseudoType {
		return v.Get("value")
	}
	if !ty.HasDynamicTypes() {
		return v
	}
	for i, item := range v.Items {
		if v.Keys == nil {
			v.Items[i] = unwrapDynamic(item, adapt.ElementType(ty, i))
		} else if itemType, ok := adapt.EntryType(ty, v.Keys[i]); ok {
			v.Items[i] = unwrapDynamic(item, itemType)
		}
	}
	return v
}

// sensitiveStep is an attribute's name, or an index with its type.
type sensitiveStep struct{ Value any }

// markSecret marks the value at path as secret, in place. A path into a set marks the set.
func markSecret(v trace.Value, path []sensitiveStep) trace.Value {
	if len(path) == 0 {
		v.Secret = true
		return v
	}
	key := path[0].Value
	if index, typed := key.(map[string]any); typed {
		key = index["value"]
	}
	i := -1
	switch key := key.(type) {
	case string:
		i = slices.Index(v.Keys, key)
	case json.Number:
		if n, err := key.Int64(); err == nil && int(n) < len(v.Items) {
			i = int(n)
		}
	default:
		v.Secret = true
	}
	if i >= 0 {
		v.Items[i] = markSecret(v.Items[i], path[1:])
	}
	return v
}
