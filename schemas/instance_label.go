package schemas

import (
	"encoding/hex"
	"regexp"
	"strings"
)

// Expansion writes each instance of a resource or module as a block of its own. The block's label
// encodes the instance key as an identifier: main[0] is main--index-0, and main["a.b"] is main--key-a--x2eb.
const (
	indexMarker  = "--index-"
	keyMarker    = "--key-"
	escapeMarker = "--x"
)

var (
	instanceLabel = regexp.MustCompile(`^(.+?)(?:` + indexMarker + `(0|[1-9]\d*)|` + keyMarker + `([\w-]*))$`)
	escapedByte   = regexp.MustCompile(escapeMarker + `[0-9a-f]{2}`)
	quotedKey     = regexp.MustCompile(`^\["(?:[^"\\]|\\.)*"\]$`)
)

// encodeLabel returns the label for one segment of an address, such as main[0].
func encodeLabel(segment string) string {
	name, key, hasKey := strings.Cut(segment, "[")
	if !hasKey {
		return segment
	}
	text, quoted := strings.CutPrefix(key, `"`)
	if !quoted {
		return name + indexMarker + strings.TrimSuffix(key, "]")
	}
	label := []byte(name + keyMarker)
	for i, b := range []byte(strings.TrimSuffix(text, `"]`)) {
		isWordByte := b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
		if isWordByte || b == '-' && (i == 0 || text[i-1] != '-') {
			label = append(label, b)
		} else {
			label = hex.AppendEncode(append(label, escapeMarker...), []byte{b})
		}
	}
	return string(label)
}

// decodeLabel is the inverse of encodeLabel. It returns any other label unchanged.
func decodeLabel(label string) string {
	if !strings.Contains(label, "--") {
		return label
	}
	match := instanceLabel.FindStringSubmatch(label)
	if match == nil {
		return label
	}
	if match[2] != "" {
		return match[1] + "[" + match[2] + "]"
	}
	key := `["` + escapedByte.ReplaceAllStringFunc(match[3], func(escaped string) string {
		decoded, _ := hex.DecodeString(escaped[len(escapeMarker):]) // The pattern matches only hexadecimal digits.
		return string(decoded)
	}) + `"]`
	if !quotedKey.MatchString(key) || encodeLabel(match[1]+key) != label {
		return label
	}
	return match[1] + key
}

// Label returns the label of the block that declares a: its name, with any instance key encoded.
func (a Address) Label() string { return encodeLabel(a.Name + a.Key) }

// EncodeKeys returns address as HCL refers to it in an expanded configuration, with a label for each instance.
func EncodeKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	segments := splitAddress(address)
	for i, segment := range segments {
		segments[i] = encodeLabel(segment)
	}
	return strings.Join(segments, ".")
}

// DecodeKeys is the inverse of [EncodeKeys].
func DecodeKeys(reference string) string {
	if !strings.Contains(reference, "--") {
		return reference
	}
	a := ParseAddress(reference)
	if parent, ok := a.Parent(); ok {
		a.Module = DecodeKeys(parent.String()) + "."
	}
	if a.Kind == ResourceKind || a.Kind == ModuleKind {
		a.Name = decodeLabel(a.Name)
	}
	return a.String()
}
