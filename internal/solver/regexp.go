package solver

import (
	"regexp/syntax"
	"strings"
)

// sampleRegexp returns a short string that matches pattern, or "" if pattern is invalid. variant selects among alternatives.
func sampleRegexp(pattern string, variant int) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	return sampleNode(parsed, variant)
}

func sampleNode(re *syntax.Regexp, variant int) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(rune('a' + variant))
	case syntax.OpCharClass:
		return sampleClass(re.Rune, variant)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return sampleNode(re.Sub[0], variant)
	case syntax.OpRepeat:
		return strings.Repeat(sampleNode(re.Sub[0], variant), max(re.Min, 1))
	case syntax.OpAlternate:
		return sampleNode(re.Sub[variant%len(re.Sub)], variant)
	case syntax.OpConcat:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(sampleNode(sub, variant))
		}
		return text.String()
	default:
		return ""
	}
}

// sampleClass returns a character within ranges, a list of inclusive bounds. It prefers letters and digits.
func sampleClass(ranges []rune, variant int) string {
	var members []rune
	for _, r := range "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./: " {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				members = append(members, r)
			}
		}
	}
	if len(members) == 0 {
		return string(ranges[:min(1, len(ranges))])
	}
	return string(members[variant%len(members)])
}
