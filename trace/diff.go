package trace

import "slices"

// A Difference is the deepest path at which two values differ, with the values there.
type Difference struct {
	Path Path
	A, B Value
}

// Diff returns where a and b differ, ignoring secrecy. Set elements with no equal on the other side are paired by
// similarity, so that the difference inside them is reported.
func Diff(a, b Value) []Difference { return diff(nil, nil, a, b) }

func diff(found []Difference, path Path, a, b Value) []Difference {
	switch {
	case a.Equal(b):
		return found
	case a.Kind != b.Kind || a.Kind < List || a.Type != b.Type || a.Kind <= Set && len(a.Items) != len(b.Items):
		return append(found, Difference{path, a, b})
	case a.Kind == List:
		for i := range a.Items {
			found = diff(found, path.Index(i), a.Items[i], b.Items[i])
		}
	case a.Kind == Set:
		return diffSets(found, path, a, b)
	default:
		keys := slices.Concat(a.Keys, b.Keys)
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			x, inA := a.Lookup(key)
			y, inB := b.Lookup(key)
			if inA != inB && x.Equal(y) { // a null element against none
				return append(found, Difference{path, a, b})
			}
			found = diff(found, path.with(PathStep{In: a.Kind, Key: key}), x, y)
		}
	}
	return found
}

func diffSets(found []Difference, path Path, a, b Value) []Difference {
	if a.Items[0].Kind < List && b.Items[0].Kind < List {
		return append(found, Difference{path, a, b})
	}
	for _, pair := range PairElements(a.Items, b.Items) {
		found = diff(found, path.Element(), a.Items[pair[0]], b.Items[pair[1]])
	}
	return found
}

// pairingLimit bounds the quadratic search for each element's closest match.
const pairingLimit = 32

// PairElements matches the elements of two sorted lists: equal ones first, then each remaining one with its most
// similar. It returns pairs of indices, and omits the longer list's surplus.
func PairElements(a, b []Value) [][2]int {
	var pairs [][2]int
	var restA, restB []int
	for i, j := 0, 0; i < len(a) || j < len(b); {
		order := 1
		if j == len(b) {
			order = -1
		} else if i < len(a) {
			order = Compare(a[i], b[j])
		}
		switch {
		case order == 0:
			pairs, i, j = append(pairs, [2]int{i, j}), i+1, j+1
		case order < 0:
			restA, i = append(restA, i), i+1
		default:
			restB, j = append(restB, j), j+1
		}
	}
	for len(restA) > 0 && len(restB) > 0 {
		bestA, bestB := 0, 0
		if len(restA) <= pairingLimit && len(restB) <= pairingLimit && len(restA)+len(restB) > 2 {
			best := -1
			for x, i := range restA {
				for y, j := range restB {
					if score := scoreSimilarity(a[i], b[j]); score > best {
						best, bestA, bestB = score, x, y
					}
				}
			}
		}
		pairs = append(pairs, [2]int{restA[bestA], restB[bestB]})
		restA[bestA], restB[bestB] = restA[0], restB[0]
		restA, restB = restA[1:], restB[1:]
	}
	return pairs
}

// scoreSimilarity counts the nodes that a and b have in common.
func scoreSimilarity(a, b Value) int {
	if a.Kind != b.Kind || a.Text != b.Text {
		return 0
	}
	score := 1
	if len(a.Items) == len(b.Items) {
		score++
	}
	for i, item := range a.Items {
		if a.Keys != nil {
			if other, ok := b.Lookup(a.Keys[i]); ok {
				score += 1 + scoreSimilarity(item, other)
			}
		} else if i < len(b.Items) {
			score += scoreSimilarity(item, b.Items[i])
		}
	}
	return score
}
