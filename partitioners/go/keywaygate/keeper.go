// This file runs a gate: it looks at the state and the commits, and opens the assigned partitions.

package keywaygate

import (
	"context"
	"encoding/base64"
	"maps"
	"sync"
	"time"
)

// pace is how often a keeper looks, and how long it trusts one broker to tell it of a change.
type pace struct{ interval, sourceAge time.Duration }

var (
	inGrowth = pace{500 * time.Millisecond, 20 * time.Second}
	atRest   = pace{10 * time.Second, 5 * time.Minute}
)

const shortestRetry, longestRetry = 250 * time.Millisecond, 5 * time.Second

// Keeper decides when a member's partitions open. It sends its requests from its own goroutine, and
// its methods are safe for concurrent use.
type Keeper struct {
	member  Member
	cluster *cluster

	ctx         context.Context
	cancel      context.CancelFunc
	wake, ended chan struct{}

	mutex    sync.Mutex
	assigned map[Place]*Assignment

	// The rest belongs to the goroutine.
	state    stateTopic
	memories map[string]*memory
	reporter reporter
}

// memory is what the keeper knows about a topic. It outlives rebalances.
type memory struct {
	wasOpen int32
	passed  int64
	// firstEnds are the end offsets first seen on a recreated topic. They lower a barrier, so they
	// are never refreshed, or the group might never catch up.
	firstEnds   Offsets
	firstEndsOf recreation
}

type recreation struct {
	sealOffset int64
	topicID    string
}

// NewKeeper starts a keeper, which sends nothing until a partition is assigned.
func NewKeeper(member Member, options Options) *Keeper {
	if options.StateTopic == "" {
		options.StateTopic = DefaultStateTopic
	}
	brokers := &cluster{member: member, connections: map[string]*connection{}}
	k := &Keeper{
		member:   member,
		cluster:  brokers,
		wake:     make(chan struct{}, 1),
		ended:    make(chan struct{}),
		assigned: map[Place]*Assignment{},
		state:    stateTopic{name: options.StateTopic, cluster: brokers},
		memories: map[string]*memory{},
		reporter: reporter{options: options, topics: map[string]*reported{}},
	}
	k.ctx, k.cancel = context.WithCancel(context.Background())
	go k.run()
	return k
}

// Assign adds partitions, which are shut until the keeper opens them.
func (k *Keeper) Assign(places ...Place) []*Assignment {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.revoke(places)
	assignments := make([]*Assignment, len(places))
	for at, place := range places {
		each := &Assignment{Place: place, judged: make(chan struct{}), opened: make(chan struct{})}
		each.ctx, each.revoke = context.WithCancel(k.ctx)
		assignments[at], k.assigned[place] = each, each
	}
	return assignments
}

// Revoke removes partitions. It ignores those that are not assigned.
func (k *Keeper) Revoke(places ...Place) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.revoke(places)
}

func (k *Keeper) revoke(places []Place) {
	for _, place := range places {
		if assignment := k.assigned[place]; assignment != nil {
			assignment.revoke()
			delete(k.assigned, place)
		}
	}
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// OffsetsAt returns the offsets that the consumer would get for a timestamp, [LogStart] or [LogEnd],
// on partitions that have been judged. It omits the partitions that do not answer.
func (k *Keeper) OffsetsAt(
	ctx context.Context, topic string, partitions []int32, timestamp int64,
) Offsets {
	return k.cluster.knownOffsets(ctx, topic, partitions, timestamp, k.member.ReadsCommitted())
}

// Close stops the keeper and closes its connections. It may be called more than once.
func (k *Keeper) Close() {
	k.cancel()
	<-k.ended
}

func (k *Keeper) run() {
	defer close(k.ended)
	defer k.reporter.keepOnly(nil)
	defer k.cluster.close()
	current, retry := atRest, time.Duration(0)
	for delay := current.interval; k.sleep(delay); {
		isWaiting := k.look(current.sourceAge)
		k.cluster.closeIdleConnections()
		if current = atRest; isWaiting {
			current = inGrowth
		}
		if isWaiting && k.state.failure != nil {
			retry = min(max(2*retry, shortestRetry), longestRetry)
			delay = retry
		} else {
			delay, retry = current.interval, 0
		}
	}
}

// sleep ends early if the assignment changes. It returns false once the keeper is closed.
func (k *Keeper) sleep(delay time.Duration) bool {
	timer := time.NewTimer(delay)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-k.wake:
	case <-k.ctx.Done():
	}
	return k.ctx.Err() == nil
}

