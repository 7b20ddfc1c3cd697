package convert

import (
	"cmp"
	"encoding/json/jsontext"
	"time"

	"github.com/crosstest/crosstest/schemas"
)

// A stackExport is the output of `pulumi stack export`, or a checkpoint file of a self-managed backend.
type stackExport struct {
	Deployment *deployment `json:"deployment"`
	Checkpoint struct {
		Latest *deployment `json:"latest"`
	} `json:"checkpoint"`
}

func (e stackExport) getDeployment() *deployment { return cmp.Or(e.Deployment, e.Checkpoint.Latest) }

type deployment struct {
	Resources         []exportedResource `json:"resources"`
	PendingOperations []jsontext.Value   `json:"pending_operations"`
}

type exportedResource struct {
	URN                  string                    `json:"urn"`
	Type                 string                    `json:"type"`
	ID                   string                    `json:"id"`
	Custom               bool                      `json:"custom"`
	Delete               bool                      `json:"delete"`
	External             bool                      `json:"external"`
	Inputs               *node                     `json:"inputs"`
	Outputs              *node                     `json:"outputs"`
	Provider             string                    `json:"provider"`
	Dependencies         []string                  `json:"dependencies"`
	PropertyDependencies map[string][]string       `json:"propertyDependencies"`
	IgnoreChanges        []string                  `json:"ignoreChanges"`
	Aliases              []string                  `json:"aliases"`
	CustomTimeouts       map[string]float64        `json:"customTimeouts"`
	Other                map[string]jsontext.Value `json:",embed"`
}

const stackToken = "pulumi:pulumi:Stack"

func (c *converter) readExport(at position, d *deployment) pulumiInput {
	get, apply := &operation{position: at, kind: schemas.Get}, &operation{position: at, kind: schemas.Apply}
	if len(d.PendingOperations) > 0 {
		c.addNote(at, "dropped the pending operations")
	}
	for _, exported := range d.Resources {
		r := newResourceFromURN(at, exported.URN)
		r.token, r.id, r.inputs, r.outputs = cmp.Or(exported.Type, r.token), exported.ID, exported.Inputs, exported.Outputs
		r.providerKey, r.ignoreChanges = getProviderURN(exported.Provider), exported.IgnoreChanges
		r.dependencies, r.propertyDependencies = exported.Dependencies, exported.PropertyDependencies
		r.droppedOptions, r.timeouts = listUnsupportedOptions(exported.Other), map[string]string{}
		for _, alias := range exported.Aliases {
			r.aliasNames = append(r.aliasNames, newResourceFromURN(at, alias).name)
		}
		for name, seconds := range exported.CustomTimeouts {
			if seconds > 0 {
				r.timeouts[name] = time.Duration(seconds * float64(time.Second)).String()
			}
		}
		switch {
		case r.token == stackToken:
			if !r.outputs.isEmpty() {
				c.addNote(at, "dropped the stack outputs")
			}
		case !exported.Custom && exported.ID == "":
			c.noteComponent(r)
		case exported.Delete:
			c.addNote(at, "dropped the replaced object of %s, which was pending deletion", r.name)
		case exported.External:
			get.resources = append(get.resources, r)
		default:
			apply.resources = append(apply.resources, r)
		}
	}
	return pulumiInput{apply, get}
}

func (c *converter) noteComponent(r *resource) {
	c.addNoteOnce(r.position, "dropped the component %s (%s), but kept its children", r.name, r.token)
}
