package binaries

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/tfdriver"
	"github.com/crosstest/crosstest/trace"
)

// Tools are the drivers that run a binary.
type Tools struct {
	Terraform *tfdriver.Driver
	Pulumi    puludriver.Options
	// Dynamic is the path of the dynamic bridge.
	Dynamic string
}

// An Outcome is not redacted. Secrets holds the secrets that the binary received or returned.
type Outcome struct {
	Terraform, Pulumi trace.Trace
	RandomValues      RandomValueMatcher
	Secrets           *redact.Finder
}

// AppendDestroyStep appends a destroy step, since the state of a case is not kept. A case that imports resources does
// not own them, and is returned unchanged.
func AppendDestroyStep(c *schemas.Case) *schemas.Case {
	isImport := func(s *schemas.Step) bool {
		return s.Kind == schemas.ImportStep || s.Config != nil && len(s.Config.Imports) > 0
	}
	isApply := func(s *schemas.Step) bool { return s.Kind == schemas.Apply }
	if c.Steps[len(c.Steps)-1].Kind == schemas.Destroy || slices.ContainsFunc(c.Steps, isImport) || !slices.ContainsFunc(c.Steps, isApply) {
		return c
	}
	extended := *c
	extended.Steps = append(slices.Clip(c.Steps), &schemas.Step{Kind: schemas.Destroy})
	return &extended
}

// Run runs c, which must have the binary's schema, under Terraform and then under Pulumi. The sides run sequentially
// because their resources may have the same names. The error is redacted.
func (b *Binary) Run(ctx context.Context, c *schemas.Case, tools Tools) (Outcome, error) {
	out := Outcome{Secrets: &redact.Finder{}}
	var tf, pu providerValues
	runSide := func(tool string, values *providerValues, run func(*sandbox, func(fixtures.Exchange)) (trace.Trace, error)) (trace.Trace, error) {
		h, err := newSandbox(ctx, b)
		if err != nil {
			return nil, err
		}
		steps, err := run(h, func(e fixtures.Exchange) {
			out.Secrets.AddMarked(e.Given, e.Returned)
			values.add(e)
		})
		out.Secrets.AddTrace(c, steps)
		for i := range steps {
			// A rendered plan may split a secret, which would defeat redaction.
			steps[i].Rendered, steps[i].Pulumi.Preview, steps[i].Pulumi.Update = "", "", ""
		}
		if err = errors.Join(err, h.close()); err != nil {
			return nil, fmt.Errorf("under %s, %s", tool, out.Secrets.Mask().Text(err.Error()))
		}
		return steps, nil
	}
	var err error
	out.Terraform, err = runSide("Terraform", &tf, func(h *sandbox, onExchange func(fixtures.Exchange)) (trace.Trace, error) {
		return tools.Terraform.Run(ctx, fixtures.NewProtocolSubject(c, func() (tfprotov6.ProviderServer, error) { return h.start(h.ctx) }, onExchange))
	})
	if err != nil {
		return Outcome{}, err
	}
	out.Pulumi, err = runSide("Pulumi", &pu, func(h *sandbox, onExchange func(fixtures.Exchange)) (trace.Trace, error) {
		s := newDynamicSide(h, tools.Dynamic, c, onExchange)
		tools.Pulumi.Open = func(context.Context, puludriver.Job, bool) (puludriver.Side, error) { return s, nil }
		driver, err := puludriver.New(tools.Pulumi)
		if err != nil {
			return nil, err
		}
		return driver.Run(ctx, puludriver.Job{Subject: s.subject})
	})
	out.RandomValues = newRandomValueMatcher(&tf, &pu, c.Binary.Random)
	return out, err
}
