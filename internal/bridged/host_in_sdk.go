//go:build bridge_host_in_sdk

package bridged

import "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

// NopHost is a plugin host that has no plugins and listens on nothing.
type NopHost struct{ plugin.Host }

// Close has nothing to close.
func (NopHost) Close() error { return nil }
