package puludriver

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// An objectID has the Terraform type, because an upgrade can change the token.
type objectID struct{ typeName, id string }

func (s *session) getObjectID(urn resource.URN, id string) objectID {
	return objectID{schemas.ParseAddress(s.components.getAddress(urn)).Type, id}
}

// recordWrites records the release that has just returned each object. Pulumi, unlike Terraform, does not store the upgraded
// state of an unchanged resource.
func (s *session) recordWrites(events []apitype.EngineEvent) {
	for _, event := range events {
		if e := event.ResOutputsEvent; e != nil && e.Metadata.Op != apitype.OpSame && e.Metadata.New != nil {
			s.writtenBy[s.getObjectID(resource.URN(e.Metadata.URN), e.Metadata.New.ID)] = s.responses.getWriter(e.Metadata.URN)
		}
		// A refresh that finds no difference is reported as same, and is stored all the same.
		if e := event.ResourcePreEvent; e != nil && e.Metadata.Op == apitype.OpRefresh && s.responses.getOutputs(e.Metadata.URN) != nil {
			s.writtenBy[s.getObjectID(resource.URN(e.Metadata.URN), e.Metadata.Old.ID)] = s.responses.getWriter(e.Metadata.URN)
		}
	}
}

func (s *session) readStoredState() map[string]trace.Resource {
	state, stored := map[string]trace.Resource{}, schedule.NewStoredGraph(s.stored)
	for i, r := range s.stored {
		address, shape := s.lookupManaged(r.URN)
		if shape == nil || r.External || r.PendingReplacement {
			continue
		}
		key := s.getObjectID(r.URN, string(r.ID))
		if s.writtenBy[key] == nil {
			s.writtenBy[key] = s.findStoredRelease(r).pkg
		}
		writer := s.writtenBy[key]
		stale := writer.Release.ModelAt(address).Type != s.pkg.Release.ModelAt(address).Type
		writerShape, _ := writer.Lookup(address)
		if r.Delete {
			address += trace.DeposedSuffix
		}
		outputs := shapes.FromStored(r.Outputs)
		dependsOn, indirect := s.listDependencies(stored, i)
		value, written := writerShape.FromOutputs(outputs, string(r.ID)), trace.Value{}
		if stale {
			value, written = shape.FromOutputs(outputs, string(r.ID)), value
		}
		trace.Resource{
			Value: value, Written: written, SchemaVersion: getSchemaVersion(outputs),
			Tainted: len(r.InitErrors) > 0, Stale: stale,
			DependsOn: dependsOn, Indirect: indirect, ValuesUntracked: s.options.CLI,
		}.StoreIn(state, address)
	}
	return state
}

func getSchemaVersion(outputs trace.Value) int64 {
	var meta struct {
		Version int64 `json:"schema_version,string"`
	}
	_ = json.Unmarshal([]byte(outputs.Get(trace.MetaKey).Text), &meta) // With none, the version is 0.
	return meta.Version
}

func (s *session) readStoredResults(p *program.Program) map[string]trace.Value {
	var outputs trace.Value
	for _, r := range s.stored {
		if r.Type == resource.RootStackType {
			outputs = shapes.FromStored(r.Outputs)
		}
	}
	return p.ReadResults(outputs)
}

// listDependencies returns the provider's resources that stored resource i depends on, and the subset that it depends on only
// through its provider or a component.
func (s *session) listDependencies(g schedule.StoredGraph, i int) (all, indirect []string) {
	if g == nil {
		return nil, nil
	}
	named, seen := map[string]bool{}, map[int]bool{}
	for queue := slices.Clone(g[i]); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		urn := s.stored[queue[0]].URN
		if address, shape := s.lookupManaged(urn); shape != nil {
			named[address] = slices.Contains(s.stored[i].Dependencies, urn)
		} else {
			queue = append(queue, g[queue[0]]...)
		}
		if s.job.TerraformModules == nil {
			continue
		}
		// A dependency on a resource includes its views.
		for v, view := range s.stored {
			if view.ViewOf == urn && urn != s.stored[i].ViewOf {
				queue = append(queue, v)
			}
		}
	}
	all = slices.Sorted(maps.Keys(named))
	return all, slices.DeleteFunc(slices.Clone(all), func(address string) bool { return named[address] })
}

// listUnmarkedOutputs checks the bridge's own marks in the operation that just ran, which additionalSecretOutputs hides.
func (s *session) listUnmarkedOutputs() (unmarked map[string][]trace.Path) {
	for _, r := range s.stored {
		address, shape := s.lookupManaged(r.URN)
		if shape == nil || r.Delete || s.findStoredRelease(r).pkg != s.pkg {
			continue
		}
		returned := decodeProperties(s.responses.getOutputs(string(r.URN)))
		for _, name := range r.AdditionalSecretOutputs {
			if v := returned.Get(string(name)); !v.HasSecret() && v.WithoutZeros(trace.AllZeros).Kind != trace.Null {
				if unmarked == nil {
					unmarked = map[string][]trace.Path{}
				}
				unmarked[address] = append(unmarked[address], shape.ToTerraformPath(string(name))[:1])
			}
		}
	}
	return unmarked
}
