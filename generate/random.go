package generate

import (
	"math/rand/v2"

	"pgregory.net/rapid"
)

// randomSource returns uniform random numbers. Zero selects the simplest choice, so that rapid can shrink.
type randomSource func() uint64

func newSeededSource(seed uint64, n int) randomSource {
	return rand.NewPCG(splitMix64(seed), splitMix64(uint64(n))).Uint64 //nolint:gosec // cases must be deterministic
}

var uint64Generator = rapid.Uint64()

// newRapidSource hashes rapid's output, whose bias toward small numbers would skew every probability.
func newRapidSource(t *rapid.T) randomSource {
	var drawCount uint64
	return func() uint64 {
		drawCount++
		if n := uint64Generator.Draw(t, "roll"); n != 0 {
			return splitMix64(n ^ splitMix64(drawCount))
		}
		return 0
	}
}

// splitMix64 is the SplitMix64 step.
func splitMix64(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

func (random randomSource) intN(n int) int { return int(random() % uint64(n)) } //nolint:gosec // n is small and positive

func (random randomSource) intRange(low, high int) int { return low + random.intN(high-low+1) }

func (random randomSource) withProbability(percent int) bool { return random.intN(100) >= 100-percent }

func pick[T any](random randomSource, choices ...T) T { return choices[random.intN(len(choices))] }
