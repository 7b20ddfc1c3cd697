package compare

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Form is what a case's modules run as under Pulumi.
type Form string

// The forms. A finding that shows with both local and remote components is given once.
const (
	Local     Form = "local"
	Remote    Form = "remote"
	BothForms Form = "both"
)

// FormatClause returns the clause that a report adds to a finding, which is empty for a case with no modules.
func (f Form) FormatClause() string {
	return map[Form]string{
		Local: ", with local components", Remote: ", with remote components", BothForms: ", with local and remote components",
	}[f]
}

// A Note changes no verdict. It is a dependency that only Pulumi has, which makes it wait longer and is safe, or a
// secret that both sides expose.
type Note struct {
	// Step is the first at which Pulumi stored it.
	Step      int    `json:"step"`
	Address   string `json:"address"`
	DependsOn string `json:"depends_on,omitempty"`
	// Path is where Terraform has the secret, and ExposedIn is the part of [Secrecy] where Pulumi exposes it.
	Path      string     `json:"path,omitempty"`
	ExposedIn trace.Part `json:"exposed_in,omitempty"`
	Form      Form       `json:"form,omitempty"`
}

// Notes returns the dependencies that Pulumi stored and the configuration does not state, even indirectly,
// and the secrets that both sides expose.
func Notes(c *schemas.Case, terraform, pulumi trace.Trace, form Form) []Note {
	var notes []Note
	for i, step := range c.Steps[:min(len(terraform), len(pulumi))] {
		edges := getStoredGraph(pulumi[i].State)
		if step.Kind != schemas.Apply || len(edges) == 0 || terraform[i].Failed != "" || pulumi[i].Failed != "" {
			continue
		}
		configured := step.Config.Graph()
		for _, address := range slices.Sorted(maps.Keys(edges)) {
			reached := configured.Reach(address)
			for _, other := range edges[address] {
				if note := (Note{Step: i + 1, Address: address, DependsOn: other, Form: form}); !reached[other] && !slices.ContainsFunc(notes, note.hasSameSubject) {
					notes = append(notes, note)
				}
			}
		}
	}
	return append(notes, listExposureNotes(c, terraform, pulumi, form)...)
}

func (n Note) hasSameSubject(other Note) bool {
	return n.Address == other.Address && n.DependsOn == other.DependsOn && n.Path == other.Path
}

// MergeNotes joins the notes of the local run and the remote one.
func MergeNotes(local, remote []Note) []Note {
	merged := slices.Clone(local)
	for _, note := range remote {
		if i := slices.IndexFunc(local, note.hasSameSubject); i >= 0 {
			merged[i].Form = BothForms
		} else {
			merged = append(merged, note)
		}
	}
	return merged
}

// MergeFindings joins the findings of the local run and the remote one, by step.
func MergeFindings(local, remote []Finding) []Finding {
	all, mergedIndex := slices.Clone(local), make([]int, len(remote))
	for r, f := range remote {
		if f.Follows > 0 {
			f.Follows = mergedIndex[f.Follows-1] + 1
		}
		mergedIndex[r] = slices.IndexFunc(local, func(other Finding) bool {
			return f.Equal(other) && f.Known == other.Known && f.Follows == other.Follows
		})
		if mergedIndex[r] >= 0 {
			all[mergedIndex[r]].Form = BothForms
		} else {
			mergedIndex[r], all = len(all), append(all, f)
		}
	}
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return all[a].Step - all[b].Step })
	merged := make([]Finding, len(all))
	for i, previous := range order {
		merged[i] = all[previous]
		merged[i].Follows = slices.Index(order, all[previous].Follows-1) + 1
	}
	return merged
}

// Graphs are the dependencies that the two sides had stored when a finding about order arose.
type Graphs struct {
	// Step is the one that stored them.
	Step int `json:"step"`
	// Terraform and Pulumi have an entry for every resource.
	Terraform schemas.Graph `json:"terraform"`
	Pulumi    schemas.Graph `json:"pulumi"`
	// From and To are the ends of the finding's edge. Missing is set if Pulumi does not name it.
	From    string `json:"from"`
	To      string `json:"to"`
	Missing bool   `json:"missing,omitempty"`
}

// GetGraphs returns the graphs behind a finding, or nil if it is not about order.
func GetGraphs(f Finding, terraform, pulumi trace.Trace) *Graphs {
	if f.Edge == nil {
		return nil
	}
	g := &Graphs{Step: f.Step, Terraform: schemas.Graph{}, Pulumi: schemas.Graph{}, From: f.Address, To: f.Edge.To, Missing: !f.Edge.Stored}
	if f.Callback == trace.OnDelete {
		g.Step--
	}
	for address, r := range terraform[g.Step-1].State {
		g.Terraform[address] = r.DependsOn
	}
	for address, r := range pulumi[g.Step-1].State {
		g.Pulumi[address] = r.DependsOn
	}
	return g
}
