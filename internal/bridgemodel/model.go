// Package bridgemodel gives the bridge's ProviderInfo settings their meaning on Terraform's side. It wraps
// a provider's server in an independent implementation of them, so that an intended effect is
// the same on both sides and a bridge that gets one wrong differs.
package bridgemodel

import (
	"maps"
	"slices"
	"sync"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Model holds what Pulumi would store for one case and Terraform does not. The zero value is
// ready to use, and it is safe for concurrent use.
type Model struct {
	mu sync.Mutex
	// inputs holds the last inputs of each object's fields that have a default.
	inputs map[objectKey]storedInputs
	// providerStates holds the provider's form of each state that the settings transform.
	providerStates map[objectKey]trace.Value

	// regenerated holds, by address, the paths of the defaults that a replacement in this step changes.
	regenerated map[objectKey][]string

	step int
	// skipDefaults withholds optional defaults from new objects. usedDefaults is set once one has been applied.
	skipDefaults, usedDefaults bool
}

type objectKey struct{ typeName, id string }

// storedInputs is keyed by the text of a path. It is immutable once stored.
type storedInputs map[string]storedInput

type storedInput struct {
	value     trace.Value
	isDefault bool
}

// StartStep prepares for the step at index. With skipDefaults, a new object gets no default for an optional
// field, as in a Terraform configuration that omits it.
func (m *Model) StartStep(index int, skipDefaults bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step, m.skipDefaults, m.usedDefaults, m.regenerated = index, skipDefaults, false, nil
}

// UsedDefaults reports whether skipDefaults would have changed the current step.
func (m *Model) UsedDefaults() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.usedDefaults
}

// IsRegenerated reports whether the value at path changes only because the resource at address is replaced
// and gets a new default. Pulumi diffs before it computes that default.
func (m *Model) IsRegenerated(address string, path trace.Path) bool {
	return slices.Contains(load(m, &m.regenerated, objectKey{id: address}), path.String())
}

// Checkpoint returns a function that restores the stored data to its current contents.
func (m *Model) Checkpoint() (restore func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	inputs, providerStates := maps.Clone(m.inputs), maps.Clone(m.providerStates)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.inputs, m.providerStates = maps.Clone(inputs), maps.Clone(providerStates)
	}
}

// allowOptionalDefault reports whether a new object gets a default for an optional field.
func (m *Model) allowOptionalDefault() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.usedDefaults = true
	return !m.skipDefaults
}

func load[V any](m *Model, table *map[objectKey]V, key objectKey) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	return (*table)[key]
}

func store[V any](m *Model, table *map[objectKey]V, key objectKey, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if *table == nil {
		*table = map[objectKey]V{}
	}
	(*table)[key] = value
}

// HasEffect reports whether any of the settings has a meaning on Terraform's side. b may be nil.
func HasEffect(b *schemas.Bridge) bool {
	return b != nil && (b.Provider != nil || slices.ContainsFunc(slices.Concat(b.Resources, b.DataSources), hasResourceEffect))
}

func hasResourceEffect(r *schemas.BridgedResource) bool {
	return r != nil && (r.PreCheck != nil || r.ComputeID != nil || slices.ContainsFunc(r.Fields, func(f *schemas.BridgedField) bool {
		return f.HasDefault() || f.Secret != nil || f.ForceNew || f.SuppressEmptyMapElements || f.Asset != "" ||
			f.Transform != nil || f.TransformOutputs != nil || f.TransformFromState != nil
	}))
}
