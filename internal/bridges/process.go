package bridges

import (
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/subprocess"
)

// errCrashed matches the error of every case that was in flight when a process exited.
var errCrashed = errors.New("the bridge's process crashed")

// A process is a running [bridged.Serve]. It writes no files, and exits with this process.
type process struct {
	client *rpc.Client
	kill   context.CancelFunc
	// exited is closed after crash is set.
	exited chan struct{}
	crash  error
}

func startProcess(program Program) (*process, error) {
	childRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, childReplies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childRequests.Close(), requests.Close())
	}
	ctx, kill := context.WithCancel(context.Background())
	p := &process{client: rpc.NewClient(bridged.Pipes{Reader: replies, WriteCloser: requests}), kill: kill, exited: make(chan struct{})}
	stderr := &subprocess.StderrTail{Limit: 1500}
	cmd := subprocess.Command(ctx, program.Path)
	cmd.Dir, cmd.Env = filepath.Dir(program.Path), subprocess.Environment(filepath.Dir(program.Path), program.Environment...)
	cmd.Env = append(cmd.Env, "TMPDIR="+os.TempDir()) // Both sides must agree on the paths of assets.
	cmd.ExtraFiles, cmd.Stderr = []*os.File{childRequests, childReplies}, stderr
	go func() {
		defer kill()
		err := subprocess.Run(cmd)
		p.crash = fmt.Errorf("%w (%s): %s", errCrashed, cmd.ProcessState, stderr)
		if cmd.ProcessState == nil {
			p.crash = fmt.Errorf("start bridge process %s: %w", program.Path, err)
		}
		close(p.exited)
		for _, pipe := range []*os.File{childRequests, childReplies, requests, replies} {
			_ = pipe.Close() // No reader remains.
		}
	}()
	return p, nil
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// call calls a method of [bridged.Service].
func call[T any](ctx context.Context, p *process, method string, req bridged.Request) (zero T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() { done <- p.client.Call("Service."+method, req, &result) }()
	select {
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	case err := <-done:
		if err == nil || errors.As(err, new(rpc.ServerError)) {
			return result, err
		}
		p.kill() // The process may still be running if only the pipe failed.
		<-p.exited
		return zero, p.crash
	}
}

// A pool shares one process among all callers, and kills it after idleTimeout without a lease.
type pool struct {
	program     Program
	idleTimeout time.Duration

	mu      sync.Mutex
	current *lease
}

type lease struct {
	*process
	referenceCount int
	stop           *time.Timer
}

func (p *pool) acquire() (*lease, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l := p.current; l == nil || l.hasExited() || l.referenceCount == 0 && !l.stop.Stop() {
		started, err := startProcess(p.program)
		if err != nil {
			return nil, err
		}
		p.current = &lease{process: started}
	}
	p.current.referenceCount++
	return p.current, nil
}

// release ends a lease. A process in which a call hung receives no more cases.
func (p *pool) release(l *lease, hung bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if hung && p.current == l {
		p.current = nil
	}
	switch l.referenceCount--; {
	case l.referenceCount > 0:
	case p.current == l:
		l.stop = time.AfterFunc(p.idleTimeout, l.kill)
	default:
		l.kill()
	}
}
