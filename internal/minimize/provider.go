package minimize

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

func typeName(t *schemas.Type) string { return t.Name }

func (k *reducer) reduceProvider(p *schemas.Provider) {
	if !k.opts.FreezeSchema {
		resetSetting(k, rankDeclaration, providerPath, "schema", &p.Config)
		reduceList(k, rankDeclaration, "type", &p.Resources, typeName, nil)
		reduceList(k, rankDeclaration, "data", &p.DataSources, typeName, nil)
		reduceList(k, rankDeclaration, "function", &p.Functions, func(f *schemas.Function) string { return f.Name }, k.reduceFunction)
		if resetSetting(k, rankDeclaration, "bridge", "settings", &p.Bridge); p.Bridge != nil {
			k.reduceBridge(p.Bridge)
		}
	}
	for path, t := range allTypes(&schemas.Case{Provider: *p}) {
		k.typeFieldCount = countFields(t.Fields)
		t.Fields = k.reduceFields(scope{t, path, t.Fields})
		if !k.opts.FreezeSchema {
			k.reduceTypeBehavior(path, t)
		}
	}
}

func (k *reducer) reduceTypeBehavior(location string, t *schemas.Type) {
	k.reduceOptionalExpr(location, "id", &t.ID)
	resetSetting(k, rankMember, location, "sdk", &t.SDK)
	k.recordIdentifiers(t.Identity...)
	reduceList(k, rankMember, location+" identity", &t.Identity, nil, nil)
	resetSetting(k, rankMember, location, "no_result", &t.NoResult)
	if t.Version != 0 && k.shouldReduce(rankMember, location, "no version") {
		t.Version, t.Upgraders = 0, nil
	}
	reduceList(k, rankMember, location+" upgrader", &t.Upgraders, nil, func(location string, u *schemas.Upgrader) {
		if k.recordIdentifiers(u.State.String()); k.shouldReduce(rankDetail, location, "keep the state") {
			u.State = schemas.MustParseExpr("old")
		}
	})
	if resetSetting(k, rankMember, location, "importer", &t.Importer); t.Importer != nil {
		k.reduceOptionalExpr(location, "imported state", &t.Importer.State)
	}
	reduceList(k, rankMember, location+" fail", &t.Failures, nil, k.reduceOutcome)
	reduceList(k, rankMember, location+" warn", &t.Warnings, nil, k.reduceOutcome)
	reduceList(k, rankMember, location+" plan_rule", &t.PlanRules, nil, k.reducePlanRule)
	k.reduceEntries(location+" private", t.Private)
	k.reduceEntries(location+" timeouts", t.Timeouts)
}

func (k *reducer) reduceEntries(location string, entries map[string]string) {
	if len(entries) > 0 && k.shouldReduce(rankMember, location, "drop") {
		clear(entries)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if k.shouldReduce(rankDetail, location+" "+key, "drop") {
			delete(entries, key)
		}
	}
}

func (k *reducer) reduceOutcome(location string, o *schemas.Outcome) {
	k.reduceOptionalExpr(location, "when", &o.When)
	resetSetting(k, rankDetail, location, "keep", &o.Keep)
	resetSetting(k, rankDetail, location, "panic", &o.Panic)
}

func (k *reducer) reducePlanRule(location string, r *schemas.PlanRule) {
	k.reduceOptionalExpr(location, "when", &r.When)
	k.reduceOptionalExpr(location, "set", &r.Set)
	k.recordIdentifiers(slices.Concat(r.Unknown, r.Keep, r.ForceNew)...)
	reduceList(k, rankDetail, location+" unknown", &r.Unknown, nil, nil)
	reduceList(k, rankDetail, location+" keep", &r.Keep, nil, nil)
	reduceList(k, rankDetail, location+" force_new", &r.ForceNew, nil, nil)
	resetSetting(k, rankDetail, location, "error", &r.Error)
	resetSetting(k, rankDetail, location, "warning", &r.Warning)
}

func (k *reducer) reduceFunction(location string, f *schemas.Function) {
	reduceList(k, rankMember, location+" fail", &f.Failures, nil, k.reduceOutcome)
	reduceList(k, rankDetail, location+" parameter", &f.Parameters, nil, func(location string, p *schemas.Parameter) {
		k.reduceOptionalExpr(location, "valid", &p.Valid)
		resetSetting(k, rankDetail, location, "allow_null", &p.AllowNull)
		resetSetting(k, rankDetail, location, "variadic", &p.Variadic)
	})
}
