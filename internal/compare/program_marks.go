package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// isWrittenInPlaintext reports whether Pulumi's value at path is one that the program itself states in plaintext,
// although Terraform marks it. Terraform keeps an old mark under ignore_changes, and marks a whole set for an
// empty value inside it.
func (s *step) isWrittenInPlaintext(address string, path trace.Path, pu trace.Value) bool {
	fields := s.release.GetMarkedFields(address)
	isSensitive := func(f *schemas.Field) bool { return f.Sensitive }
	along := fields.ResolvePath(path)
	if len(along) == 0 || slices.ContainsFunc(along, isSensitive) || along[len(along)-1].Fields.Any(isSensitive) {
		return false
	}
	for i, earlier := range slices.Backward(s.steps[:s.number]) {
		if earlier.Config == nil || earlier.Kind == schemas.Plan && i < s.number-1 {
			continue
		}
		for other, r := range earlier.Config.AllResources() {
			if other != address {
				continue
			}
			object, err := r.SelectField(path[0].Key).Eval(schemas.Context(nil), fields)
			if err != nil { // It has references.
				return false
			}
			outer := path.CutAtSet()
			literal := object.At(outer)
			if r.IgnoreChanges != nil && !literal.HasSecret() && !hasSecretAncestor(object, outer) {
				return literal.EqualWithoutZeros(pu.At(outer), trace.AllZeros)
			}
			return literal.Kind == trace.Set && literal.HasSecret() && !hasSecretAncestor(object, outer) && !literal.Contains(isSecretWithContent)
		}
	}
	return false
}

func hasSecretAncestor(v trace.Value, path trace.Path) bool {
	for i := range path {
		if v.At(path[:i]).Secret {
			return true
		}
	}
	return false
}

func isSecretWithContent(v trace.Value) bool {
	return v.Secret && v.Contains(func(part trace.Value) bool {
		return part.Kind > trace.Unknown && part.Kind < trace.List || part.Kind == trace.Map && !part.IsEmpty()
	})
}
