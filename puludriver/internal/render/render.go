// Package render passes an operation's events through Pulumi's own display code.
package render

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/backend/display"
	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// GetMetadata returns the step that a resource's pre event or outputs event is about.
func GetMetadata(event engine.Event) (engine.StepEventMetadata, bool) {
	switch payload := event.Payload().(type) {
	case engine.ResourcePreEventPayload:
		return payload.Metadata, true
	case engine.ResourceOutputsEventPayload:
		return payload.Metadata, true
	default:
		return engine.StepEventMetadata{}, false
	}
}

var providerID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// Text returns what `--diff` prints for the resources of events, sorted by URN so that it does not depend on timing.
// It panics if the display does.
func Text(events []engine.Event) string {
	options := display.Options{Color: colors.Never, Type: display.DisplayDiff, SummaryDiff: true}
	seen, texts := map[resource.URN]engine.StepEventMetadata{}, map[resource.URN]string{}
	var stackStart, stackEnd string
	for _, event := range events {
		step, isStep := GetMetadata(event)
		// The CLI does not display default providers.
		if !isStep || providers.IsDefaultProvider(step.URN) {
			continue
		}
		switch text := display.RenderDiffEvent(event, 0, 0, seen, options); {
		case step.Type != resource.RootStackType:
			texts[step.URN] += maskProviderIDs(text, providers.IsProviderType(step.Type))
		case event.Type == engine.ResourcePreEvent:
			stackStart += text
		default:
			stackEnd += text
		}
	}
	all := []string{stackStart}
	for _, urn := range slices.Sorted(maps.Keys(texts)) {
		all = append(all, texts[urn])
	}
	return strings.TrimSpace(strings.Join(append(all, stackEnd), ""))
}

// maskProviderIDs replaces the random ids of providers in the header lines of text.
func maskProviderIDs(text string, isProvider bool) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if header := strings.TrimLeft(line, " ~+-"); strings.HasPrefix(header, "[provider") || isProvider && strings.HasPrefix(header, "[id=") {
			line = providerID.ReplaceAllLiteralString(line, "ID")
		}
		b.WriteString(line)
	}
	return b.String()
}

// FromEventLog converts the resource events of the CLI's event log to those that the engine sent to the display.
func FromEventLog(logged []apitype.EngineEvent) ([]engine.Event, error) {
	var events []engine.Event
	for _, event := range logged {
		switch {
		case event.ResourcePreEvent != nil:
			payload := *event.ResourcePreEvent
			payload.Metadata, event.ResourcePreEvent = restorePlaceholders(payload.Metadata), &payload
		case event.ResOutputsEvent != nil:
			payload := *event.ResOutputsEvent
			payload.Metadata, event.ResOutputsEvent = restorePlaceholders(payload.Metadata), &payload
		default:
			continue
		}
		converted, err := display.ConvertJSONEvent(event)
		if err != nil {
			return nil, err
		}
		events = append(events, converted)
	}
	return events, nil
}

// restorePlaceholders gives each secret of step the value that the display receives. With the log's ciphertext, the
// conversion would drop all the properties.
func restorePlaceholders(step apitype.StepEventMetadata) apitype.StepEventMetadata {
	restore := func(state *apitype.StepEventStateMetadata) *apitype.StepEventStateMetadata {
		if state == nil {
			return nil
		}
		restored := *state
		restored.Inputs, restored.Outputs = restoreObject(state.Inputs), restoreObject(state.Outputs)
		return &restored
	}
	step.Old, step.New = restore(step.Old), restore(step.New)
	return step
}

func restoreObject(object map[string]any) map[string]any {
	if object[resource.SigKey] == resource.SecretSig {
		return map[string]any{resource.SigKey: resource.SecretSig, "plaintext": `"[secret]"`}
	}
	restored := make(map[string]any, len(object))
	for key, value := range object {
		restored[key] = restoreValue(value)
	}
	return restored
}

func restoreValue(value any) any {
	switch typed := value.(type) {
	case map[string]any:
		return restoreObject(typed)
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = restoreValue(item)
		}
		return items
	default:
		return value
	}
}
