package compare

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

// providerAddress is the address of all calls of Configure.
var providerAddress = schemas.ProviderAddress("")

func trimDeposedSuffix(address string) string {
	return schemas.ParseAddress(address).WithoutDeposed().String()
}

func isOutputAddress(address string) bool {
	return schemas.ParseAddress(address).Kind == schemas.OutputKind
}

// isSharedAddress reports whether address groups all calls of Configure, of a data source type or of a function.
func isSharedAddress(address string) bool {
	kind := schemas.ParseAddress(address).Kind
	return kind == schemas.ProviderKind || kind == schemas.FunctionKind || kind == schemas.DataTypeKind
}

// isSameResource reports whether later is the resource at earlier. It allows for a move, and for the calls of a
// data source being identified by its type alone.
func (s *step) isSameResource(earlier, later string) bool {
	if earlier == later {
		return true
	}
	from, to := schemas.ParseAddress(earlier).WithoutDeposed(), schemas.ParseAddress(later).WithoutDeposed()
	return from == to || from == to.CallAddress() || s.config != nil && slices.Contains(s.config.MovedFrom(to.String()), from.String())
}

func (s *step) dependsOn(address, dependency string) bool {
	if kind := schemas.ParseAddress(dependency).Kind; kind == schemas.ProviderKind || kind == schemas.FunctionKind {
		return true
	}
	for other := range s.getDependencies(trimDeposedSuffix(address)) {
		if s.isSameResource(dependency, other) {
			return true
		}
	}
	return false
}

// findResource returns the block of this step's configuration at address, or nil.
func (s *step) findResource(address string) *schemas.Resource {
	if s.resources == nil && s.config != nil {
		s.resources = maps.Collect(s.config.AllResources())
	}
	return s.resources[address]
}

// getDependencies returns the transitive dependencies of address in this step.
func (s *step) getDependencies(address string) map[string]bool {
	if cached, ok := s.dependencies[address]; ok {
		return cached
	}
	if s.graph == nil {
		if s.graph = (schemas.Graph{}); s.config != nil {
			s.graph = s.config.Graph()
		}
		for stored, r := range s.tfBefore {
			s.graph[stored] = append(s.graph[stored], r.DependsOn...)
		}
	}
	from := []string{address}
	if shared := schemas.ParseAddress(address); isSharedAddress(address) {
		for other := range s.graph {
			caller := schemas.ParseAddress(other)
			if shared.Kind == schemas.FunctionKind || shared == caller.CallAddress() || shared.Kind == schemas.ProviderKind && caller.Kind == shared.Kind {
				from = append(from, other)
			}
		}
	}
	s.dependencies[address] = s.graph.Reach(from...)
	return s.dependencies[address]
}
