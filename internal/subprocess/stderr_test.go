package subprocess

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStderrTailPrefersStartOfCrashReport(t *testing.T) {
	tail := &StderrTail{Limit: 16}
	fmt.Fprint(tail, "first line\nsecond line\nthird\n")
	assert.Equal(t, "cond line\nthird", tail.String())
	assert.Empty(t, tail.CrashLine())

	fmt.Fprint(tail, "panic: nil\ngoroutine 1\n")
	fmt.Fprint(tail, "panic: later\n")
	assert.Equal(t, "panic: nil\ngorou", tail.String())
	assert.Equal(t, "panic: nil", tail.CrashLine())
}
