package crosstests

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A goCase is steps for a provider written in Go.
type goCase struct {
	*schemas.Case
	// providers holds the first release, and then that of each upgrade.
	providers []Provider
	// pruned is set when Case describes the providers, with only the fields that they are to keep.
	pruned bool
}

// RunSteps runs steps on a provider written in Go. Reports call the case name.
func (r *Runner) RunSteps(ctx context.Context, name string, target Target, steps ...Step) Result {
	return runGo(ctx, r.core, name, func() (goCase, error) { return newGoCase(ctx, name, target, steps) })
}

func runGo(ctx context.Context, r *runner.Runner, name string, build func() (goCase, error)) Result {
	secrets := &redact.Finder{}
	job := func() (puludriver.Job, error) {
		c, err := build()
		if err != nil {
			return puludriver.Job{}, err
		}
		return c.buildJob(ctx, secrets)
	}
	return r.RunRedacted(ctx, name, secrets, job)
}

// buildJob builds the part of each release that the steps use.
func (g goCase) buildJob(ctx context.Context, secrets *redact.Finder) (puludriver.Job, error) {
	c, used := g.Clone(), g.getUsage()
	// The user's closures may share variables, which makes every such subject live.
	job := puludriver.Job{Subject: &fixtures.Subject{Case: c, Live: true}, Overrides: bridged.Overrides{}}
	var p Provider
	var release *fixtures.Release
	serve := func(next Provider, described *schemas.Provider) (err error) {
		var pruned *schemas.Provider
		if p = next; g.pruned {
			pruned = described
		}
		if release, err = p.buildRelease(ctx, used, pruned); err == nil {
			job.Overrides[release] = p.getBridgeInfo(release.Schema, secrets, g.pruned, len(job.Releases) > 0)
			*described = *release.Schema
		}
		return err
	}
	if err := serve(g.providers[0], &c.Provider); err != nil {
		return job, err
	}
	for i, step := range c.Steps {
		var err error
		if step.Kind == schemas.Upgrade {
			next, _ := strconv.Atoi(step.ID) // Upgrade wrote it.
			err = serve(g.providers[next], step.Release)
		} else {
			err = p.checkStep(ctx, release, step)
		}
		if err != nil {
			return job, fmt.Errorf("step %d: %w", i+1, err)
		}
		job.Releases = append(job.Releases, release)
	}
	expanded, err := c.ExpandSteps()
	if err == nil {
		job.Case = expanded
	}
	return job, err
}

func getMembers(step *schemas.Step) (members []userprovider.Member) {
	if step.Config != nil {
		for _, r := range step.Config.AllResources() {
			members = append(members, userprovider.Member{Data: r.Data, Name: r.Type})
		}
	} else if name := cmp.Or(step.Type, schemas.ParseAddress(step.Address).Type); name != "" {
		members = append(members, userprovider.Member{Name: name})
	}
	return members
}

var functionCall = regexp.MustCompile(schemas.FunctionPrefix + `([\w-]+)`)

func (g goCase) getUsage() userprovider.Usage {
	used := userprovider.Usage{Members: map[userprovider.Member]bool{}, Functions: map[string]bool{}}
	for _, step := range g.Steps {
		for _, m := range getMembers(step) {
			used.Members[m] = true
		}
	}
	for _, call := range functionCall.FindAllSubmatch((&schemas.Case{Steps: g.Steps}).Print(), -1) {
		used.Functions[string(call[1])] = true
	}
	return used
}

func (p Provider) own() userprovider.Provider {
	return userprovider.Provider{SDKv2: p.SDKv2, Framework: p.Framework, UseBackend: !p.Live, Meta: p.Meta}
}

func (p Provider) buildRelease(ctx context.Context, used userprovider.Usage, pruned *schemas.Provider) (*fixtures.Release, error) {
	own := p.own()
	own.Pruned, own.Computed = pruned, map[string]trace.Value{}
	for name, values := range p.Computed {
		object, err := adapt.FromGo(values)
		if err == nil {
			_, err = toConstantExpr(object)
		}
		if own.Computed[name] = object; err != nil {
			return nil, fmt.Errorf("the computed values of %s: %w", name, err)
		}
	}
	return own.Release(ctx, used)
}

func (p Provider) checkStep(ctx context.Context, release *fixtures.Release, step *schemas.Step) error {
	for _, m := range getMembers(step) {
		if release.Model(m.Data, m.Name) == nil {
			return p.newMissingMemberError(ctx, m)
		}
		if (step.Kind == schemas.Existing || step.Kind == schemas.Drift) && release.UsesExternalBackend(m.Name) {
			return fmt.Errorf("%s has operations of its own, which do not look in the in-memory cloud: "+
				"change your backend with crosstests.Do, or use Resource.InMemory", m.Name)
		}
	}
	return nil
}

func (p Provider) newMissingMemberError(ctx context.Context, missing userprovider.Member) error {
	var names []string
	for _, m := range p.own().Members(ctx) {
		if m.Data == missing.Data {
			names = append(names, m.Name)
		}
	}
	what, hint := "resource type", adapt.Suggest(missing.Name, names)
	if missing.Data {
		what = "data source"
	}
	if hint == "" && len(names) == 1 {
		hint = fmt.Sprintf("; its only one is %q", names[0])
	}
	return fmt.Errorf("the provider has no %s %q%s", what, missing.Name, hint)
}
