package compare

import (
	"slices"
	"strconv"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

var lifecycleCallbacks = []trace.Callback{trace.OnImport, trace.OnRead, trace.OnCreate, trace.OnUpdate, trace.OnDelete}

func groupByAddress(calls []trace.Call, keep func(trace.Call) bool) map[string][]trace.Call {
	grouped := map[string][]trace.Call{}
	for _, call := range calls {
		if keep(call) {
			grouped[call.Address] = append(grouped[call.Address], call)
		}
	}
	return grouped
}

// isComparedInPulumi excludes the calls of a preview that an up follows, because the up repeats them.
func (s *step) isComparedInPulumi(call trace.Call) bool {
	return call.Phase == trace.Applying || s.kind == schemas.Plan || s.kind == schemas.Get
}

// compareLifecycleCalls compares the order of import, read, create, update and delete on each
// resource, and exactly what each was given.
func (s *step) compareLifecycleCalls() {
	if s.failedToPlan() && s.kind != schemas.Get && s.kind != schemas.ImportStep {
		return // Which other resources each tool reached depends on timing.
	}
	isLifecycle := func(c trace.Call) bool { return slices.Contains(lifecycleCallbacks, c.Callback) }
	tf := groupByAddress(s.tf.Calls, isLifecycle)
	pu := groupByAddress(s.pu.Calls, func(c trace.Call) bool { return isLifecycle(c) && s.isComparedInPulumi(c) })
	for _, address := range s.sortByDependency(listAddresses(tf, pu)) {
		if a, b := listCallbacks(tf[address]), listCallbacks(pu[address]); !a.Equal(b) {
			s.add(Finding{Aspect: Calls, Address: address, Terraform: a, Pulumi: b})
		}
		others := slices.Clone(pu[address])
		for _, call := range sortDeletesByDistance(tf[address], others) {
			candidates := slices.DeleteFunc(slices.Clone(others), func(other trace.Call) bool { return other.Callback != call.Callback })
			if len(candidates) > 0 {
				nearest := findNearestCall(call, candidates)
				s.compareInputs(call, nearest)
				i := slices.IndexFunc(others, func(other trace.Call) bool { return sameCall(other, nearest) })
				others = slices.Delete(others, i, i+1)
			} else if i := slices.IndexFunc(others, isWrite); i >= 0 && isWrite(call) {
				// The raw config is the same whether a tool creates or updates.
				template := Finding{Aspect: Inputs, Address: address, Callback: others[i].Callback, Part: trace.PartConfig}
				s.addAll(diffValues(template, call.Inputs[trace.PartConfig], others[i].Inputs[trace.PartConfig]))
			}
		}
	}
}

func isWrite(call trace.Call) bool {
	return call.Callback == trace.OnCreate || call.Callback == trace.OnUpdate
}

func listCallbacks(calls []trace.Call) trace.Value {
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = string(call.Callback)
	}
	return trace.StringList(names)
}

// compareRepeatedCalls compares, as distinct sets, the callbacks that a tool may call any number of times: those
// that produce the plan if forPlan is set, and otherwise those deferred to apply.
func (s *step) compareRepeatedCalls(forPlan bool) {
	configured := s.config != nil
	planned := func(c trace.Call) bool { return c.Phase == trace.Planning }
	always := func(trace.Call) bool { return true }
	switch {
	case !forPlan && configured && !s.failed() && s.kind == schemas.Apply:
		s.compareDistinctCalls(callSelector{callback: trace.OnReadData, inTerraform: always, inPulumi: s.isComparedInPulumi})
		s.compareDistinctCalls(callSelector{callback: trace.OnFunction, inTerraform: always, inPulumi: always})
		// Terraform plans only the create half of a replacement again, where Pulumi repeats both.
		again := func(c trace.Call) bool {
			return !planned(c) && !isDeletePlan(c) && (s.tf.Changes[c.Address].Action != trace.Replace || isCreatePlan(c))
		}
		s.compareDistinctCalls(callSelector{callback: trace.OnPlan, inTerraform: again, inPulumi: again, optional: true})
	case forPlan:
		// Compare Configure and UpgradeResourceState inputs only when both tools made the call.
		s.compareDistinctCalls(callSelector{callback: trace.OnConfigure, inTerraform: always, inPulumi: always, optional: true})
		s.compareDistinctCalls(callSelector{callback: trace.OnUpgrade, inTerraform: always, inPulumi: always, optional: true})
		if configured {
			s.compareDistinctCalls(callSelector{callback: trace.OnFunction, inTerraform: planned, inPulumi: planned})
			s.compareDistinctCalls(callSelector{callback: trace.OnReadData, inTerraform: planned, inPulumi: planned})
		}
		if configured || s.kind == schemas.Destroy {
			kept := func(c trace.Call) bool {
				// When just one side replaces, its planning the create half follows from that action.
				if isCreatePlan(c) && (s.tf.Changes[c.Address].Action == trace.Replace) != (s.pu.Changes[c.Address].Action == trace.Replace) {
					return false
				}
				return planned(c) && !isDeletePlan(c) && (!s.pu.Changes[c.Address].Cascaded || isCreatePlan(c))
			}
			deleted := func(c trace.Call) bool { return planned(c) && isDeletePlan(c) }
			s.compareDistinctCalls(callSelector{callback: trace.OnPlan, inTerraform: kept, inPulumi: kept})
			s.compareDistinctCalls(callSelector{callback: trace.OnPlan, part: PartBeforeDelete, inTerraform: deleted, inPulumi: deleted})
		}
	}
}

