package tfdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	testinginterface "github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/schemas"
)

// An endpoint is one provider from Terraform's view: a socket that serves one or more cases.
type endpoint struct {
	server *grpc.Server
	mux    *mux
}

// Reattach is an entry of TF_REATTACH_PROVIDERS: the address of a running provider.
type Reattach struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// NewReattach describes a provider that this process serves on a socket.
func NewReattach(protocol int, socket string) Reattach {
	config := Reattach{Protocol: "grpc", ProtocolVersion: protocol, Pid: os.Getpid(), Test: true}
	config.Addr.Network, config.Addr.String = "unix", socket
	return config
}

const maxMessageBytes = 256 << 20

// serve starts an endpoint for each provider that the members name.
func (r *run) serve(ctx context.Context) error {
	r.endpoints = map[string]*endpoint{}
	for _, m := range r.members {
		if err := r.registerProviders(ctx, m); err != nil {
			return err
		}
	}
	configs := map[string]Reattach{}
	for name, e := range r.endpoints {
		// A path relative to the CLI's working directory stays within the socket path limit.
		config := NewReattach(6, name+".sock")
		configs[providerSource+name] = config
		listener, err := listenUnix(r.dir, config.Addr.String)
		if err != nil {
			return fmt.Errorf("serving the provider: %w", err)
		}
		plugin := tf6server.GRPCProviderPlugin{
			Name: schemas.ProviderName, GRPCProvider: func() tfprotov6.ProviderServer { return e.mux },
			// The sink keeps the SDKs from writing their trace logs to our standard error.
			Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(&testinginterface.RuntimeT{})},
		}
		if err := plugin.GRPCServer(nil, e.server); err != nil {
			return err
		}
		go e.server.Serve(listener) //nolint:errcheck // It ends when the run is closed.
	}
	encoded, err := json.Marshal(configs)
	r.reattach = string(encoded)
	return err
}

// maxSocketPath is the shortest limit of the systems that Terraform runs on.
const maxSocketPath = 100

func listenUnix(dir, name string) (net.Listener, error) {
	if len(dir)+len(name) >= maxSocketPath {
		short, err := os.MkdirTemp("/tmp", "crosstest-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(short)
		link := filepath.Join(short, "d")
		if err := os.Symlink(dir, link); err != nil {
			return nil, err
		}
		dir = link
	}
	return net.Listen("unix", filepath.Join(dir, name))
}

// registerProviders adds m's resources to the endpoints of their providers.
func (r *run) registerProviders(ctx context.Context, m *member) error {
	type use struct{ alias, address string }
	var uses []use
	for _, stored := range m.stored {
		uses = append(uses, use{stored.providerAlias, stored.address})
	}
	for address, resource := range m.config.AllResources() {
		uses = append(uses, use{resource.ProviderAlias, address})
	}
	for _, alias := range m.names.aliases {
		uses = append(uses, use{alias: alias})
	}
	instances := map[string]*instance{}
	for _, u := range uses {
		name := m.names.tagProvider(u.alias)
		if r.endpoints[name] == nil {
			r.endpoints[name] = &endpoint{
				mux:    newMux(r.driver),
				server: grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes), grpc.MaxSendMsgSize(maxMessageBytes)),
			}
		}
		if instances[name] == nil {
			var err error
			if instances[name], err = r.endpoints[name].mux.add(ctx, m); err != nil {
				return err
			}
		}
		if u.address != "" {
			r.endpoints[name].mux.expose(instances[name], m.names.tagType(u.address), m.names.config.MovedTo(u.address))
		}
	}
	return nil
}
