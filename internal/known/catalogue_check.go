package known

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/trace"
)

// SelectEntries returns the entries with the given ids, or all entries if ids is empty.
func SelectEntries(catalogue divergences.Catalogue, ids []string) (selected divergences.Catalogue, _ error) {
	if len(ids) == 0 {
		return catalogue, nil
	}
	var allIDs []string
	for _, entry := range catalogue {
		allIDs = append(allIDs, entry.Known.ID)
	}
	for _, id := range ids {
		if selected = append(selected, catalogue.Entry(id)); !slices.Contains(allIDs, id) {
			return nil, fmt.Errorf("there is no entry %q%s", id, adapt.Suggest(id, allIDs))
		}
	}
	return selected, nil
}

// Checked is the result of running one entry's case.
type Checked struct {
	ID     string        `json:"id"`
	Status Status        `json:"status"`
	Error  string        `json:"error,omitempty"`
	Result result.Result `json:"-"`
}

// CheckEntries runs each entry's case, and calls report in order. If caseRunner is in another Pulumi mode than engine,
// pass newEngineRunner, which distinguishes NotInYAML and NotInNodeJS from Fixed.
func CheckEntries(ctx context.Context, caseRunner *runner.Runner, newEngineRunner func() (*runner.Runner, error),
	entries divergences.Catalogue, report func(Checked) error,
) error {
	getEngineRunner, remaining := sync.OnceValues(newEngineRunner), entries
	for res := range caseRunner.RunAll(ctx, entries) {
		entry := remaining[0]
		remaining = remaining[1:]
		status := Check(entry, res)
		if status == Fixed && newEngineRunner != nil {
			engineRunner, err := getEngineRunner()
			if err != nil {
				return err
			}
			if Check(entry, engineRunner.Run(ctx, entry)) == Holds {
				if status = NotInNodeJS; caseRunner.UsesPulumiCLI() {
					status = NotInYAML
				}
			}
		}
		if status == Fixed && !hasEffectiveBridgeSettings(ctx, caseRunner, res) {
			status = Inconclusive
		}
		if err := report(Checked{entry.Known.ID, status, res.Error, res}); err != nil {
			return err
		}
	}
	return nil
}

// hasEffectiveBridgeSettings reports whether Pulumi behaves differently without the case's bridge blocks, or the case has
// none. Terraform has no counterpart to them, so a bridge that ignores one agrees with Terraform without being fixed.
func hasEffectiveBridgeSettings(ctx context.Context, caseRunner *runner.Runner, res result.Result) bool {
	control := res.Tested().Clone()
	hasSettings := control.Bridge != nil
	control.Bridge = nil
	for _, step := range control.Steps {
		if step.Release != nil {
			hasSettings, step.Release.Bridge = hasSettings || step.Release.Bridge != nil, nil
		}
	}
	return !hasSettings || !slices.EqualFunc(res.Pulumi, caseRunner.Run(ctx, control).Pulumi, func(a, b trace.Step) bool {
		return reflect.DeepEqual(a.Changes, b.Changes) && reflect.DeepEqual(a.State, b.State)
	})
}
