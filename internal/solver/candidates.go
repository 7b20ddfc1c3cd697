package solver

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// formats are common string formats. Each template takes a number from 1 to 9. name, if set, matches the names of the
// fields that start with that format, because a StateFunc may parse a value that no validator checks.
var formats = []struct {
	template string
	name     *regexp.Regexp
}{
	{"10.%d.0.0/16", regexp.MustCompile(`cidr`)},
	{"192.0.2.%d", regexp.MustCompile(`(^|_)ips?(_address(es)?)?$`)},
	{"https://example.invalid/%d", regexp.MustCompile(`(^|_)(url|uri|endpoint)s?$`)},
	{`{"key":"value%d"}`, regexp.MustCompile(`(^|_)json$`)},
	{"00000000-0000-4000-8000-00000000000%d", regexp.MustCompile(`uuid$`)},
	{"user%d@example.invalid", regexp.MustCompile(`email$`)},
	{"arn:aws:iam::123456789012:role/example%d", regexp.MustCompile(`(^|_)arns?$`)},
	{template: "%dm"}, {template: "%d0s"}, {template: "PT%dH"}, {template: "P%dD"},
	{template: "2030-01-0%dT00:00:00Z"}, {template: "2030-01-0%d"}, {template: "0%d:00"}, {template: "0 %d * * *"},
	{template: "10.0.%d.0/24"}, {template: "2001:db8::%d"}, {template: "2001:db8:%d::/64"}, {template: "02:00:00:00:00:0%d"},
	{template: "host%d.example.invalid"}, {template: "host%d.example.invalid."}, {template: "/path%d"}, {template: "/path%d/"},
	{template: `["value%d"]`}, {template: "key: value%d"}, {template: "1.0.%d"}, {template: "%d"}, {template: "12345678901%d"},
	{template: "value%d"}, {template: "VALUE%d"}, {template: "Value_%d"}, {template: "Example-Passw0rd-%d!"},
}

// keywords are common enumeration values, for validators whose messages do not list theirs.
var keywords = strings.Fields(`enabled disabled true false yes no on off none all any auto default active inactive
	allow deny accept drop ingress egress inbound outbound in out tcp udp icmp http https tls ssh IPv4 IPv6 public private
	internal external standard basic premium read write get post string linux windows asc desc low medium high
	sha1 sha256 md5 rsa aes-128 aes-256 v1 v2 main alpha beta`)

// newString returns the initial value of a string field. It identifies the field, so that misplaced values differ.
func newString(f *schemas.Field, attribute string, variant int) string {
	for _, format := range formats {
		if format.name != nil && format.name.MatchString(f.Name) && !f.Sensitive && !f.WriteOnly {
			return fmt.Sprintf(format.template, variant%9+1)
		}
	}
	// The checks for exposed secrets search for substrings, so no value may contain that of another field.
	return fmt.Sprintf("v%d-%s-%04x", variant+1, strings.ReplaceAll(f.Name, "_", "-"), crc32.ChecksumIEEE([]byte(attribute))>>16)
}

var (
	quotedPattern  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`")
	listPattern    = regexp.MustCompile(`\[[^\[\]]*\]`)
	tokenPattern   = regexp.MustCompile(`[\w*/+@](?:[\w*/+@.:-]*[\w*/+@])?`)
	numberPattern  = regexp.MustCompile(`-?\b\d+(?:\.\d+)?\b`)
	anchoredRegexp = regexp.MustCompile(`\^\S*\$`)
)

// listCandidates returns replacements for the primitive rejected, most promising first.
func listCandidates(f *schemas.Field, rejected trace.Value, message string) (candidates []trace.Value) {
	switch rejected.Kind {
	case trace.Bool:
		return []trace.Value{trace.BoolValue(true), trace.BoolValue(false)}
	case trace.Number:
		for _, number := range listNumbers(rejected.Text, message) {
			if !f.Integer || number == float64(int64(number)) {
				candidates = append(candidates, trace.FloatValue(number))
			}
		}
	case trace.String:
		for _, text := range listStrings(rejected.Text, message) {
			if text != "" {
				candidates = append(candidates, trace.StringValue(text))
			}
		}
	}
	if f.Default != nil {
		if v, err := f.Default.EvalAs(schemas.Context(nil), f.Type); err == nil && v.Kind == rejected.Kind && !v.IsZero() {
			candidates = append(candidates, v)
		}
	}
	return candidates
}

// rotateByHash varies the order of items with key, so that different rejected values get different replacements.
func rotateByHash[T any](items []T, key string) []T {
	offset := int(crc32.ChecksumIEEE([]byte(key))>>1) % max(1, len(items))
	return slices.Concat(items[offset:], items[:offset])
}

// maxNumber excludes bounds such as the largest int64, which the bridge cannot represent.
const maxNumber = 1 << 31

func listNumbers(rejected, message string) []float64 {
	var exact, adjacent []float64
	for _, text := range numberPattern.FindAllString(message, -1) {
		if number, err := strconv.ParseFloat(text, 64); err == nil && number > -maxNumber && number < maxNumber {
			exact, adjacent = append(exact, number), append(adjacent, number+1, number-1, 2*number)
		}
	}
	return slices.Concat(rotateByHash(exact, rejected), adjacent, []float64{1, 2, 4, 8, 10, 30, 60, 80, 100, 443, 1024, 3600, 0.5, 0, -1})
}

// parseSizes returns the integers from 1 to limit in message.
func parseSizes(message string, limit int) (sizes []int) {
	for _, text := range numberPattern.FindAllString(message, -1) {
		if size, err := strconv.Atoi(text); err == nil && size >= 1 && size <= limit {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// maxStringLength is the largest length in a message that a string is given.
const maxStringLength = 512

func listStrings(rejected, message string) []string {
	var listed, derived, formatted, capitalized []string
	for _, quoted := range quotedPattern.FindAllString(message, -1) {
		text, err := strconv.Unquote(quoted)
		if err != nil {
			text = quoted[1 : len(quoted)-1]
		}
		listed = append(listed, text)
	}
	for _, list := range listPattern.FindAllString(message, -1) {
		listed = append(listed, tokenPattern.FindAllString(list, -1)...)
	}
	for _, pattern := range slices.Concat(listed, anchoredRegexp.FindAllString(message, -1)) {
		if regexp.QuoteMeta(pattern) != pattern {
			derived = append(derived, sampleRegexp(pattern, 0), sampleRegexp(pattern, 1))
		}
	}
	for _, length := range parseSizes(message, maxStringLength) {
		derived = append(derived, strings.Repeat("a", length), strings.Repeat("b", length))
	}
	for variant := range 2 {
		for _, format := range formats {
			formatted = append(formatted, fmt.Sprintf(format.template, variant+1))
		}
		formatted = append(formatted, base64.StdEncoding.EncodeToString(fmt.Append(nil, "value", variant)))
	}
	for _, keyword := range keywords {
		capitalized = append(capitalized, strings.ToUpper(keyword), strings.ToUpper(keyword[:1])+keyword[1:])
	}
	return slices.Concat(rotateByHash(listed, rejected), derived, formatted, tokenPattern.FindAllString(message, -1), keywords, capitalized)
}
