package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// compareStates compares what the two sides have stored.
func (s *step) compareStates() {
	for _, address := range s.sortByDependency(listAddresses(s.tf.State, s.pu.State)) {
		tf, inTerraform := s.tf.State[address]
		pu, inPulumi := s.pu.State[address]
		if inTerraform && inPulumi && (tf.Stale || pu.Stale) {
			s.skipStale(address, pu)
			// Earlier differences persist, and so do those of this step's plan and calls.
			for _, i := range s.persistentFindings {
				if s.findings[i].Address == address {
					s.nextPersistentFindings = append(s.nextPersistentFindings, i)
				}
			}
			for i := s.first; i < len(s.findings); i++ {
				if f := s.findings[i]; f.Address == address && (changesIdentity(f) || f.Aspect == Planned) {
					s.nextPersistentFindings = append(s.nextPersistentFindings, i)
				}
			}
			continue
		}
		for _, f := range diffValues(Finding{Aspect: State, Address: address}, s.normalizeState(address, tf.Value), s.normalizeState(address, pu.Value)) {
			s.addPersistent(f)
		}
		delete(s.unobservedFailures, address)
		if inTerraform && inPulumi && tf.SchemaVersion != pu.SchemaVersion {
			s.addPersistent(Finding{
				Aspect: State, Address: address, Part: trace.PartVersion,
				Terraform: trace.IntValue(tf.SchemaVersion), Pulumi: trace.IntValue(pu.SchemaVersion),
			})
		}
	}
}

func (s *step) skipStale(address string, inPulumi trace.Resource) {
	if inPulumi.Stale {
		s.skip(address, reasonStaleInPulumi)
	} else {
		s.skip(address, reasonStaleInTerraform)
	}
}

// listResultAddresses returns the data sources, outputs and gets that the step has values for.
// Only a configuration is evaluated by both tools.
func (s *step) listResultAddresses() []string {
	if s.failed() || s.config == nil && s.kind != schemas.Get {
		return nil
	}
	return s.sortByDependency(listAddresses(s.tf.Results, s.pu.Results))
}

func (s *step) compareResults() {
	for _, address := range s.listResultAddresses() {
		template := Finding{Aspect: State, Address: address, Part: PartResult}
		for _, f := range diffValues(template, s.normalizeState(address, s.tf.Results[address]), s.normalizeState(address, s.pu.Results[address])) {
			// Pulumi shows nothing of a secret stack output in a preview, and leaves an unknown one out.
			hidden := f.Pulumi.Contains(func(v trace.Value) bool { return v.Kind == trace.Unknown && v.Secret })
			if s.kind != schemas.Plan || !hidden && (len(f.Path) > 0 || f.Terraform.Kind != trace.Unknown || f.Pulumi.Kind != trace.Null) {
				s.add(f)
			}
		}
	}
}

// compareSecrecy reports what is sensitive in Terraform and plain in Pulumi.
func (s *step) compareSecrecy() {
	reportLeaks := func(address string, part trace.Part, tf, pu trace.Value, report func(Finding)) {
		for _, path := range findLeaks(nil, s.unmarkEmptySensitiveSets(address, s.normalizeState(address, tf)), pu, false) {
			if !s.isWrittenInPlaintext(address, path, pu) {
				report(Finding{Aspect: Secrecy, Address: address, Part: part, Path: path, Terraform: textValue("sensitive"), Pulumi: textValue("plain")})
			}
		}
	}
	add := func(f Finding) { s.add(f) }
	for _, address := range listAddresses(s.pu.Pulumi.UnmarkedOutputs, nil) {
		for _, path := range s.pu.Pulumi.UnmarkedOutputs[address] {
			add(Finding{Aspect: Secrecy, Address: address, Part: PartResponse, Path: path, Terraform: textValue("sensitive"), Pulumi: textValue("plain")})
		}
	}
	results := s.listResultAddresses()
	for _, address := range s.sortByDependency(slices.Concat(results, listAddresses(s.tf.State, s.pu.State))) {
		if tf, pu := s.tf.State[address], s.pu.State[address]; slices.Contains(results, address) {
			reportLeaks(address, PartResult, s.tf.Results[address], s.pu.Results[address], add)
		} else if !tf.Stale && !pu.Stale {
			reportLeaks(address, "", tf.Value, pu.Value, s.addPersistent)
		}
	}
	for _, address := range s.sortByDependency(listAddresses(s.tf.Changes, s.pu.Changes)) {
		reportLeaks(address, trace.PartPlan, s.tf.Changes[address].Planned, s.pu.Changes[address].Planned, add)
	}
}

// unmarkEmptySensitiveSets unmarks each set that Terraform marks sensitive only for fields that are null or empty.
func (s *step) unmarkEmptySensitiveSets(address string, object trace.Value) trace.Value {
	if !object.HasSecret() {
		return object
	}
	return s.getFields(address).Transform(object, func(f *schemas.Field, v, _ trace.Value) trace.Value {
		if f.IsSet() && !f.Sensitive && f.Fields.Any(func(inner *schemas.Field) bool { return inner.Sensitive }) {
			v.Secret = v.Secret && slices.ContainsFunc(v.Items, func(item trace.Value) bool {
				return item.Contains(func(part trace.Value) bool { return part.Secret && part.Kind > trace.Unknown && !part.IsEmpty() })
			})
		}
		return v
	})
}

// findLeaks returns the paths at which Pulumi has in plain something that is sensitive in
// Terraform. A secret parent covers its children, and secret children their parent.
func findLeaks(path trace.Path, tf, pu trace.Value, sensitive bool) []trace.Path {
	// Terraform cannot mark one element of a set, and marks the set for it.
	sensitive = sensitive || tf.Secret && (tf.Kind != trace.Set || !pu.HasSecret())
	switch {
	case pu.Secret || pu.Kind <= trace.Unknown || pu.IsEmpty() || !sensitive && !tf.HasSecret():
		return nil
	case sensitive && !pu.HasSecret():
		return []trace.Path{path}
	}
	var found []trace.Path
	if tf.Kind == trace.Set && pu.Kind == trace.Set {
		for _, pair := range trace.PairElements(tf.Items, pu.Items) {
			found = append(found, findLeaks(path.Element(), tf.Items[pair[0]], pu.Items[pair[1]], sensitive)...)
		}
		return found
	}
	for i, item := range pu.Items {
		inner := path.Item(pu, i)
		found = append(found, findLeaks(inner, tf.At(inner[len(path):]), item, sensitive)...)
	}
	return found
}
