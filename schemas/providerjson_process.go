//go:build bridge_process

package schemas

import tfjson "github.com/hashicorp/terraform-json"

// Another bridge's process receives cases with "from" inlined, and its tfjson may lack the field.
func isWriteOnly(*tfjson.SchemaAttribute) bool { return false }
