package divergences

import (
	"cmp"
	"slices"
	"sync"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// valueAspect is the label of a match that applies to each aspect that compares values.
const valueAspect = "value"

func appliesTo(match *schemas.Match, aspect compare.Aspect) bool {
	return match.Aspect == string(aspect) || match.Aspect == valueAspect && compare.Finding{Aspect: aspect}.IsValue()
}

// Mark sets Known on each finding that an entry matches, and on each consequence that the entry of its cause covers.
// A matched finding takes the entry's severity. A consequence keeps that of its own effect.
func (c Catalogue) Mark(tested *schemas.Case, terraform, pulumi trace.Trace, findings []compare.Finding) {
	for i := range findings {
		f := &findings[i]
		var causeID string
		if !f.IsCause() {
			causeID = findings[f.Follows-1].Known
		}
		if causeID != "" && f.Link == compare.Propagated {
			f.Known = causeID
			continue
		}
		candidates := c
		if causeID != "" && f.Link == compare.Incomparable { // Another entry could match only by coincidence.
			candidates = Catalogue{c.Entry(causeID)}
		}
		entry, match := candidates.findMatch(*f, sync.OnceValue(func() schemas.Variables {
			facts := Facts(tested, terraform, pulumi, *f)
			facts["known_in_config"] = stringListFact(listKnownInConfig(findings[:i], *f, terraform, pulumi))
			return facts
		}))
		switch {
		case entry != nil:
			f.Known, f.Severity = entry.ID, compare.Severity(cmp.Or(match.Severity, entry.Severity, string(f.Severity)))
			if causeID == f.Known {
				f.Link = compare.Propagated
			} else if causeID != "" {
				f.Follows, f.Link = 0, compare.Unlinked
			}
		case causeID == "":
		case f.Link == compare.Incomparable, f.Link == compare.FromConfig && c.isLossy(causeID):
			f.Known, f.Link = causeID, compare.Incomparable
		default: // It is the first new finding, so it is reported as a cause.
			f.Follows, f.Link = 0, compare.Unlinked
		}
	}
}

func (c Catalogue) isLossy(id string) bool {
	entry := c.Entry(id)
	return entry != nil && entry.Known.LossyInput
}

func (c Catalogue) findMatch(f compare.Finding, getFacts func() schemas.Variables) (*schemas.Known, *schemas.Match) {
	for _, entry := range c {
		for _, match := range entry.Known.Matches {
			if !appliesTo(match, f.Aspect) {
				continue
			}
			// A condition that cannot be evaluated on these values does not match.
			if matches, err := match.When.IsTrue(getFacts()); matches && err == nil {
				return entry.Known, match
			}
		}
	}
	return nil, nil
}

// VerifyLossyInputs checks the consequences of lossy inputs exactly, after [Catalogue.Mark]. It rewrites the case with
// the values that the bridge delivered, and runTerraform runs that. If its trace has no new difference from Pulumi's,
// the lossy inputs explain every finding. Otherwise the findings that remain are new.
func (c Catalogue) VerifyLossyInputs(
	tested *schemas.Case, terraform, pulumi trace.Trace, findings []compare.Finding, runTerraform func(*schemas.Case) (trace.Trace, error),
) error {
	isLossyInput := func(f compare.Finding) bool { return f.Part == trace.PartConfig && c.isLossy(f.Known) }
	// A rewritten value has no sensitive marks and no references, so it cannot verify secrecy or order.
	needsVerification := func(f compare.Finding) bool {
		return f.Aspect != compare.Secrecy && f.Aspect != compare.Order && (f.Known == "" || c.isLossy(f.Known) && f.Link == compare.Incomparable)
	}
	first := slices.IndexFunc(findings, isLossyInput)
	if first < 0 || !slices.ContainsFunc(findings, needsVerification) {
		return nil
	}
	delivered := compare.RewriteAsDelivered(tested, terraform, pulumi, findings, isLossyInput)
	if delivered == nil {
		return nil
	}
	rerun, err := runTerraform(delivered)
	if err != nil {
		return err
	}
	remaining := compare.Traces(delivered, rerun, pulumi)
	for i := range remaining {
		remaining[i].Form = findings[first].Form
	}
	c.Mark(delivered, rerun, pulumi, remaining)
	explained := !slices.ContainsFunc(remaining, func(f compare.Finding) bool { return f.Known == "" && needsVerification(f) })
	for i := range findings {
		f := &findings[i]
		if isLossyInput(*f) && f.IsCause() {
			first = i
		}
		j := slices.IndexFunc(remaining, func(other compare.Finding) bool { return other.Location() == f.Location() })
		switch {
		case !needsVerification(*f):
		case j >= 0 && remaining[j].Known == "":
			if f.Known = ""; !f.IsCause() && findings[f.Follows-1].Known != "" {
				f.Follows, f.Link = 0, compare.Unlinked
			}
		case !explained:
		case j >= 0:
			if f.Known = remaining[j].Known; remaining[j].Link == compare.Incomparable {
				f.Link = compare.Incomparable
			}
		case f.Known != "":
			f.Link = compare.Propagated
		case f.Step >= findings[first].Step:
			if f.Known = findings[first].Known; f.IsCause() && first < i {
				f.Follows, f.Link = first+1, compare.Propagated
			}
		}
	}
	return nil
}
