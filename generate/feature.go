package generate

import (
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/adapt"
)

// A Feature is a schema, provider, configuration or step construct that a case can use. Its name is stable.
type Feature string

// Features of a schema.
const (
	SDKv2            Feature = "sdkv2"
	Framework        Feature = "framework"
	List             Feature = "list"
	Set              Feature = "set"
	Map              Feature = "map"
	NestedCollection Feature = "nested-collection"
	Object           Feature = "object"
	Tuple            Feature = "tuple"
	DynamicType      Feature = "dynamic-type"
	Integer          Feature = "integer"
	ListBlock        Feature = "list-block"
	SetBlock         Feature = "set-block"
	SingleBlock      Feature = "single-block"
	MapBlock         Feature = "map-block"
	AsAttribute      Feature = "as-attribute"
	// DeepNesting is a block nesting depth of three or more.
	DeepNesting      Feature = "deep-nesting"
	MaxItemsOne      Feature = "max-items-one"
	ItemLimits       Feature = "item-limits"
	Required         Feature = "required"
	Computed         Feature = "computed"
	OptionalComputed Feature = "optional-computed"
	Default          Feature = "default"
	ForceNew         Feature = "force-new"
	Sensitive        Feature = "sensitive"
	WriteOnly        Feature = "write-only"
	Deprecated       Feature = "deprecated"
	ConflictsWith    Feature = "conflicts-with"
	ProviderSchema   Feature = "provider-schema"
	DataSource       Feature = "data-source"
	Function         Feature = "function"
)

// Features of a provider's behavior and bridge settings.
const (
	PlanModifiers       Feature = "plan-modifiers"
	Normalize           Feature = "normalize"
	Valid               Feature = "valid"
	StateFunc           Feature = "state-func"
	SuppressDiff        Feature = "suppress-diff"
	Hash                Feature = "hash"
	CustomID            Feature = "custom-id"
	Importer            Feature = "importer"
	Upgrader            Feature = "upgrader"
	PlanRule            Feature = "plan-rule"
	Fail                Feature = "fail"
	Panic               Feature = "panic"
	Warn                Feature = "warn"
	Private             Feature = "private"
	Timeouts            Feature = "timeouts"
	AccuratePreviews    Feature = "accurate-previews"
	DeleteBeforeReplace Feature = "delete-before-replace"
	RenamedField        Feature = "renamed-field"
	ForcedMaxItemsOne   Feature = "forced-max-items-one"
	AutoName            Feature = "auto-name"
)

// Features of a configuration.
const (
	// Reference is a reference to another resource, which is unknown until that resource is created.
	Reference Feature = "reference"
	// Secret is a call of sensitive().
	Secret              Feature = "secret"
	EmptyCollection     Feature = "empty-collection"
	ZeroValue           Feature = "zero-value"
	NullElement         Feature = "null-element"
	DuplicateElement    Feature = "duplicate-element"
	LargeNumber         Feature = "large-number"
	AwkwardString       Feature = "awkward-string"
	AwkwardKey          Feature = "awkward-key"
	DynamicBlock        Feature = "dynamic-block"
	IgnoreChanges       Feature = "ignore-changes"
	CreateBeforeDestroy Feature = "create-before-destroy"
	DependsOn           Feature = "depends-on"
	Module              Feature = "module"
	Local               Feature = "local"
	Variable            Feature = "variable"
	Output              Feature = "output"
	ProviderAlias       Feature = "provider-alias"
	ImportBlock         Feature = "import-block"
	Moved               Feature = "moved"
)

// Features that are steps.
const (
	Plan       Feature = "plan"
	Refresh    Feature = "refresh"
	Destroy    Feature = "destroy"
	Upgrade    Feature = "upgrade"
	Drift      Feature = "drift"
	Get        Feature = "get"
	ImportStep Feature = "import-step"
)

