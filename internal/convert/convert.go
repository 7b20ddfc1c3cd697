// Package convert builds a case from the files of a bug report: Terraform configurations, Pulumi YAML programs, stack
// exports and gRPC logs. It only reads files. It runs nothing and makes no network request.
//
// Terraform configurations are rewritten in place (terraform*.go). The Pulumi inputs are parsed into operations
// (program.go), which are then translated to Terraform's names and shapes (translate*.go).
package convert

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// Options configure [Convert]. Only SchemaFile is required.
type Options struct {
	// SchemaFile is the output of `terraform providers schema -json`.
	SchemaFile string
	// Provider selects a provider of SchemaFile, by name or source address.
	Provider string
	// MappingFile is the provider's Pulumi schema or its bridge mapping.
	MappingFile string
	// Types maps Pulumi tokens to Terraform type names. It takes precedence over MappingFile and the default rules.
	Types map[string]string
	// VariableFiles are .tfvars files and Pulumi stack configuration files. Later files take precedence.
	VariableFiles []string
	// SDK defaults to SDKv2 if that can express the schema, and otherwise to the Framework.
	SDK schemas.SDK
}

// Result is a converted case.
type Result struct {
	// Text is a standalone case file.
	Text []byte
	// Notes lists everything that was changed or dropped.
	Notes []Note
}

// An input is a parsed INPUT argument.
type input interface {
	// recordUsage adds the resource types that the input uses to u.
	recordUsage(u *usage)
	// appendSteps adds the input's steps to the converter's case.
	appendSteps(c *converter) error
}

// A converter is the state that all inputs of one conversion share.
type converter struct {
	notes
	options  Options
	provider *provider
	tokens   *tokenResolver
	secrets  secrets
	cloud    cloud
	steps    []*schemas.Step
	// emitted has a key for each existing, get or import step, which must not be repeated.
	emitted map[stepKey]bool
	// remainingValues bounds the expansion of YAML anchors and variables.
	remainingValues int
}

// maxValueCount is about the number of values that fit in a case file. Each 16 bytes of text count as one value.
const maxValueCount = 1_000_000

// Convert reads the inputs at paths and returns a case with their steps, in order.
func Convert(paths []string, options Options) (Result, error) {
	c := &converter{options: options, emitted: map[stepKey]bool{}, remainingValues: maxValueCount}
	file, err := schemas.ReadProviderJSON(options.SchemaFile)
	if err != nil {
		return Result{}, err
	}
	names, err := readMapping(options.MappingFile)
	if err != nil {
		return Result{}, err
	}
	inputs, used := make([]input, len(paths)), newUsage()
	for i, path := range paths {
		if inputs[i], err = c.readInput(path); err != nil {
			return Result{}, err
		}
		inputs[i].recordUsage(used)
	}
	if err := c.selectProvider(file, names, used); err != nil {
		return Result{}, err
	}
	for _, in := range inputs {
		if err := in.appendSteps(c); err != nil {
			return Result{}, err
		}
	}
	text, err := c.printCase(paths)
	for i := range c.list {
		c.list[i].Text = c.secrets.scrubText(c.list[i].Text)
	}
	if err != nil {
		return Result{Notes: c.list}, errors.New(c.secrets.scrubText(err.Error()))
	}
	return Result{Text: text, Notes: c.list}, nil
}

func (c *converter) printCase(paths []string) ([]byte, error) {
	baseNames := make([]string, len(paths))
	for i, path := range paths {
		absolute, _ := filepath.Abs(path) // On error the name is ".", which only affects the description.
		baseNames[i] = filepath.Base(absolute)
	}
	c.completeProviderBlocks()
	c.applyObservations()
	converted := &schemas.Case{
		Name: c.options.SchemaFile, Description: "Converted from " + strings.Join(slices.Compact(baseNames), ", ") + ".",
		Provider: c.provider.build(), Steps: c.steps,
	}
	if len(converted.Resources)+len(converted.DataSources) == 0 {
		return nil, fmt.Errorf("%s: found no resource or data source of the provider %s in %s",
			strings.Join(paths, ", "), c.provider.name, c.options.SchemaFile)
	}
	if converted.SDK = c.options.SDK; converted.SDK == "" && !fitsSDKv2(converted.Provider) {
		converted.SDK = schemas.Framework
		c.addNote(position{file: c.options.SchemaFile}, `set sdk = "framework", because SDKv2 cannot express the schema`)
	}
	if err := converted.Validate(); err != nil {
		return nil, err
	}
	text := converted.Print()
	if len(text) > schemas.MaxFileSize {
		return nil, fmt.Errorf("%s: the converted case is over the limit of %d MiB; convert fewer operations or resources",
			strings.Join(paths, ", "), schemas.MaxFileSize>>20)
	}
	return c.secrets.scrubCase(text)
}

func fitsSDKv2(p schemas.Provider) bool {
	return (&schemas.Case{Provider: p, Steps: []*schemas.Step{{Kind: schemas.Refresh}}}).Validate() == nil
}

// appendStepOnce appends step unless a step with the same kind, type, name and ID was appended before.
func (c *converter) appendStepOnce(step *schemas.Step) {
	if key := getStepKey(step); !c.emitted[key] {
		c.emitted[key] = true
		c.steps = append(c.steps, step)
	}
}

func getStepKey(step *schemas.Step) stepKey { return stepKey{step.Kind, step.Type, step.Name, step.ID} }

type stepKey struct {
	kind               schemas.StepKind
	typeName, name, id string
}

// getLastApplied returns the configuration of the last apply step, or an empty one.
func (c *converter) getLastApplied() *schemas.Config {
	for _, step := range slices.Backward(c.steps) {
		if step.Kind == schemas.Apply {
			return step.Config
		}
	}
	return &schemas.Config{}
}

// completeProviderBlocks adds the provider blocks and required settings that a report takes from its environment.
func (c *converter) completeProviderBlocks() {
	fields := c.provider.config.Fields
	hasRequired := slices.ContainsFunc(fields, func(f *schemas.Field) bool { return f.Required })
	previous := &schemas.Config{}
	for _, step := range c.steps {
		if step.Config == nil {
			continue
		}
		at := getPosition(step.Range)
		// Terraform needs a resource's provider block to delete the resource.
		for _, config := range []*schemas.Config{step.Config, previous} {
			for _, r := range config.AllResources() {
				if step.Config.Provider(r.ProviderAlias) != nil || r.ProviderAlias == "" && !hasRequired {
					continue
				}
				block := &schemas.ProviderConfig{Alias: r.ProviderAlias}
				if old := previous.Provider(r.ProviderAlias); old != nil && len(old.References()) == 0 {
					block = old
				}
				step.Config.Providers = append(step.Config.Providers, block)
				c.addNoteOnce(at, "added the missing block for %s", block.Address())
			}
		}
		for _, block := range step.Config.Providers {
			for _, name := range addRequiredFields(&block.Body, fields) {
				c.addNoteOnce(at, "gave a placeholder to the required setting %s of %s", name, block.Address())
			}
		}
		if step.Kind == schemas.Apply {
			previous = step.Config
		}
	}
}
