//go:build !bridge_host_in_sdk

package bridged

import "github.com/pulumi/pulumi/pkg/v3/resource/plugin"

// NopHost is a plugin host that has no plugins and listens on nothing.
type NopHost struct{ plugin.Host }

// Loader offers no service.
func (NopHost) Loader(*plugin.Context) (*plugin.GrpcServer, error) { return nil, nil }

// Mapper offers no service.
func (NopHost) Mapper(*plugin.Context) (*plugin.GrpcServer, error) { return nil, nil }

// Resolver offers no service.
func (NopHost) Resolver(*plugin.Context) (*plugin.GrpcServer, error) { return nil, nil }

// ReleaseContext has nothing to release.
func (NopHost) ReleaseContext(*plugin.Context) error { return nil }

// Close has nothing to close.
func (NopHost) Close() error { return nil }