func isCreatePlan(plan trace.Call) bool { return plan.Inputs[trace.PartState].Kind == trace.Null }
func isDeletePlan(plan trace.Call) bool { return plan.Inputs[trace.PartConfig].Kind == trace.Null }

// callSelector selects the calls of one callback that are to be compared.
type callSelector struct {
	callback              trace.Callback
	part                  trace.Part
	inTerraform, inPulumi func(trace.Call) bool
	// optional calls are compared only if both sides made some.
	optional bool
}

func (s *step) groupDistinctCalls(calls []trace.Call, callback trace.Callback, counts func(trace.Call) bool) map[string][]trace.Call {
	grouped := groupByAddress(calls, func(c trace.Call) bool {
		return c.Callback == callback && !c.NotDelivered && (!c.Probe || callback != trace.OnPlan) && counts(c)
	})
	for address, calls := range grouped {
		for i, call := range calls {
			if callback == trace.OnUpgrade {
				calls[i] = s.normalizeUpgradeCall(call)
			}
		}
		slices.SortStableFunc(calls, compareCalls)
		grouped[address] = slices.CompactFunc(calls, sameCall)
	}
	return grouped
}

func (s *step) compareDistinctCalls(r callSelector) {
	tf, pu := s.groupDistinctCalls(s.tf.Calls, r.callback, r.inTerraform), s.groupDistinctCalls(s.pu.Calls, r.callback, r.inPulumi)
	for _, address := range s.sortByDependency(listAddresses(tf, pu)) {
		a, b := tf[address], pu[address]
		counted := r.callback == trace.OnReadData || r.callback == trace.OnFunction
		if missing := len(a) == 0 || len(b) == 0; missing || counted && len(a) != len(b) {
			if !r.optional && !s.failedToPlan() {
				s.add(Finding{Aspect: Calls, Address: address, Callback: r.callback, Part: r.part, Terraform: listCallbacks(a), Pulumi: listCallbacks(b)})
			}
			continue
		}
		if s.failedToPlan() && (len(a) > 1 || len(b) > 1 || isSharedAddress(address)) {
			continue
		}
		if r.callback == trace.OnPlan && (s.failedToPlan() || s.tf.Changes[address].Action != s.pu.Changes[address].Action) {
			a, b = filterPlansWithCounterpart(a, b), filterPlansWithCounterpart(b, a)
		}
		for _, call := range a {
			s.compareInputs(call, findNearestCall(call, b))
		}
		for _, call := range b {
			if r.callback != trace.OnConfigure { // Pulumi also configures the providers in its old state.
				s.compareInputs(findNearestCall(call, a), call)
			}
		}
	}
}

// compareInputs compares what two calls were given.
func (s *step) compareInputs(tf, pu trace.Call) {
	for _, part := range trace.Parts {
		if part == trace.PartPlan && tf.Callback == trace.OnPlan && (tf.Failed || pu.Failed) && s.release.SDKAt(tf.Address) == schemas.Framework {
			s.skip(tf.Address, reasonFailedPlan)
			continue
		}
		template := Finding{Aspect: Inputs, Address: tf.Address, Callback: tf.Callback, Part: part}
		found := diffValues(template, tf.Inputs[part], pu.Inputs[part])
		// A change in one field makes others unknown, so those come last.
		slices.SortStableFunc(found, func(a, b Finding) int { return rankUnknown(a) - rankUnknown(b) })
		s.addAll(found)
	}
	a, b := groupHashesByPath(tf.Hashes), groupHashesByPath(pu.Hashes)
	for _, key := range listAddresses(a, b) {
		if x, y := a[key], b[key]; len(x) > 0 && len(y) > 0 && !slices.EqualFunc(x, y, func(p, q trace.Hash) bool { return p.Code == q.Code }) {
			s.add(Finding{
				Aspect: Hashes, Address: tf.Address, Callback: tf.Callback, Path: x[0].Path,
				Terraform: subtractHashes(x, y), Pulumi: subtractHashes(y, x),
			})
		}
	}
}

func rankUnknown(f Finding) int {
	switch {
	case f.Terraform.Kind != trace.Unknown && f.Pulumi.Kind != trace.Unknown:
		return 0
	case len(f.Path.CutAtSet()) < len(f.Path): // An element that is not matched with its old self is a change too.
		return 1
	default:
		return 2
	}
}

func groupHashesByPath(hashes []trace.Hash) map[string][]trace.Hash {
	grouped := map[string][]trace.Hash{}
	for _, hash := range hashes {
		key := hash.Path.String()
		grouped[key] = append(grouped[key], hash)
	}
	for _, group := range grouped {
		slices.SortFunc(group, func(a, b trace.Hash) int { return a.Code - b.Code })
	}
	return grouped
}

// subtractHashes maps each hash code in own that is not in other to its element.
func subtractHashes(own, other []trace.Hash) trace.Value {
	elements := map[string]trace.Value{}
	for _, hash := range own {
		elements[strconv.Itoa(hash.Code)] = hash.Element
	}
	for _, hash := range other {
		delete(elements, strconv.Itoa(hash.Code))
	}
	return trace.MapValue(elements)
}
