package puludriver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func (s *session) getEventOutputs(m apitype.StepEventMetadata) trace.Value {
	v := shapes.FromStored(m.New.Outputs)
	if given := s.responses.getOutputs(m.URN); given != nil && v.Contains(shapes.IsRedacted) {
		if properties, err := plugin.UnmarshalProperties(given, plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}); err == nil {
			return shapes.RevealSecrets(v, shapes.FromProperty(resource.NewProperty(properties)))
		}
	}
	return v
}

// lookupManaged returns the address and shape of a URN, if that is one of the provider's resources.
func (s *session) lookupManaged(urn resource.URN) (string, *shapes.Shape) {
	address := s.components.getAddress(urn)
	// An earlier release may have given the type another token.
	if shape, _ := s.pkg.Lookup(address); urn.Type().Package() == schemas.ProviderName || isView(urn) {
		return address, shape
	}
	return "", nil
}

// readChanges reads a preview.
func (s *session) readChanges(events []apitype.EngineEvent, p *program.Program) map[string]trace.Change {
	changes := map[string]trace.Change{}
	deletedFirst := map[string]bool{}
	for _, event := range events {
		if event.ResourcePreEvent == nil {
			continue
		}
		m := event.ResourcePreEvent.Metadata
		address, shape := s.lookupManaged(resource.URN(m.URN))
		if shape == nil {
			continue
		}
		_, exists := s.state[address]
		_, hasDeposed := s.state[address+trace.DeposedSuffix]
		address = p.ResolveMove(address)
		change := changes[address]
		switch m.Op {
		case apitype.OpSame:
			if change.Action == "" {
				change.Action = trace.None
			}
		case apitype.OpCreate, apitype.OpImport, apitype.OpRead:
			change.Action = trace.Action(m.Op)
		case apitype.OpReadReplacement:
			change.Action = trace.Read
		case apitype.OpUpdate:
			if change.ThenUpdate = change.Action == trace.Import; !change.ThenUpdate {
				change.Action = trace.Update
			}
			change.Paths, change.ReplacePaths = shape.GetDiffPaths(m)
		case apitype.OpReplace:
			// Pulumi still reports a replacement when an earlier one stopped after its delete.
			if change.Action = trace.Create; m.Old == nil || exists || !s.awaitsReplacement(m.Old.URN) {
				change.Action, change.CreateFirst = trace.Replace, !deletedFirst[address]
				change.Paths, change.ReplacePaths = shape.GetDiffPaths(m)
				member := s.pkg.Resources[schemas.ParseAddress(address).Type]
				change.UnexpectedDeleteFirst = s.responses.askedToDeleteFirst(m.URN) && !member.DeletesFirst && !member.AutoNamed
				change.Cascaded = deletedFirst[address] && len(m.Keys)+len(m.Diffs)+len(m.DetailedDiff) == 0
			}
		case apitype.OpCreateReplacement:
			if change.Cascaded {
				_, change.ReplacePaths = shape.GetDiffPaths(m)
			}
		case apitype.OpDeleteReplaced, apitype.OpDelete:
			switch {
			case hasDeposed && m.Old.Delete:
				changes[address+trace.DeposedSuffix] = trace.Change{Action: trace.Delete}
			case m.Op == apitype.OpDeleteReplaced:
				deletedFirst[address] = true
			default:
				change.Action = trace.Delete
			}
		}
		if change.Action != "" {
			changes[address] = change
		}
	}
	// A resource that is deleted with a replaced dependency is not recreated if the program no longer declares it.
	for address := range deletedFirst {
		if _, exists := s.state[address]; exists && changes[address].Action == "" {
			changes[address] = trace.Change{Action: trace.Delete, Cascaded: true}
		}
	}
	s.addPlanned(changes, events)
	return changes
}

func (s *session) awaitsReplacement(urn string) bool {
	return slices.ContainsFunc(s.stored, func(r apitype.ResourceV3) bool { return string(r.URN) == urn && r.PendingReplacement })
}

