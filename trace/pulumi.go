package trace

import (
	"slices"
	"strings"
)

// PulumiData is what Pulumi returned, displayed and stored at a step, beyond what Terraform has an equivalent of.
// Values are in Pulumi's names and shapes, as lists and maps, unless a field says otherwise.
type PulumiData struct {
	// Diffs holds, by address, the diff of each resource that the preview or the refresh diffed.
	Diffs map[string]ResourceDiff
	// Checks holds, by address, the last response to Check in the preview or the import.
	Checks map[string]CheckResult
	// UnmarkedOutputs holds, by address, the secret outputs that the bridge returned in plaintext and only the SDK marked.
	UnmarkedOutputs map[string][]Path
	// Checkpoint holds the resources that were stored when the step ended, sorted by URN.
	Checkpoint []CheckpointResource
	// Preview is the preview as `pulumi preview --diff` renders it, and Update is the operation that stored state.
	// Resources are sorted by URN. Diagnostics, the summary and the random ids of providers are omitted.
	Preview, Update string
}

// GetStored returns the resource that is stored at address.
func (d PulumiData) GetStored(address string) (CheckpointResource, bool) {
	for _, r := range d.Checkpoint {
		if r.Address == address {
			return r, true
		}
	}
	return CheckpointResource{}, false
}

// CheckpointResource is one resource of Pulumi's checkpoint.
type CheckpointResource struct {
	URN string
	// Address is empty for the stack, a provider, a component and a deposed object.
	Address         string
	Inputs, Outputs Value
	// Config is Inputs in Terraform's names and types. It is set together with Address.
	Config Value
}

// The keys under which the bridge stores its own data among a resource's properties.
const (
	MetaKey          = "__meta"
	DefaultsKey      = "__defaults"
	RawStateDeltaKey = "__pulumi_raw_state_delta"
)

// CheckResult is the bridge's response to Check.
type CheckResult struct {
	Inputs Value
	// Failures are sorted. Each is the reason, after the property's name if it has one.
	Failures []string
}

// ResourceDiff is the diff of one resource, as the bridge returned it and as Pulumi displays it.
type ResourceDiff struct {
	// Action is the displayed operation: [None], [Update] or [Replace].
	Action Action
	// Detailed is set if the bridge returned a detailed diff. Otherwise Returned holds the changed top-level
	// properties, and Displayed is the engine's own diff of the inputs or, in a refresh, of the outputs.
	Detailed bool
	// Returned and Displayed are sorted by key. In a refresh the bridge diffs the new state against the old
	// inputs, and the engine inverts the result.
	Returned, Displayed []DiffEntry
	// Old and New are the values that the display reads, and that the indices of the entries refer to. They are in
	// Terraform's names, but each set is a list in Pulumi's order.
	Old, New Value
	// Prior is the state that Pulumi had stored before the diff, in Terraform's names and types.
	Prior Value
}

// DiffKind is the kind of a [DiffEntry].
type DiffKind string

// The kinds of entry. DiffChange is a changed property in a response that has no detailed diff.
const (
	DiffAdd    DiffKind = "add"
	DiffDelete DiffKind = "delete"
	DiffUpdate DiffKind = "update"
	DiffChange DiffKind = "change"
)

// DiffEntry is one entry of a detailed diff.
type DiffEntry struct {
	// Key is the property path in Pulumi's names, and Path is its translation into [ResourceDiff.Old] and New.
	Key  string
	Path Path
	Kind DiffKind
	// Replace and InputDiff are the flags of a returned entry.
	Replace, InputDiff bool
}

// FormatKind returns the kind as Pulumi's JSON output names it, such as "add-replace".
func (e DiffEntry) FormatKind() string {
	if e.Replace {
		return string(e.Kind) + "-replace"
	}
	return string(e.Kind)
}

// ImportPlan is the plan, directly after an import, of a configuration that is generated from the imported resource.
type ImportPlan struct {
	// Program is the code that `pulumi import` prints, in PCL. It is empty for Terraform.
	Program string
	// Error is set if generating, validating or planning the configuration failed.
	Error string
	// Action is [None], [Update] or [Replace], and Paths are the parts that change.
	Action Action
	Paths  []Path
	// Config is the generated configuration, in Terraform's names and types.
	Config Value
}

// Panic is a panic in the provider, the bridge, or Pulumi's engine or display.
type Panic struct {
	// Message is the panic's value, and Stack lists the frames from where it was raised.
	Message, Stack string
}

// AddPanics adds each of panics whose message the step does not have yet.
func (s *Step) AddPanics(panics ...Panic) {
	for _, added := range panics {
		if i, found := slices.BinarySearchFunc(s.Panics, added, func(a, b Panic) int { return strings.Compare(a.Message, b.Message) }); !found {
			s.Panics = slices.Insert(s.Panics, i, added)
		}
	}
}

// An EngineFault is a failure of Pulumi's engine itself.
type EngineFault string

// The faults that crosstest detects.
const (
	// EngineHang is an operation that stopped making progress after a failed delete, and was interrupted.
	EngineHang EngineFault = "hang"
	// EngineCrashAvoided is a failed Configure of a default provider that was hidden from the in-process engine.
	EngineCrashAvoided EngineFault = "crash_avoided"
)
