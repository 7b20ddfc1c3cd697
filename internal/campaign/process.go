package campaign

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/crosstest/crosstest/internal/subprocess"
)

// A process is a running worker.
type process struct {
	tasks   io.WriteCloser
	replies *json.Decoder
	stderr  *subprocess.StderrTail
	exited  chan error
	tempDir string
}

func (c *campaign) startProcess(ctx context.Context) (*process, error) {
	tempDir, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, fmt.Errorf("create temporary directory for worker: %w", err)
	}
	cmd := subprocess.Command(ctx, c.Worker[0], c.Worker[1:]...)
	cmd.Env = append(os.Environ(), "TMPDIR="+tempDir, fmt.Sprintf("GOMAXPROCS=%d", max(1, runtime.GOMAXPROCS(0)/c.Workers)))
	tasks, err := cmd.StdinPipe()
	if err != nil {
		return nil, errors.Join(err, subprocess.RemoveTemp(tempDir))
	}
	replies, stdout := io.Pipe()
	p := &process{tasks: tasks, replies: json.NewDecoder(replies), stderr: &subprocess.StderrTail{Limit: 6000}, exited: make(chan error, 1), tempDir: tempDir}
	cmd.Stdout, cmd.Stderr = stdout, p.stderr
	context.AfterFunc(ctx, func() { replies.Close() })
	go func() {
		p.exited <- subprocess.Run(cmd)
		stdout.Close()
	}()
	if err = json.NewEncoder(tasks).Encode(c.run.Plan); err == nil {
		err = p.replies.Decode(new(reply))
	}
	if err != nil {
		exit := p.wait()
		return nil, fmt.Errorf("start worker: %w\n%s", cmp.Or(exit, err), p.stderr)
	}
	return p, nil
}

// send ignores errors, because the next read of a reply detects that the worker has exited.
func (p *process) send(t task) { _ = json.NewEncoder(p.tasks).Encode(t) }

func (p *process) wait() error {
	p.tasks.Close()
	err := <-p.exited
	_ = subprocess.RemoveTemp(p.tempDir) // A Terraform process that still writes there has its own cleanup process.
	return err
}
