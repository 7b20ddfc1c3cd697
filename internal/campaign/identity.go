package campaign

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/casefiles"
)

func computeDigest(content []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(content)) }

// generatorSampleSize is the number of cases whose text identifies the generator's version.
const generatorSampleSize = 200

// ComputeDigests validates the plan's generator options, and sets GeneratorDigest and SchemaDigest.
func (p *Plan) ComputeDigests() error {
	if _, err := p.Generator(); err != nil {
		return err
	}
	var sample []byte
	for n := range generatorSampleSize {
		sample = append(sample, generate.Nth(generate.Options{}, 0, n).Print()...)
	}
	if p.GeneratorDigest = computeDigest(sample); p.Schema == "" {
		return nil
	}
	file, err := os.Open(p.Schema)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = file.WriteTo(hash)
	p.SchemaDigest = fmt.Sprintf("%.12x", hash.Sum(nil))
	return err
}

// listIdentifyingFlags omits the flags that select Tools, and those that may change between invocations.
func (p Plan) listIdentifyingFlags() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(p.Flags)), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return slices.Contains([]string{"--terraform", "--bridge", "--from-bridge", "--provider-binary", "--known", "--timeout", "--no-cache"}, name)
	})
}

// describeDifference returns the first difference that gives two plans different cases or results, or "". It ignores
// the shard, the spelling of paths and versions, and digests that either plan lacks.
func (p Plan) describeDifference(other Plan) string {
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	hasDigests := p.SchemaDigest != "" && other.SchemaDigest != ""
	switch {
	case p.Seed != other.Seed:
		return fmt.Sprintf("--seed=%d, not --seed=%d", p.Seed, other.Seed)
	case differ(p.SchemaDigest, other.SchemaDigest):
		return fmt.Sprintf("a schema with other contents than those of %s", other.Schema)
	case !hasDigests && casefiles.ResolvePath(p.Schema) != casefiles.ResolvePath(other.Schema):
		return fmt.Sprintf("--schema=%q, not --schema=%q", p.Schema, other.Schema)
	case p.SchemaProvider != other.SchemaProvider:
		return fmt.Sprintf("--schema-provider=%q, not --schema-provider=%q", p.SchemaProvider, other.SchemaProvider)
	case p.Type != other.Type:
		return fmt.Sprintf("--type=%q, not --type=%q", p.Type, other.Type)
	case differ(p.BridgeBuildID, other.BridgeBuildID):
		return "a bridge checkout with other contents"
	case !slices.Equal(p.listIdentifyingTools(), other.listIdentifyingTools()):
		return fmt.Sprintf("%s, not %s", strings.Join(p.Tools, " and "), strings.Join(other.Tools, " and "))
	case !slices.Equal(p.listIdentifyingFlags(), other.listIdentifyingFlags()):
		return fmt.Sprintf("the flags %s, not %s", p.listIdentifyingFlags(), other.listIdentifyingFlags())
	case differ(p.GeneratorDigest, other.GeneratorDigest):
		return "another version of crosstest's generator"
	default:
		return ""
	}
}

// listIdentifyingTools resolves the path of a bridge checkout, which can have several spellings.
func (p Plan) listIdentifyingTools() []string {
	tools := slices.Clone(p.Tools)
	for i, tool := range tools {
		if path, isCheckout := strings.CutPrefix(tool, "bridge /"); isCheckout {
			tools[i] = casefiles.ResolvePath("/" + path)
		}
	}
	return tools
}

// ChooseSeed returns the seed of the stored campaign, or a random seed for a new directory.
func (d *Directory) ChooseSeed() uint64 {
	if d.Record != nil {
		return d.Record.Runs[0].Seed
	}
	return uint64(rand.Uint32())
}

// Adopt creates the record of a new directory, or checks that the existing record has the same plan.
func (d *Directory) Adopt(plan Plan) error {
	if d.Record == nil {
		d.Record = newRecord()
		d.Record.Runs = []*Run{{Plan: plan, Started: time.Now().UTC().Truncate(time.Second), Next: plan.Shard.Index - 1}}
	}
	if d.Record.Merged {
		return fmt.Errorf("%s contains merged campaigns, which cannot be resumed", d.Dir)
	}
	run := d.Record.Runs[0]
	difference := run.describeDifference(plan)
	if difference == "" && run.Shard != plan.Shard {
		difference = fmt.Sprintf("--shard=%s, not --shard=%s", run.Shard, plan.Shard)
	}
	if difference != "" {
		return fmt.Errorf("%s contains a campaign of %s: resume it with the same inputs, or use another directory", d.Dir, difference)
	}
	if run.GeneratorDigest == "" && plan.GeneratorDigest != "" {
		run.UnidentifiedCases = run.Cases()
	}
	run.Plan = plan
	return nil
}
