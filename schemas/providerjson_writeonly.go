//go:build !bridge_process

package schemas

import tfjson "github.com/hashicorp/terraform-json"

func isWriteOnly(a *tfjson.SchemaAttribute) bool { return a.WriteOnly }
