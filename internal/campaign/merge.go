package campaign

import (
	"fmt"
	"slices"
)

// Merge sums the records in dirs. It returns an error if two runs may contain the same case.
func Merge(dirs ...string) (*Record, error) {
	merged, from := newRecord(), map[*Run]string{}
	for _, dir := range dirs {
		r, err := Read(dir)
		if err != nil {
			return nil, err
		}
		for _, run := range r.Runs {
			if i := slices.IndexFunc(merged.Runs, run.overlaps); i >= 0 {
				return nil, fmt.Errorf("%s and %s contain overlapping cases (shards %s and %s of seed %d), which would count twice",
					from[merged.Runs[i]], dir, merged.Runs[i].Shard, run.Shard, run.Seed)
			}
			merged.Runs, from[run] = append(merged.Runs, run), dir
		}
		merged.merge(r)
	}
	merged.Merged = true
	return merged, nil
}

func (r *Record) merge(other *Record) {
	a, b := r.Counts, other.Counts
	r.Counts = Counts{a.Cases + b.Cases, a.Agree + b.Agree, a.Known + b.Known, a.Diverge + b.Diverge, a.Error + b.Error}
	for id, hits := range other.Known {
		r.addKnown(id, *hits)
	}
	for feature, row := range other.Coverage {
		for operation, cell := range row {
			r.Coverage.addCell(feature, operation, cell)
		}
	}
	for _, g := range other.Groups {
		r.addGroup(*g)
	}
}

func (r *Run) overlaps(other *Run) bool {
	a, b := r.Plan, other.Plan
	period := a.Shard.Count // becomes the greatest common divisor
	for rest := b.Shard.Count; rest != 0; {
		period, rest = rest, period%rest
	}
	intersect := (a.Shard.Index-b.Shard.Index)%period == 0
	return intersect && a.describeDifference(b) == ""
}

// MissingShards returns the shards that are absent from a merged record.
func (r *Record) MissingShards() []Shard {
	var missing []Shard
	for i, run := range r.Runs {
		isSibling := func(other *Run) bool { return other.Seed == run.Seed && other.Shard.Count == run.Shard.Count }
		if !r.Merged || slices.IndexFunc(r.Runs, isSibling) < i {
			continue
		}
		for shard := (Shard{1, run.Shard.Count}); shard.Index <= shard.Count; shard.Index++ {
			if !slices.ContainsFunc(r.Runs, func(other *Run) bool { return isSibling(other) && other.Shard == shard }) {
				missing = append(missing, shard)
			}
		}
	}
	return missing
}

// FlagsFor returns the flags that replay a finding.
func (r *Record) FlagsFor(f Finding) []string {
	i := slices.IndexFunc(r.Runs, func(run *Run) bool {
		return run.Seed == f.Origin.Seed && f.Origin.Case%run.Shard.Count == run.Shard.Index-1
	})
	return r.Runs[max(i, 0)].Flags
}

// SetMerged replaces the directory's record with a merged one, unless it contains a resumable campaign and
// was not opened with force.
func (d *Directory) SetMerged(merged *Record) error {
	if d.Record != nil && !d.Record.Merged && !d.force {
		return fmt.Errorf("%s contains a campaign, which would be overwritten: use another directory for --out, or --force", d.Dir)
	}
	if d.Record != nil {
		merged.Files = d.Record.Files
	}
	d.Record = merged
	return nil
}
