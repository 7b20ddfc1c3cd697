// Package trace holds what one side did at each step of a case, in Terraform's names and types.
package trace

import (
	"maps"
	"slices"
)

// A Trace has one Step for each step of a case.
type Trace []Step

// Step is what one tool did at one step. Its maps are keyed by Terraform address.
type Step struct {
	// Changes is what the tool planned. It is empty when planning failed.
	Changes map[string]Change
	// State is what the tool had stored when the step ended. A replaced object that
	// still awaits deletion has a [DeposedSuffix] after its address.
	State map[string]Resource
	// Results are the values of data sources, of a get, and of outputs ("output.NAME").
	Results map[string]Value
	// Calls are the provider callbacks that ran, in order.
	Calls []Call
	// ProviderDiagnostics are the errors and warnings that the provider returned, or that its validators would return.
	ProviderDiagnostics []Diagnostic
	// DisplayedDiagnostics are the errors and warnings that the tool displayed.
	DisplayedDiagnostics []Diagnostic
	// Failed is the phase in which the step failed, if it did.
	Failed Phase
	// Error is the tool's error message.
	Error string
	// DeleteOrderUnspecified is set when replacements that delete first ran in an order that the harness could not control.
	DeleteOrderUnspecified bool
	// EngineFault is set if Pulumi's engine hung, or if crosstest kept it from crashing.
	EngineFault EngineFault
	// EarlierRelease contains the addresses, including "provider", for which Pulumi ran the plugin of an earlier release.
	EarlierRelease map[string]bool
	// Rendered is the plan as the tool prints it. It is kept on request only.
	Rendered string
	// HashCalls are all calls of custom set hash functions. They are kept on request only.
	HashCalls []Hash
	// Panics are the distinct panics of the step, sorted by message.
	Panics []Panic
	// ImportPlan is set by an import step that imported its resource.
	ImportPlan *ImportPlan
	// Pulumi is empty in Terraform's trace.
	Pulumi PulumiData
	// RPCs are the bridge's replies to the engine. They are kept on request only.
	RPCs []RPC
}

// ResolvedUnchanged reports whether the plan had an unknown at path, or in the set around it, that resolved to the
// previous value.
func (c Change) ResolvedUnchanged(path Path, before, after Value) bool {
	path = path.CutAtSet()
	return c.Planned.At(path).HasUnknown() && before.At(path).Equal(after.At(path))
}

// Phase is the plan phase or the apply phase of a step.
type Phase string

// Planning is Terraform's plan or Pulumi's preview. Applying is everything that stores state.
const (
	Planning Phase = "plan"
	Applying Phase = "apply"
)

// Action is what a tool does to a resource.
type Action string

// The actions. Import is used also when an update follows it.
const (
	None    Action = "none"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Import  Action = "import"
	Read    Action = "read"
)

// Change is the plan for one resource.
type Change struct {
	Action Action
	// CreateFirst is set on a replacement that creates before it deletes.
	CreateFirst bool
	// UnexpectedDeleteFirst is set if the bridge asked to delete first although no bridge setting calls for it.
	UnexpectedDeleteFirst bool
	// ThenUpdate is set on an import that an update follows.
	ThenUpdate bool
	// Cascaded is set on a replacement or a delete that Pulumi decided on while replacing a dependency,
	// and for which it therefore made no diff.
	Cascaded bool
	// Deferred is set on a read that Terraform defers until apply, and Waits if that is only
	// because a dependency is to change.
	Deferred, Waits bool
	// Paths are the parts that change, and ReplacePaths those that force replacement.
	Paths, ReplacePaths []Path
	// Planned is the planned state of a create, an update or a replacement.
	Planned Value
	// Before is the upgraded state that Terraform planned from. Pulumi does not report it.
	Before Value
}

