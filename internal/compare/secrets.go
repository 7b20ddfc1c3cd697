package compare

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file collects the secret values of a case, and defines when a text contains one.

// A secret is one string or number that is sensitive or write-only in Terraform.
type secret struct {
	text string
	// origins are all locations where Terraform had it, in the order in which they were seen.
	origins     []secretOrigin
	isWriteOnly bool
}

type secretOrigin struct {
	address string
	path    trace.Path
}

const (
	// A secret shorter than minSecretLength is never searched for.
	minSecretLength = 5
	// A word or a number shorter than minUniqueWordLength, or any text shorter than minUniqueLength, can occur in
	// other text by coincidence.
	minUniqueLength     = 7
	minUniqueWordLength = 14
)

// isUnique reports whether the secret is unlikely to be part of any text that does not expose it.
func (s secret) isUnique() bool {
	isWord := !strings.ContainsFunc(s.text, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
	_, numberErr := strconv.ParseFloat(s.text, 64)
	return len(s.text) >= minUniqueWordLength || len(s.text) >= minUniqueLength && !isWord && numberErr != nil
}

// occursIn reports whether text exposes the secret, as it is or escaped. One that is not unique must be the whole
// text, or be in quotes and not be a JSON key.
func (s secret) occursIn(text string) bool {
	asJSON, _ := json.Marshal(s.text) // A string always encodes.
	for _, quoted := range []string{`"` + s.text + `"`, strconv.Quote(s.text), string(asJSON)} {
		if s.isUnique() && strings.Contains(text, quoted[1:len(quoted)-1]) || strings.Count(text, quoted) > strings.Count(text, quoted+":") {
			return true
		}
	}
	return text == s.text
}

// occursPlainIn reports whether a part of v that is not marked secret exposes the secret.
func (s secret) occursPlainIn(v trace.Value) bool {
	return !v.Secret && (s.occursIn(v.Text) || s.isUnique() && slices.ContainsFunc(v.Keys, s.occursIn) || slices.ContainsFunc(v.Items, s.occursPlainIn))
}

// A leafVisitor receives a string or a number in a resource. field is the innermost field on path, or nil.
type leafVisitor func(origin secretOrigin, text string, isSecret bool, field *schemas.Field)

// visitLeaves calls visit for each string and number that Terraform handled at a step.
func visitLeaves(release *schemas.Provider, step trace.Step, visit leafVisitor) {
	var walk func(origin secretOrigin, v trace.Value, field *schemas.Field, fields schemas.Fields, isSecret bool)
	walk = func(origin secretOrigin, v trace.Value, field *schemas.Field, fields schemas.Fields, isSecret bool) {
		// Terraform marks a whole set for one sensitive value in it, so that mark says nothing about the other values.
		isSecret = isSecret || v.Secret && v.Kind != trace.Set || field != nil && (field.Sensitive || field.WriteOnly)
		if len(v.Text) >= minSecretLength && v.Kind != trace.Bool {
			visit(origin, v.Text, isSecret, field)
		}
		for i, item := range v.Items {
			if item.Kind < trace.List && len(item.Text) < minSecretLength {
				continue
			}
			inner := secretOrigin{origin.address, origin.path.Item(v, i)}
			if v.Kind == trace.Object && fields.Get(v.Keys[i]) != nil {
				walk(inner, item, fields.Get(v.Keys[i]), fields.Get(v.Keys[i]).Fields, isSecret)
			} else {
				walk(inner, item, field, fields, isSecret)
			}
		}
	}
	walkResource := func(address string, v trace.Value) {
		walk(secretOrigin{address: address}, v, nil, release.GetMarkedFields(address), false)
	}
	for _, address := range sortKeys(step.Changes) {
		walkResource(address, step.Changes[address].Planned)
	}
	for _, address := range sortKeys(step.State) {
		walkResource(address, step.State[address].Value)
	}
	for _, address := range sortKeys(step.Results) {
		walkResource(address, step.Results[address])
	}
	// Only the raw config has write-only values, the provider's settings, and the values of a plan that fails.
	calls := slices.Clone(step.Calls)
	slices.SortStableFunc(calls, func(a, b trace.Call) int { return strings.Compare(a.Address, b.Address) })
	for _, call := range calls {
		walkResource(call.Address, call.Inputs[trace.PartConfig].WithSecretsOf(step.Changes[call.Address].Planned)) // A provider receives no marks.
	}
}
