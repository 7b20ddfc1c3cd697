package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/trace"
)

// NewRecord returns the lines of res in sections. Schema, Replies and Diffs need a runner with KeepRPCs.
func NewRecord(res result.Result, sections []Section) Record {
	res = res.WithoutSecrets()
	var lines []Line
	for _, f := range res.Findings {
		lines = append(lines, GetFindingLines(f)...)
	}
	for i, step := range res.Pulumi {
		add := func(section Section, topic, subject string, format func() string) {
			if slices.Contains(sections, section) {
				lines = append(lines, newLine(Key{i + 1, section, topic, subject}, format()))
			}
		}
		for _, rpc := range step.RPCs {
			if section := getSection(rpc.Method); slices.Contains(sections, section) {
				lines = append(lines, getReplyLines(i+1, section, rpc)...)
			}
		}
		if strings.TrimSpace(step.Pulumi.Preview) != "" {
			add(Previews, "rendered", "", func() string { return normalizePreview(step.Pulumi.Preview) })
		}
		for _, diagnostic := range step.DisplayedDiagnostics {
			topic := "error"
			if diagnostic.Warning {
				topic = "warning"
			}
			add(Diagnostics, topic, "", func() string { return normalizeMessage(diagnostic.Text) })
		}
		for _, call := range step.Calls {
			for part, value := range call.Inputs {
				add(ProviderInputs, string(call.Callback)+" "+string(part), call.Address, func() string { return formatValue(value) })
			}
		}
	}
	return sortLines(lines)
}

// localFormSuffix ends the topic of a finding with local components, which the pulumi CLI does not run.
const localFormSuffix = " local-components"

// GetFindingLines returns the lines of a finding: two if both forms of component have it, and otherwise one.
// They omit the labels that depend on the catalogue, and Terraform's error text, which depends on the CLI.
func GetFindingLines(f result.Finding) []Line {
	key := Key{f.Step, Findings, strings.Join(strings.Fields(fmt.Sprint(f.Aspect, " ", f.Callback, " ", f.Part)), " "), f.Address}
	if len(f.Path) > 0 {
		key.Subject += " at " + f.Path.String()
	}
	terraform, pulumi := formatValue(f.Terraform), formatValue(f.Pulumi)
	if f.Aspect == compare.Error && f.Terraform.Kind == trace.String {
		terraform = "(" + map[bool]string{true: "fails", false: "displayed"}[f.IsFailure()] + ")"
	}
	if f.Aspect == compare.Error && f.Pulumi.Kind == trace.String {
		pulumi = normalizeMessage(f.Pulumi.Text)
	}
	line := newLine(key, "Terraform "+terraform+" | Pulumi "+pulumi)
	local := line
	local.Topic += localFormSuffix
	switch f.Form {
	case compare.Local:
		return []Line{local}
	case compare.BothForms:
		return []Line{line, local}
	default:
		return []Line{line}
	}
}

func getSection(method string) Section {
	switch method {
	case "GetSchema", "GetMapping":
		return Schema
	case "Diff":
		return Diffs
	default:
		return Replies
	}
}

// getReplyLines returns a line for each field of a reply, or for each member of a field that is keyed by token.
func getReplyLines(step int, section Section, rpc trace.RPC) (lines []Line) {
	topic := rpc.Method
	if rpc.Preview {
		topic += " preview"
	}
	if slices.Contains([]string{"Handshake", "GetPluginInfo", "Cancel"}, rpc.Method) || rpc.Method == "Configure" && rpc.Error == "" {
		return []Line{newLine(Key{0, section, topic, ""}, cmp.Or(normalizeMessage(rpc.Error), rpc.Reply.String()))}
	}
	if rpc.Error != "" {
		lines = append(lines, newLine(Key{step, section, topic + " error", rpc.Subject}, normalizeMessage(rpc.Error)))
	}
	for i, field := range rpc.Reply.Keys {
		value := rpc.Reply.Items[i]
		if section != Schema || !slices.Contains([]string{"resources", "functions", "types", "dataSources"}, field) {
			lines = append(lines, newLine(Key{step, section, topic + " " + field, rpc.Subject}, value.String()))
			continue
		}
		for j, token := range value.Keys {
			lines = append(lines, newLine(Key{step, section, topic + " " + field, token}, value.Items[j].String()))
		}
	}
	if lines == nil {
		return []Line{newLine(Key{step, section, topic, rpc.Subject}, "{}")}
	}
	return lines
}

// formatValue is [trace.Value.String] followed by the types of the dynamic values in v, which that omits.
func formatValue(v trace.Value) string {
	text := v.String()
	v.Contains(func(item trace.Value) bool {
		if item.Type != "" {
			text += " of type " + item.Type
		}
		return false
	})
	return text
}
