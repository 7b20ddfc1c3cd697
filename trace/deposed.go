package trace

import (
	"regexp"
	"strconv"
)

// DeposedSuffix follows the address of a replaced object that is yet to be deleted.
const DeposedSuffix = " (deposed)"

// FormatDeposedSuffix returns what follows the address of a resource's nth replaced object that is yet to be deleted.
// It is empty for 0, the current object.
func FormatDeposedSuffix(n int) string {
	switch n {
	case 0:
		return ""
	case 1:
		return DeposedSuffix
	default:
		return " (deposed " + strconv.Itoa(n) + ")"
	}
}

var deposedPattern = regexp.MustCompile(` \(deposed(?: ([2-9]|[1-9]\d{1,8}))?\)$`)

// CutDeposedSuffix splits key into an address and the n of its [FormatDeposedSuffix].
func CutDeposedSuffix(key string) (address string, n int) {
	if key == "" || key[len(key)-1] != ')' {
		return key, 0
	}
	match := deposedPattern.FindStringSubmatch(key)
	if match == nil {
		return key, 0
	}
	n, _ = strconv.Atoi(match[1]) // It is empty for the first.
	return key[:len(key)-len(match[0])], max(n, 1)
}

// HasDeposed reports whether state has a deposed object of the resource at address.
func HasDeposed(state map[string]Resource, address string) bool {
	_, found := state[address+DeposedSuffix]
	return found
}

// StoreIn adds r to state under key. The tools keep deposed objects in no particular order, so those of one
// address are numbered in the order of their values.
func (r Resource) StoreIn(state map[string]Resource, key string) {
	address, n := CutDeposedSuffix(key)
	for ; n > 0; n++ {
		key = address + FormatDeposedSuffix(n)
		other, taken := state[key]
		if !taken {
			break
		}
		if Compare(r.Value, other.Value) < 0 {
			state[key], r = r, other
		}
	}
	state[key] = r
}