// Resource is one stored object.
type Resource struct {
	Value         Value
	SchemaVersion int64
	// DependsOn holds the addresses of the managed resources that it depends on.
	DependsOn []string
	// Indirect holds those of them that it has only by way of a component or a provider.
	Indirect []string
	// ValuesUntracked is set where the program does not say which resource inside a component a value is from.
	ValuesUntracked bool
	// Tainted is set when it is partially created.
	Tainted bool
	// Stale is set when an earlier release of the provider wrote it and the tool has not
	// yet stored the upgraded form.
	Stale bool
	// Written is a stale resource's value in the form of the release that wrote it. Only Pulumi's side sets it.
	Written Value
}

// Callback names a function of the provider.
type Callback string

// The callbacks. OnPlan is CustomizeDiff in SDKv2 and ModifyPlan in the Framework.
const (
	OnConfigure Callback = "configure"
	OnUpgrade   Callback = "upgrade"
	OnImport    Callback = "import"
	OnRead      Callback = "read"
	OnPlan      Callback = "plan"
	OnCreate    Callback = "create"
	OnUpdate    Callback = "update"
	OnDelete    Callback = "delete"
	OnReadData  Callback = "read_data"
	OnFunction  Callback = "function"
)

// Part names one input of a callback.
type Part string

// The parts. Getters and OldGetters are what SDKv2's typed getters return.
const (
	PartConfig     Part = "config"
	PartPlan       Part = "plan"
	PartState      Part = "state"
	PartGetters    Part = "getters"
	PartOldGetters Part = "old_getters"
	PartPrivate    Part = "private"
	PartIdentity   Part = "identity"
	PartTimeout    Part = "timeout"
	PartID         Part = "id"
	PartVersion    Part = "version"
	PartArguments  Part = "arguments"
)

// Parts lists every Part, causes before their consequences.
var Parts = []Part{
	PartID, PartVersion, PartArguments, PartConfig, PartState, PartPlan,
	PartGetters, PartOldGetters, PartPrivate, PartIdentity, PartTimeout,
}

// Call is one run of a provider callback.
type Call struct {
	Callback Callback
	Phase    Phase
	// Address is the resource's. Pulumi names no caller for the other callbacks, so theirs
	// are "provider", "data.TYPE" and "function.NAME".
	Address string
	Inputs  map[Part]Value
	// Hashes are the hash codes of the set elements that the getters returned.
	Hashes []Hash
	// Failed is set when the callback returned an error or panicked, and Panicked when it panicked.
	Failed, Panicked bool
	// NotDelivered is set on a plan for which the provider has no callback.
	NotDelivered bool
	// Probe is set on a plan that is not of the program's inputs: Pulumi makes it to display
	// a refresh, or to find the dependents that a replacement also replaces.
	Probe bool
}

// ProbeSuffix follows the address that the recorder receives during a probe.
const ProbeSuffix = " (probe)"

// Hash is the code that a set's hash function gave one element.
type Hash struct {
	Path    Path
	Element Value
	Code    int
}

// Diagnostic is an error or a warning.
type Diagnostic struct {
	Warning bool
	Text    string
	// Callback is the callback that returned it, if known.
	Callback Callback
}

// GetRefreshActions derives the actions of a refresh from the state before and after it.
func GetRefreshActions(before, after map[string]Resource) map[string]Change {
	changes := map[string]Change{}
	for address, old := range before {
		switch now, kept := after[address]; {
		case !kept:
			changes[address] = Change{Action: Delete}
		case now.Value.Equal(old.Value):
			changes[address] = Change{Action: None}
		default:
			changes[address] = Change{Action: Update}
		}
	}
	return changes
}

// KeepOnly drops the changes, results and calls of all resources but address. A get or an import also runs the
// resources that the provider's configuration refers to.
func (s *Step) KeepOnly(address string) {
	maps.DeleteFunc(s.Changes, func(other string, _ Change) bool { return other != address })
	maps.DeleteFunc(s.Results, func(other string, _ Value) bool { return other != address })
	s.Calls = slices.DeleteFunc(s.Calls, func(c Call) bool { return c.Address != address && c.Callback != OnConfigure })
}
