package render

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/crosstest/crosstest/trace"
)

// An Entry is one value that the display marks as added, deleted or updated.
type Entry struct {
	Path resource.PropertyPath
	Kind trace.DiffKind
}

// ListEntries returns the changes that the display prints for step, in no particular order.
func ListEntries(step engine.StepEventMetadata, isRefresh bool) []Entry {
	if step.DetailedDiff != nil {
		diff, _ := engine.TranslateDetailedDiff(&step, isRefresh)
		return flatten(nil, property.ValueDiff{Object: diff})
	}
	// Without a detailed diff, the display compares the outputs if it has new ones, and otherwise the changed inputs.
	isInternal := property.IgnoreKeyFunc(func(key string) bool { return strings.HasPrefix(key, "__") })
	if step.New.Outputs.Len() > 0 {
		return flatten(nil, property.ValueDiff{Object: step.Old.Outputs.Diff(step.New.Outputs, isInternal)})
	}
	return slices.DeleteFunc(flatten(nil, property.ValueDiff{Object: step.Old.Inputs.Diff(step.New.Inputs, isInternal)}), func(e Entry) bool {
		name, _ := e.Path[0].(string)
		return step.Diffs != nil && !slices.Contains(step.Diffs, resource.PropertyKey(name))
	})
}

func flatten(path resource.PropertyPath, diff property.ValueDiff) []Entry {
	switch {
	case diff.Array != nil:
		return flattenChildren(path, diff.Array.Adds, diff.Array.Deletes, diff.Array.Updates)
	case diff.Object != nil:
		return flattenChildren(path, diff.Object.Adds, diff.Object.Deletes, diff.Object.Updates)
	// The display prints only the half of an update that is not null.
	case diff.Old.IsNull() && diff.New.IsNull():
		return nil
	case diff.Old.IsNull():
		return []Entry{{path, trace.DiffAdd}}
	case diff.New.IsNull():
		return []Entry{{path, trace.DiffDelete}}
	default:
		return []Entry{{path, trace.DiffUpdate}}
	}
}

func flattenChildren[Key int | string](path resource.PropertyPath, adds, deletes map[Key]property.Value, updates map[Key]property.ValueDiff) []Entry {
	var entries []Entry
	for key := range adds {
		entries = append(entries, Entry{append(slices.Clip(path), key), trace.DiffAdd})
	}
	for key := range deletes {
		entries = append(entries, Entry{append(slices.Clip(path), key), trace.DiffDelete})
	}
	for key, update := range updates {
		entries = append(entries, flatten(append(slices.Clip(path), key), update)...)
	}
	return entries
}
