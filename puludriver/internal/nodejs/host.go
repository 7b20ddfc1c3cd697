package nodejs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"

	"github.com/crosstest/crosstest/internal/subprocess"
)

// A Host runs the programs of one case, one at a time, in the role of Pulumi's Node.js language host.
type Host struct {
	installation *Installation
	dir          string
	// projects maps the schema of each release to the directory that has its SDK.
	projects     map[string]string
	programCount int
	// worker is nil until the first program, and after a failed one.
	worker *worker
}

// A Program is TypeScript source, with the provider package that it imports.
type Program struct {
	Source []byte
	// PackageName is the import path of the SDK that is generated from Schema.
	PackageName, Version string
	Schema               []byte
}

// NewHost returns a Host, which must be closed.
func (i *Installation) NewHost() (*Host, error) {
	dir, err := subprocess.MkdirTemp()
	return &Host{installation: i, dir: dir, projects: map[string]string{}}, err
}

// Close stops the worker and removes the Host's files.
func (h *Host) Close() error {
	h.stopWorker()
	return subprocess.RemoveTemp(h.dir)
}

// request is the Request of worker.cts.
type request struct {
	Program    string            `json:"program"`
	Monitor    string            `json:"monitor"`
	Project    string            `json:"project"`
	Stack      string            `json:"stack"`
	Parallel   int32             `json:"parallel"`
	DryRun     bool              `json:"dryRun"`
	Config     map[string]string `json:"config"`
	SecretKeys []string          `json:"secretKeys"`
}

// Run runs p, and returns the error with which it failed. err means that it could not be run. The worker lives
// until ctx is done or the Host is closed.
func (h *Host) Run(ctx context.Context, p Program, info plugin.RunInfo) (programError string, err error) {
	key := p.Version + string(p.Schema)
	if h.projects[key] == "" {
		dir := filepath.Join(h.dir, "release-"+strconv.Itoa(len(h.projects)))
		if err := writeSDK(dir, p.PackageName, p.Version, p.Schema); err != nil {
			return "generate the Node.js SDK: " + err.Error(), nil // A provider's build would fail in the same way.
		}
		h.projects[key] = dir
	}
	h.programCount++ // A new file name avoids the worker's module cache.
	r := request{
		Program: filepath.Join(h.projects[key], "program-"+strconv.Itoa(h.programCount)+".ts"), Monitor: info.MonitorAddress,
		Project: info.Project, Stack: info.Stack, Parallel: info.Parallel, DryRun: info.DryRun, Config: map[string]string{}, SecretKeys: []string{},
	}
	for key, value := range info.Config {
		r.Config[key.String()] = value
	}
	for _, key := range info.ConfigSecretKeys {
		r.SecretKeys = append(r.SecretKeys, key.String())
	}
	if err = os.WriteFile(r.Program, p.Source, 0o600); err == nil && h.worker == nil {
		h.worker, err = h.startWorker(ctx)
	}
	if err != nil {
		return "", err
	}
	w := h.worker
	if err = json.NewEncoder(w.requests).Encode(r); err == nil {
		err = w.replies.Decode(&programError)
	}
	if err != nil || programError != "" { // A failed program may have RPCs in flight.
		h.stopWorker()
	}
	if err != nil {
		return "", fmt.Errorf("node exited while it ran the program: %w\n%s", err, w.stderr.String())
	}
	return programError, nil
}

// A worker is a running worker.cts.
type worker struct {
	requests io.WriteCloser
	replies  *json.Decoder
	stderr   subprocess.StderrTail
	// wait blocks until the process has exited.
	wait func()
}

func (h *Host) startWorker(ctx context.Context) (*worker, error) {
	dir := h.installation.dir
	cmd := subprocess.Command(ctx, h.installation.node, filepath.Join(dir, workerFile))
	cmd.Dir, cmd.Env = h.dir, subprocess.Environment(h.dir,
		"NODE_PATH="+filepath.Join(dir, "node_modules"), "NODE_COMPILE_CACHE="+filepath.Join(dir, "compile-cache"))
	requests, err := cmd.StdinPipe()
	replies, replyWriter, pipeErr := os.Pipe()
	if err = errors.Join(err, pipeErr); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	w := &worker{requests: requests, replies: json.NewDecoder(replies), wait: func() { <-exited; replies.Close() }}
	cmd.Stderr, cmd.ExtraFiles = &w.stderr, []*os.File{replyWriter}
	go func() {
		defer close(exited)
		defer replyWriter.Close()
		_ = subprocess.Run(cmd) // A missing reply reports the exit.
	}()
	return w, nil
}

func (h *Host) stopWorker() {
	if h.worker != nil {
		h.worker.requests.Close()
		h.worker.wait()
		h.worker = nil
	}
}