// featureProbabilities lists every feature with the percentage of cases that enable it. Features that often trigger
// known divergences are rare, so that they mask few others.
var featureProbabilities = []struct {
	feature Feature
	percent int
	// sdk, if set, is the only SDK that supports the feature.
	sdk Feature
}{
	{SDKv2, 0, SDKv2}, {Framework, 0, Framework},
	{List, 35, ""}, {Set, 25, ""}, {Map, 22, ""}, {NestedCollection, 10, ""},
	{Object, 15, Framework}, {Tuple, 3, Framework}, {DynamicType, 6, Framework}, {Integer, 30, ""},
	{ListBlock, 25, ""}, {SetBlock, 25, ""}, {SingleBlock, 20, Framework}, {MapBlock, 10, Framework},
	{AsAttribute, 18, ""}, {DeepNesting, 18, ""}, {MaxItemsOne, 25, ""}, {ItemLimits, 6, ""},
	{Required, 15, ""}, {Computed, 15, ""}, {OptionalComputed, 18, ""}, {Default, 8, ""}, {ForceNew, 20, ""},
	{Sensitive, 8, ""}, {WriteOnly, 4, ""}, {Deprecated, 2, ""}, {ConflictsWith, 3, ""},
	{ProviderSchema, 5, ""}, {DataSource, 7, ""}, {Function, 6, Framework},

	{PlanModifiers, 35, Framework}, {Normalize, 5, ""}, {Valid, 3, ""}, {StateFunc, 6, SDKv2},
	{SuppressDiff, 7, SDKv2}, {Hash, 12, SDKv2}, {CustomID, 3, ""}, {Importer, 20, ""}, {Upgrader, 50, ""},
	{PlanRule, 6, ""}, {Fail, 5, ""}, {Panic, 10, ""}, {Warn, 2, ""}, {Private, 5, Framework}, {Timeouts, 3, ""},
	{AccuratePreviews, 30, Framework}, {DeleteBeforeReplace, 2, ""}, {RenamedField, 3, ""},
	{ForcedMaxItemsOne, 4, ""}, {AutoName, 2, ""},

	{Reference, 16, ""}, {Secret, 8, ""}, {EmptyCollection, 35, ""}, {ZeroValue, 30, ""}, {NullElement, 5, ""},
	{DuplicateElement, 5, ""}, {LargeNumber, 5, ""}, {AwkwardString, 10, ""}, {AwkwardKey, 15, ""},
	{DynamicBlock, 7, ""}, {IgnoreChanges, 15, ""}, {CreateBeforeDestroy, 10, ""}, {DependsOn, 3, ""},
	{Module, 5, ""}, {Local, 2, ""}, {Variable, 2, ""}, {Output, 6, ""}, {ProviderAlias, 3, ""},
	{ImportBlock, 4, ""}, {Moved, 3, ""},

	{Plan, 12, ""}, {Refresh, 14, ""}, {Destroy, 12, ""}, {Upgrade, 7, ""}, {Drift, 10, ""}, {Get, 4, ""},
	{ImportStep, 3, ""},
}

// impliedFeatures lists features that have little effect without another, and the probability of enabling it.
var impliedFeatures = []struct {
	feature, implied Feature
	percent          int
}{
	{IgnoreChanges, List, 70}, {IgnoreChanges, Map, 15}, {Hash, SetBlock, 50}, {Hash, Set, 30},
	{DuplicateElement, Set, 70}, {NullElement, Map, 50}, {AwkwardKey, Map, 30}, {DynamicBlock, ListBlock, 60},
	{ForcedMaxItemsOne, List, 50}, {CreateBeforeDestroy, ForceNew, 70}, {DeleteBeforeReplace, ForceNew, 100},
	{Tuple, List, 100}, {DeepNesting, SetBlock, 30},
}

// AllFeatures returns every feature: those of schemas, then behavior, configurations, steps and variations.
func AllFeatures() []Feature {
	all := make([]Feature, len(featureProbabilities))
	for i, entry := range featureProbabilities {
		all[i] = entry.feature
	}
	for _, v := range variations {
		all = append(all, v.feature)
	}
	return all
}

// ParseFeature returns the feature of that name.
func ParseFeature(name string) (Feature, error) {
	var names []string
	for _, f := range AllFeatures() {
		names = append(names, string(f))
	}
	if !slices.Contains(names, name) {
		return "", fmt.Errorf("unknown feature %q%s", name, adapt.Suggest(name, names))
	}
	return Feature(name), nil
}

type featureSet map[Feature]bool

func (s featureSet) addIf(f Feature, used bool) {
	if used {
		s[f] = true
	}
}

func (s featureSet) hasAny(features ...Feature) bool {
	return slices.ContainsFunc(features, func(f Feature) bool { return s[f] })
}
