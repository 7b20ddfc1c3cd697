package compare

import (
	"maps"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file normalizes the differences by design that remain after the drivers' conversion.

// normalizeState converts a state or a plan to what Pulumi can represent. SDKv2's timeouts block is a resource
// option there, and a flattened block is null whether Terraform's is null or empty. Callback inputs are not
// normalized.
func (s *step) normalizeState(address string, v trace.Value) trace.Value {
	if v.Kind != trace.Object || s.release.SDKAt(address) == schemas.Framework {
		return v
	}
	if s.isTimeoutsOption(address, trace.Path{}.Attr(schemas.TimeoutsField)) {
		v = v.With(schemas.TimeoutsField, trace.Value{})
	}
	typeName := schemas.ParseAddress(address).Type
	return s.getFields(address).Transform(v, func(f *schemas.Field, v, _ trace.Value) trace.Value {
		if v.Kind == trace.Null && f.HasBlockSyntax() && s.release.Flattens(typeName, f) {
			return f.EmptyBlockValue()
		}
		return v
	})
}

func (s *step) isTimeoutsOption(address string, path trace.Path) bool {
	a := schemas.ParseAddress(address)
	t := s.release.Type(a.Data, a.Type)
	return t != nil && len(t.Timeouts) > 0 && s.release.SDKOf(t) != schemas.Framework &&
		len(path) > 0 && path[0].Key == schemas.TimeoutsField
}

// normalizeRefreshAction turns an update into no action if the normalized state is unchanged.
func (s *step) normalizeRefreshAction(address string, c trace.Change, before, after map[string]trace.Resource) trace.Change {
	if c.Action == trace.Update && s.normalizeState(address, before[address].Value).Equal(s.normalizeState(address, after[address].Value)) {
		c.Action = trace.None
	}
	return c
}

// normalizeUpgradeCall sorts the sets in an upgrader's JSON state, where they are unordered arrays. It uses the
// type of the release that had the state's schema version, if there is one.
func (s *step) normalizeUpgradeCall(call trace.Call) trace.Call {
	name, state := schemas.ParseAddress(call.Address).Type, call.Inputs[trace.PartState]
	var written *schemas.Type
	for _, release := range s.releases[:s.number] {
		if t := release.Type(false, name); t != nil && (written == nil || trace.IntValue(int64(t.Version)).Equal(call.Inputs[trace.PartVersion])) {
			written = t
		}
	}
	if written != nil {
		call.Inputs = maps.Clone(call.Inputs)
		call.Inputs[trace.PartState] = adapt.ApplyKinds(state, written.AllFields().ObjectType())
	}
	return call
}
