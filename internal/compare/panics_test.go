package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/trace"
)

func TestPanics(t *testing.T) {
	raised := trace.Panic{Message: "quota", Stack: "main.create"}
	withPanic := func(s *trace.Step) { s.AddPanics(raised) }
	failure := withFailure(trace.Applying, "panic: quota")
	runStepTests(t, []stepTest{
		{"on both sides", []stepEdit{failure, withPanic}, []stepEdit{failure, withPanic}, []string{"1 error panic"}},
		{"where the other side has an error", []stepEdit{failure}, []stepEdit{failure, withPanic}, []string{"1 error panic"}},
		{"as the one-sided failure", nil, []stepEdit{failure, withPanic}, []string{"1 error"}},
		{"without a failure", nil, []stepEdit{withPanic}, []string{"1 error panic"}},
	})

	pulumi := trace.Trace{buildStep(failure, withPanic)}
	assert.Equal(t, []trace.Panic{raised}, ListPanics(Traces(parseCase(t, 1), trace.Trace{buildStep()}, pulumi)[0], pulumi))
}
