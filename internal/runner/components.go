package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A ComponentProvider is your own provider of components, as a Go value or a program. Give it to
// [Options], and each module that it names is the reference for one of its components.
type ComponentProvider = puludriver.ComponentProvider

func (o Options) checkComponents() error {
	c := o.Components
	switch {
	case c == nil && o.TerraformModule == "":
		return nil
	case c != nil && o.TerraformModule != "":
		return errors.New("give either Components or TerraformModule, not both")
	case o.PulumiCLI || o.PulumiNodeJS:
		return errors.New("a provider of components or modules runs only in the default Pulumi mode, not under the pulumi CLI or Node.js")
	case c == nil:
		_, err := exec.LookPath(o.TerraformModule)
		return err
	case len(slices.DeleteFunc([]bool{c.Construct != nil, c.Server != nil, c.Binary != ""}, func(set bool) bool { return !set })) != 1:
		return errors.New("a component provider needs exactly one of Construct, Server and Binary")
	case len(c.Types) == 0:
		return errors.New("a component provider needs Types, which maps module names to component types")
	}
	for module, token := range c.Types {
		if strings.Count(token, ":") != 2 {
			return fmt.Errorf("the type of %s is %q, which is not of the form PACKAGE:MODULE:NAME", module, token)
		}
	}
	return nil
}

// isInExternalModule reports whether address is in a module that Components or TerraformModule runs.
func (o Options) isInExternalModule(address string) bool {
	a := schemas.ParseAddress(address)
	outermost := append(a.ModulePath(), a)[0]
	return outermost.Kind == schemas.ModuleKind && (o.TerraformModule != "" || o.Components != nil && o.Components.Types[outermost.Name] != "")
}

// runWithExternalProvider runs a case whose modules Components or TerraformModule implements.
func (r *Runner) runWithExternalProvider(ctx context.Context, job puludriver.Job) (_ result.Result, err error) {
	if len(r.getExternalModules(job.Case)) == 0 {
		return result.Result{}, errors.New("the case has no module for the provider of components or modules to run")
	}
	job.Remote, job.Components = true, r.options.Components
	if r.options.TerraformModule != "" {
		host, hostErr := r.terraform.NewModuleHost()
		if hostErr != nil {
			return result.Result{}, hostErr
		}
		defer func() { err = errors.Join(err, host.Close()) }()
		job.TerraformModules = &puludriver.TerraformModules{Binary: r.options.TerraformModule, Host: host}
	}
	terraform, pulumi, err := r.runBothSides(ctx, job)
	if err != nil {
		return result.Result{}, err
	}
	for i, step := range job.Case.Steps {
		r.options.stripModuleInternals(step.Kind, &terraform[i])
		r.options.stripModuleInternals(step.Kind, &pulumi[i])
	}
	return r.evaluateForms(ctx, job, terraform, pulumi)
}

// stripModuleInternals removes from step what an external provider does not expose: the results of its data
// sources and, if it runs Terraform itself, its plans.
func (o Options) stripModuleInternals(kind schemas.StepKind, step *trace.Step) {
	maps.DeleteFunc(step.Results, func(address string, _ trace.Value) bool { return o.isInExternalModule(address) })
	maps.DeleteFunc(step.Changes, func(address string, _ trace.Change) bool {
		return o.isInExternalModule(address) && schemas.ParseAddress(address).Data
	})
	if o.TerraformModule == "" {
		return
	}
	for address, change := range step.Changes {
		if o.isInExternalModule(address) {
			step.Changes[address] = trace.Change{Action: change.Action, CreateFirst: change.CreateFirst}
		}
	}
	step.Calls = slices.DeleteFunc(step.Calls, func(call trace.Call) bool {
		refreshing := call.Callback == trace.OnRead && kind != schemas.Refresh
		return o.isInExternalModule(call.Address) && (call.Callback == trace.OnPlan || call.Callback == trace.OnUpgrade || refreshing)
	})
}

// getExternalModules returns the source text of each module that an external provider runs.
func (r *Runner) getExternalModules(c *schemas.Case) map[string]bool {
	texts := map[string]bool{}
	for _, step := range c.Steps {
		for _, m := range cmp.Or(step.Config, &schemas.Config{}).Modules {
			if r.options.isInExternalModule(m.Address()) {
				texts[m.Name+m.Text()] = true
			}
		}
	}
	return texts
}

// GetComponentReferences returns the source text of each module of c that is the reference for one
// of Options.Components.
func (r *Runner) GetComponentReferences(c *schemas.Case) map[string]bool {
	if r.options.Components == nil {
		return nil
	}
	return r.getExternalModules(c)
}
