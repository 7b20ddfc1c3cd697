// Package binaries runs cases on real provider binaries, under Terraform and under Pulumi's
// dynamic bridge. Each tool reaches the binary through this process, which records the calls.
package binaries

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/schemas"
)

// A Binary is a provider that the user has allowed to run. It is safe for concurrent use.
type Binary struct {
	Name, path string

	mu        sync.Mutex
	described *schemas.Provider
	protocol  int
}

var (
	standardFileNamePattern = regexp.MustCompile(`^terraform-provider-([A-Za-z0-9-]+)`)
	explicitNamePattern     = regexp.MustCompile(`^([\w-]+)=(.+)$`)
)

// Find parses "NAME=PATH", or a path whose file name contains the name. It does not run the binary.
func Find(text string) (*Binary, error) {
	name, path := "", text
	if explicit := explicitNamePattern.FindStringSubmatch(text); explicit != nil {
		name, path = explicit[1], explicit[2]
	} else if standard := standardFileNamePattern.FindStringSubmatch(filepath.Base(text)); standard != nil {
		name = standard[1]
	} else {
		return nil, fmt.Errorf("the file name of %s is not terraform-provider-NAME: pass it as NAME=PATH", text)
	}
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = exec.LookPath(path)
	}
	if err != nil {
		return nil, fmt.Errorf("the provider binary %s: %w", name, err)
	}
	return &Binary{Name: name, path: path}, nil
}

// Describe returns the binary's schema, which is cached after the first call.
func (b *Binary) Describe(ctx context.Context, timeout time.Duration) (_ *schemas.Provider, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.described != nil {
		return b.described, nil
	}
	sandbox, err := newSandbox(ctx, b)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, sandbox.close()) }()
	remote, err := guard.Call(ctx, timeout, func(context.Context) (*client, error) { return sandbox.start(sandbox.ctx) })
	if err != nil {
		return nil, err
	}
	schema, err := guard.Call(ctx, timeout, func(ctx context.Context) (*tfprotov6.GetProviderSchemaResponse, error) {
		return remote.GetProviderSchema(ctx, nil)
	})
	if err != nil {
		return nil, fmt.Errorf("get provider schema from %s: %w", b.path, err)
	}
	for _, diagnostic := range fixtures.FromProtocolDiagnostics(schema.Diagnostics) {
		if !diagnostic.Warning {
			return nil, fmt.Errorf("get provider schema from %s: %s", b.path, diagnostic.Text)
		}
	}
	b.described, b.protocol = fixtures.DescribeProtocol(schema), remote.protocol
	return b.described, nil
}

// A sandbox is the directory in which one side's instances of a binary run.
type sandbox struct {
	binary *Binary
	dir    string
	// Canceling ctx terminates every process in running.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newSandbox(ctx context.Context, b *Binary) (*sandbox, error) {
	dir, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, err
	}
	h := &sandbox{binary: b, dir: dir}
	h.ctx, h.cancel = context.WithCancel(ctx)
	return h, nil
}

func (h *sandbox) close() error {
	h.cancel()
	h.running.Wait()
	return subprocess.RemoveTemp(h.dir)
}

// handshake is the go-plugin handshake of the Terraform CLI.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// start runs an instance until ctx is canceled. Its log may contain secrets, and is discarded.
func (h *sandbox) start(ctx context.Context) (*client, error) {
	cmd := subprocess.Command(ctx, h.binary.path)
	cmd.Dir, cmd.Env = h.dir, subprocess.Environment(h.dir)
	process := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: handshake, Cmd: cmd, SkipHostEnv: true, Logger: hclog.NewNullLogger(),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
	})
	h.running.Add(1)
	context.AfterFunc(ctx, func() {
		defer h.running.Done()
		process.Kill()
	})
	connected, err := process.Client()
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("%s did not start as a Terraform provider: %s", h.binary.path, strings.TrimRight(first, ": "))
	}
	return &client{conn: connected.(*plugin.GRPCClient).Conn, protocol: process.NegotiatedVersion()}, nil
}
