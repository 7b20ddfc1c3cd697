// Package crosstest holds the provider side's own source, which is compiled again beside
// other versions of the bridge. The API for tests is in package crosstests.
package crosstest

import "embed"

// ProviderSource is package internal/bridged and all of this module that it imports.
//
//go:embed trace/*.go adapt/*.go schemas/*.go fixtures/*.go internal/hcleval/*.go internal/guard/*.go internal/bridged/*.go
var ProviderSource embed.FS

// TerraformSource is the rest of the code that Terraform's traces depend on. It versions the cache of those traces.
//
//go:embed tfdriver/*.go internal/bridgemodel/*.go internal/subprocess/*.go
var TerraformSource embed.FS
