package regress

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/conformance"
	"github.com/crosstest/crosstest/schemas"
)

// An Input is a case to compare.
type Input struct {
	// Name is what reports call the case, and RecordName is its name in a baseline.
	Name, RecordName string
	Load             func() (*schemas.Case, error)
}

// ListFiles returns an input for each case file.
func (o Options) ListFiles(paths []string) (inputs []Input, err error) {
	var names baseline.CaseNames
	if o.Baseline != "" {
		names, err = o.Baseline.NameCaseFiles(paths)
	}
	for _, path := range paths {
		inputs = append(inputs, Input{path, names.ByPath[path], func() (*schemas.Case, error) { return schemas.ReadFile(path) }})
	}
	return inputs, err
}

// ListCorpus returns the cases of the conformance suite that both runners support, and the names of the others.
func (o Options) ListCorpus() (inputs []Input, skipped []string, err error) {
	cases, err := conformance.LoadCorpus()
	for _, c := range cases {
		if o.Base.Supports(c.Source) != nil || o.Head.Supports(c.Source) != nil {
			skipped = append(skipped, c.Name)
		} else {
			inputs = append(inputs, Input{c.Name, c.Name, func() (*schemas.Case, error) { return c.Source, nil }})
		}
	}
	return inputs, skipped, err
}

// ListGenerated returns the first count cases of seed that both runners support. Their names are paths in outputDirectory.
func (o Options) ListGenerated(seed uint64, count int, outputDirectory string) ([]Input, error) {
	base, baseErr := o.Base.UnsupportedFeatures()
	head, headErr := o.Head.UnsupportedFeatures()
	options, inputs := generate.Options{Avoid: slices.Concat(base, head)}, make([]Input, count)
	for i := range inputs {
		name := fmt.Sprintf("seed-%d-case-%d", seed, i)
		inputs[i] = Input{filepath.Join(outputDirectory, name+".hcl"), "generated/" + name, func() (*schemas.Case, error) {
			return generate.Nth(options, seed, i), nil
		}}
	}
	return inputs, cmp.Or(baseErr, headErr)
}
