// This file decides which partitions may be read. It does no I/O.

package keywaygate

import "math"

// NoPartition is higher than every partition's number.
const NoPartition = math.MaxInt32

// Offsets has an offset for each partition on which one is known.
type Offsets map[int32]int64

// Facts are what a gate knows about one topic, apart from its history.
type Facts struct {
	// Count is a partition count up to which the history includes every growth. It is 0 if the
	// state topic is unreadable.
	Count                 int32
	Commits, Starts, Ends Offsets
	TopicID               string
	// WasOpen was the decision's OpenBelow when the state topic was last readable.
	WasOpen int32
	// Passed is the previous decision's Passed, or -1.
	Passed int64
}

// Decision says which partitions of one topic may be read.
type Decision struct {
	// OpenBelow is the lowest partition that is not open.
	OpenBelow int32
	// RewindFrom is the lowest partition that starts at its beginning if it has no committed
	// offset, or [NoPartition].
	RewindFrom int32
	// Passed is the state topic offset of the last growth whose barrier the group has reached.
	Passed int64
	Cause  Cause
	// ToGo has the offsets left to commit on each old partition, if the gate waits for a barrier.
	ToGo []int64

	awaited *growth
}

// Decide follows the rules in partitioners/conformance/gates.md.
func Decide(history History, facts Facts) Decision {
	decision := Decision{
		OpenBelow: facts.Count, RewindFrom: NoPartition, Passed: facts.Passed, Cause: None,
	}
	if len(history.growths) > 0 {
		decision.RewindFrom = history.growths[0].from
	}
	if history.fault == nil {
		decision.findAwaited(history.growths, facts)
	}
	if history.fault != nil || facts.Count == 0 {
		decision.Cause, decision.OpenBelow = Unreadable, max(1, facts.WasOpen)
		decision.RewindFrom = min(decision.RewindFrom, decision.OpenBelow)
		// If the group has read from a partition, a gate opened it and every lower partition.
		for partition, start := range facts.Starts {
			if commit, exists := facts.Commits[partition]; exists && commit > start {
				decision.OpenBelow = max(decision.OpenBelow, partition+1)
			}
		}
	}
	if decision.awaited != nil {
		decision.OpenBelow = min(decision.OpenBelow, decision.awaited.from)
	}
	return decision
}

func (d *Decision) findAwaited(growths []growth, facts Facts) {
	for at, each := range growths {
		switch {
		case each.phase == "released":
			continue
		case each.phase != "sealed":
			d.Cause = Unsealed
		case each.offset > facts.Passed:
			d.Cause, d.ToGo = distanceTo(each, facts)
		}
		if d.Cause != None {
			d.awaited = &growths[at]
			return
		}
		d.Passed = max(d.Passed, each.offset)
	}
}

// distanceTo returns why the gate must wait, and the offsets left to commit on each old partition.
func distanceTo(sealed growth, facts Facts) (Cause, []int64) {
	cause, toGo := None, make([]int64, len(sealed.barrier))
	isRecreated := sealed.isOfAnother(facts.TopicID)
	for at, barrier := range sealed.barrier {
		partition := int32(at)
		end, isKnown := facts.Ends[partition]
		if isKnown && isRecreated {
			barrier = min(barrier, end)
		}
		reached := max(facts.Commits[partition], facts.Starts[partition])
		if reached >= barrier {
			continue
		}
		toGo[at] = barrier - reached
		if isKnown && end < barrier {
			cause = PastEnd
		} else if cause == None {
			cause = Behind
		}
	}
	if cause == None {
		return None, nil
	}
	return cause, toGo
}