func (k *Keeper) look(sourceAge time.Duration) (isWaiting bool) {
	byTopic, needed := map[string][]*Assignment{}, map[string]int32{}
	k.mutex.Lock()
	for place, assignment := range k.assigned {
		byTopic[place.Topic] = append(byTopic[place.Topic], assignment)
		needed[place.Topic] = max(needed[place.Topic], place.Partition+1)
	}
	k.mutex.Unlock()
	k.reporter.keepOnly(needed)
	if len(needed) > 0 {
		k.state.read(k.ctx, needed, sourceAge)
	}
	for topic, assignments := range byTopic {
		isWaiting = k.lookAt(topic, assignments, needed[topic]) || isWaiting
	}
	return isWaiting
}

func (k *Keeper) lookAt(topic string, assignments []*Assignment, needed int32) (isWaiting bool) {
	facts, decision, err := k.judge(topic, needed)
	if k.ctx.Err() != nil {
		return false
	}
	found := finding{topic: topic, cause: decision.Cause, lowestShut: NoPartition, failure: err}
	for _, each := range assignments {
		if each.apply(decision); !each.Verdict().IsOpen {
			found.shut, found.lowestShut = found.shut+1, min(found.lowestShut, each.Partition)
		}
	}
	found.reason = k.reasonFor(topic, decision)
	if err == nil {
		found.failure = k.commitIdlePartitions(assignments, decision.ToGo, facts)
	}
	if k.ctx.Err() == nil {
		k.reporter.report(found)
	}
	count := k.cluster.currentView().countOf(topic)
	return found.shut > 0 || decision.awaited != nil && decision.awaited.from <= count
}

// judge always returns a safe decision. The error is why it could not get the group's commits.
func (k *Keeper) judge(topic string, needed int32) (facts Facts, decision Decision, err error) {
	if k.memories[topic] == nil {
		k.memories[topic] = &memory{passed: -1}
	}
	remembered, history := k.memories[topic], k.state.histories[topic]
	facts = Facts{WasOpen: remembered.wasOpen, Passed: remembered.passed}
	if count := k.state.witness.countOf(topic); count >= needed {
		id := k.state.witness.Topics[topic].ID
		facts.Count, facts.TopicID = count, base64.RawURLEncoding.EncodeToString(id[:])
	}
	// Most decisions need no offsets. Fetching them can only open more partitions.
	decision = Decide(history, facts)
	var countToAsk int32
	if decision.ToGo != nil {
		countToAsk = history.growths[len(history.growths)-1].from
	}
	if decision.Cause == Unreadable && decision.OpenBelow < needed {
		// A commit on another member's partition can open this member's partitions.
		countToAsk = max(countToAsk, needed, k.cluster.currentView().countOf(topic))
	}
	if countToAsk > 0 {
		partitions := firstPartitions(countToAsk)
		ctx, cancel := context.WithTimeout(k.ctx, Patience)
		facts.Commits, err = k.member.Commits(ctx, topic, partitions)
		cancel()
		facts.Starts = k.cluster.knownOffsets(k.ctx, topic, partitions, LogStart, false)
		if decision = Decide(history, facts); decision.Cause == Behind {
			facts.Ends = k.endsFor(topic, *decision.awaited, facts.TopicID)
			decision = Decide(history, facts)
		}
	}
	remembered.passed = decision.Passed
	if decision.Cause != Unreadable {
		remembered.wasOpen = decision.OpenBelow
	}
	return facts, decision, err
}

func (k *Keeper) endsFor(topic string, sealed growth, topicID string) Offsets {
	ends := k.cluster.knownOffsets(k.ctx, topic, firstPartitions(sealed.from), LogEnd, false)
	if sealed.isOfAnother(topicID) {
		remembered, current := k.memories[topic], recreation{sealed.offset, topicID}
		if remembered.firstEndsOf == current {
			maps.Copy(ends, remembered.firstEnds)
		}
		remembered.firstEnds, remembered.firstEndsOf = ends, current
	}
	return ends
}

func firstPartitions(count int32) []int32 {
	partitions := make([]int32, count)
	for at := range partitions {
		partitions[at] = int32(at)
	}
	return partitions
}
