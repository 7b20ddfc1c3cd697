package compare

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The parts of the aspect [Secrecy] that say where a search found a secret value.
const (
	PartInCheckpointInputs  trace.Part = "checkpoint_inputs"
	PartInCheckpointOutputs trace.Part = "checkpoint_outputs"
	PartInMeta              trace.Part = "meta"
	PartInRawStateDelta     trace.Part = "raw_state_delta"
	PartInDisplay           trace.Part = "display"
	PartInDiagnostics       trace.Part = "diagnostics"
)

// An exposure is the first step at which a secret is in plaintext in one part of what Pulumi stores or prints.
type exposure struct {
	secret
	step int
	part trace.Part
	// isInTerraform is set if Terraform has the same value in plaintext too.
	isInTerraform bool
}

// findExposures searches Pulumi's checkpoint, display and diagnostics at each step for the secrets seen so far.
func findExposures(releases []*schemas.Provider, terraform, pulumi trace.Trace) []exposure {
	var found []exposure
	secrets := map[string]secret{}
	for i, release := range releases[:min(len(terraform), len(pulumi))] {
		visitLeaves(release, terraform[i], func(origin secretOrigin, text string, isSecret bool, field *schemas.Field) {
			isListed := func(other secretOrigin) bool {
				return other.address == origin.address && slices.Equal(other.path, origin.path)
			}
			if known := secrets[text]; isSecret && !slices.ContainsFunc(known.origins, isListed) {
				secrets[text] = secret{text, append(known.origins, origin), known.isWriteOnly || field != nil && field.WriteOnly}
			}
		})
		for _, text := range sortKeys(secrets) {
			for _, part := range listExposingParts(secrets[text], pulumi[i]) {
				if !slices.ContainsFunc(found, func(e exposure) bool { return e.text == text && e.part == part }) {
					found = append(found, exposure{secrets[text], i + 1, part, isPlainInTerraform(secrets[text], releases, terraform[:i+1])})
				}
			}
		}
	}
	return found
}

func sortKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// listExposingParts returns the parts of Pulumi's step that have s in plaintext.
func listExposingParts(s secret, step trace.Step) []trace.Part {
	isExposed := map[trace.Part]bool{
		PartInDisplay:     s.occursIn(step.Pulumi.Preview) || s.occursIn(step.Pulumi.Update),
		PartInDiagnostics: occursInDiagnostics(s, step),
	}
	for _, r := range step.Pulumi.Checkpoint {
		for i, key := range r.Inputs.Keys {
			if key != trace.DefaultsKey && s.occursPlainIn(r.Inputs.Items[i]) {
				isExposed[PartInCheckpointInputs] = true
			}
		}
		for i, key := range r.Outputs.Keys {
			part := PartInCheckpointOutputs
			switch key {
			case trace.MetaKey:
				part = PartInMeta
			case trace.RawStateDeltaKey:
				part = PartInRawStateDelta
			}
			isExposed[part] = isExposed[part] || s.occursPlainIn(r.Outputs.Items[i]) || part == PartInMeta && occursInPrivateState(s, r.Outputs.Items[i])
		}
	}
	parts := []trace.Part{PartInCheckpointInputs, PartInCheckpointOutputs, PartInMeta, PartInRawStateDelta, PartInDisplay, PartInDiagnostics}
	return slices.DeleteFunc(parts, func(part trace.Part) bool { return !isExposed[part] })
}

var base64String = regexp.MustCompile(`"[A-Za-z0-9+/]{8,}={0,2}"`)

// occursInPrivateState searches the base64 strings of meta, in which the bridge and the Framework each encode private state.
func occursInPrivateState(s secret, meta trace.Value) bool {
	return !meta.Secret && slices.ContainsFunc(base64String.FindAllString(meta.Text, -1), func(quoted string) bool {
		decoded, err := base64.StdEncoding.DecodeString(quoted[1 : len(quoted)-1])
		return err == nil && (s.occursIn(string(decoded)) || occursInPrivateState(s, trace.StringValue(string(decoded))))
	})
}

func occursInDiagnostics(s secret, step trace.Step) bool {
	return s.occursIn(step.Error) || slices.ContainsFunc(step.DisplayedDiagnostics, func(d trace.Diagnostic) bool { return s.occursIn(d.Text) })
}

// isPlainInTerraform reports whether Terraform displays s, or has it in a name or a value that is not sensitive.
func isPlainInTerraform(s secret, releases []*schemas.Provider, steps trace.Trace) (isPlain bool) {
	for i, step := range steps {
		visitLeaves(releases[i], step, func(origin secretOrigin, text string, isSecret bool, _ *schemas.Field) {
			isKey := func(step trace.PathStep) bool { return s.occursIn(step.Key) }
			isPlain = isPlain || !isSecret && s.occursIn(text) || s.occursIn(origin.address) || slices.ContainsFunc(origin.path, isKey)
		})
		isPlain = isPlain || occursInDiagnostics(s, step) ||
			slices.ContainsFunc(step.Calls, func(call trace.Call) bool { return s.occursPlainIn(call.Inputs[trace.PartPrivate]) })
	}
	return isPlain
}

// reportExposures reports the secrets that only Pulumi exposes, at the location that each is from.
func (s *step) reportExposures() {
	for _, e := range s.exposures {
		// A value that has lost its mark is plain wherever it is copied to. The bridge's own data is marked separately.
		isCopy := e.part == PartInCheckpointInputs || e.part == PartInCheckpointOutputs || e.part == PartInDisplay
		if e.step != s.number || e.isInTerraform || isCopy && s.hasLostMark(e.secret) {
			continue
		}
		f := Finding{
			Aspect: Secrecy, Address: e.origins[0].address, Path: e.origins[0].path, Part: e.part,
			Terraform: textValue("sensitive"), Pulumi: textValue("plain"),
		}
		if e.isWriteOnly {
			f.Terraform = textValue("write-only")
		}
		s.addAsCause(f)
	}
}

// hasLostMark reports whether a finding already says that Pulumi has one of the origins of value in plaintext.
func (s *step) hasLostMark(value secret) bool {
	return slices.ContainsFunc(s.findings, func(f Finding) bool {
		return f.Aspect == Secrecy && (f.Part == "" || f.Part == PartResult || f.Part == trace.PartPlan) &&
			slices.ContainsFunc(value.origins, func(origin secretOrigin) bool { return origin.address == f.Address && origin.path.Related(f.Path) })
	})
}

// listExposureNotes returns a note for each unique secret that both sides expose.
func listExposureNotes(c *schemas.Case, terraform, pulumi trace.Trace, form Form) []Note {
	var notes []Note
	isNoted := map[string]bool{}
	for _, e := range findExposures(c.Releases(), terraform, pulumi) {
		if e.isInTerraform && e.isUnique() && !isNoted[e.text] {
			isNoted[e.text] = true
			notes = append(notes, Note{Step: e.step, Address: e.origins[0].address, Path: e.origins[0].path.String(), ExposedIn: e.part, Form: form})
		}
	}
	return notes
}