func (s *session) addPlanned(changes map[string]trace.Change, events []apitype.EngineEvent) {
	for _, event := range events {
		if event.ResOutputsEvent == nil || event.ResOutputsEvent.Metadata.New == nil {
			continue
		}
		m := event.ResOutputsEvent.Metadata
		address, shape := s.lookupManaged(resource.URN(m.URN))
		change, planned := changes[address]
		if !planned {
			continue
		}
		switch m.Op {
		case apitype.OpCreate, apitype.OpCreateReplacement:
			change.Planned = shape.FromOutputs(s.getEventOutputs(m), "")
		case apitype.OpUpdate, apitype.OpRead, apitype.OpReadReplacement:
			outputs, id := s.getEventOutputs(m), m.New.ID
			settings := s.pkg.Release.Schema.Bridge.Resource(schemas.ParseAddress(address).Type)
			if outputs.Get("id").Kind != trace.Null && (settings == nil || settings.ComputeID == nil) {
				id = "" // The provider's planned id takes precedence over the stored one.
			}
			change.Planned = shape.FromOutputs(outputs, id)
		}
		changes[address] = change
	}
}

func (s *session) readPreviewResults(events []apitype.EngineEvent, p *program.Program) map[string]trace.Value {
	var outputs trace.Value
	for _, event := range events {
		if e := event.ResOutputsEvent; e != nil && e.Metadata.Type == string(resource.RootStackType) && e.Metadata.New != nil {
			outputs = shapes.FromStored(e.Metadata.New.Outputs)
		}
	}
	return p.ReadResults(outputs)
}

func readDiagnostics(events []apitype.EngineEvent) []trace.Diagnostic {
	var messages []trace.Diagnostic
	for _, event := range events {
		if d := event.DiagnosticEvent; d != nil && (d.Severity == "error" || d.Severity == "warning") {
			messages = append(messages, trace.Diagnostic{Warning: d.Severity == "warning", Text: colors.Never.Colorize(d.Message)})
		}
	}
	return messages
}

// awaitErrorPrefix is what the Go SDK prepends to an error that it first receives through a dependent input.
var awaitErrorPrefix = regexp.MustCompile(`marshaling properties: awaiting input property "[^"]*": `)

// normalizeErrorText removes the parts of an error that differ between runs.
func normalizeErrorText(text string) string {
	const beforeProperties = "declaration from your program;\n" // They follow in the order of a Go map.
	if start, properties, found := strings.Cut(text, beforeProperties); found {
		return start + beforeProperties + strings.Join(slices.Sorted(strings.SplitSeq(properties, "\n")), "\n")
	}
	return awaitErrorPrefix.ReplaceAllString(text, "")
}

// formatErrors returns each error once, on a line of its own.
func formatErrors(displayed []trace.Diagnostic, failure error) string {
	var lines []string
	for _, m := range displayed {
		text := strings.Join(strings.Fields(normalizeErrorText(m.Text)), " ")
		// The engine ends with a line that only says which operation it was.
		if closing := strings.HasSuffix(text, " failed") && strings.Count(text, " ") == 1; !m.Warning && !closing {
			lines = append(lines, text)
		}
	}
	if len(lines) == 0 {
		return failure.Error()
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// dropRefreshEvents removes the events of refresh steps, whose outputs events are labeled as updates and deletes.
func dropRefreshEvents(events []apitype.EngineEvent) []apitype.EngineEvent {
	refreshing := map[string]int{}
	return slices.DeleteFunc(slices.Clone(events), func(event apitype.EngineEvent) bool {
		if e := event.ResourcePreEvent; e != nil && e.Metadata.Op == apitype.OpRefresh {
			refreshing[e.Metadata.URN]++
			return true
		}
		if e := event.ResOutputsEvent; e != nil && refreshing[e.Metadata.URN] > 0 {
			refreshing[e.Metadata.URN]--
			return true
		}
		return false
	})
}
