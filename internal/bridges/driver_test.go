package bridges

import (
	"context"
	"io"
	"log"
	"net/rpc"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// When invoked under these names, the test binary acts as a bridge process, so that no build is needed.
const correctBridge, faultyBridge = "correct-bridge", "faulty-bridge"

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	switch filepath.Base(os.Args[0]) {
	case correctBridge:
		bridged.Serve()
	case faultyBridge:
		server := rpc.NewServer()
		if err := server.RegisterName("Service", &FaultyService{}); err != nil {
			panic(err)
		}
		server.ServeConn(bridged.Pipes{Reader: os.NewFile(3, "requests"), WriteCloser: os.NewFile(4, "replies")})
	default:
		m.Run()
	}
}

// FaultyService has no Framework. It crashes on the case "crash".
type FaultyService struct{ bridged.Service }

func (s *FaultyService) GetCapabilities(_ bridged.Request, result *bridged.Capabilities) error {
	*result = bridged.Capabilities{Functions: true, WriteOnly: true, AccuratePreviews: true}
	return nil
}

func (s *FaultyService) Open(req bridged.Request, result *struct{}) error {
	if req.Name == "crash" {
		panic("planted")
	}
	return s.Service.Open(req, result)
}

func linkTestProgram(t *testing.T, name string) Program {
	self, err := os.Executable()
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.Symlink(self, path))
	return Program{Path: path, Linked: Source{Version: "v3.1.0"}}
}

func newTestJob(t *testing.T, c *schemas.Case) puludriver.Job {
	subject, err := fixtures.FromCase(c)
	require.NoError(t, err)
	return puludriver.Job{Subject: subject}
}

func newSmallJob(t *testing.T, name string) puludriver.Job {
	c, err := schemas.Parse(name, []byte(`
resource_type "disk" {
  attribute "zone" { type = string }
}
apply {
  resource "disk" "main" { zone = "a" }
}`))
	require.NoError(t, err)
	return newTestJob(t, c)
}

func TestOutOfProcessTraceEqualsInProcessTrace(t *testing.T) {
	inProcess, err := puludriver.New(puludriver.Options{})
	require.NoError(t, err)
	outOfProcess, err := NewDriver(t.Context(), linkTestProgram(t, correctBridge), puludriver.Options{})
	require.NoError(t, err)
	assert.True(t, outOfProcess.Capabilities().Framework)

	// Sorted, as unrelated resources are called in any order.
	summarizeStep := func(step trace.Step) (lines []string) {
		for _, call := range step.Calls {
			line := string(call.Phase) + " " + string(call.Callback) + " " + call.Address
			for _, part := range trace.Parts {
				line += " " + call.Inputs[part].String()
			}
			lines = append(lines, line+strings.Repeat("#", len(call.Hashes)))
		}
		for _, diagnostics := range step.ProviderDiagnostics {
			lines = append(lines, diagnostics.Text)
		}
		slices.Sort(lines)
		return lines
	}
	for n := range 20 {
		c := generate.Nth(generate.Options{}, 1, n)
		expected, err := inProcess.Run(t.Context(), newTestJob(t, c))
		require.NoError(t, err, c.Name)
		actual, err := outOfProcess.Run(t.Context(), newTestJob(t, c))
		require.NoError(t, err, c.Name)
		require.Len(t, actual, len(expected))
		for i := range expected {
			assert.Equal(t, summarizeStep(expected[i]), summarizeStep(actual[i]), "%s, step %d", c.Name, i+1)
		}
		assert.Len(t, compare.Traces(c, expected, actual), len(compare.Traces(c, expected, expected)), c.Name)
	}
}

func TestCrashFailsOnlyTheCrashingCase(t *testing.T) {
	reached, crashed := make(chan struct{}), make(chan struct{})
	var once sync.Once
	d, err := NewDriver(t.Context(), linkTestProgram(t, faultyBridge), puludriver.Options{})
	require.NoError(t, err)
	concurrentJob := newSmallJob(t, "bystander")
	concurrentJob.Keep = func(int, string, []byte) error {
		once.Do(func() { close(reached) })
		<-crashed
		return nil
	}
	var running sync.WaitGroup
	running.Go(func() {
		steps, err := d.Run(t.Context(), concurrentJob)
		if assert.NoError(t, err) {
			assert.Contains(t, steps[0].State, "disk.main")
		}
	})
	<-reached
	_, err = d.Run(t.Context(), newSmallJob(t, "crash"))
	close(crashed)
	running.Wait()
	require.ErrorIs(t, err, errCrashed)
	assert.ErrorContains(t, err, "panic: planted")

	_, err = d.Run(t.Context(), newSmallJob(t, "afterwards"))
	assert.NoError(t, err)
}

func TestDriverReportsCapabilities(t *testing.T) {
	d, err := NewDriver(t.Context(), linkTestProgram(t, faultyBridge), puludriver.Options{})
	require.NoError(t, err)
	assert.Equal(t, bridged.Capabilities{Functions: true, WriteOnly: true, AccuratePreviews: true}, d.Capabilities())
}

func TestIdleProcessExits(t *testing.T) {
	p := &pool{program: linkTestProgram(t, correctBridge)}
	l, err := p.acquire()
	require.NoError(t, err)
	_, err = call[bridged.Capabilities](context.Background(), l.process, "GetCapabilities", bridged.Request{})
	require.NoError(t, err)
	p.release(l, false)
	assert.Eventually(t, l.hasExited, time.Minute, 10*time.Millisecond)
}
