// This file follows the group's rebalances, and shuts and opens the assigned partitions.

package keywayfranz

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywaygate"
)

func (c *GatedClient) groupOptions() []kgo.Opt {
	options := []kgo.Opt{
		kgo.WithHooks(lifetime{c}),
		kgo.AdjustFetchOffsetsFn(c.admit),
		kgo.OnPartitionsRevoked(c.onRevoked),
		kgo.OnPartitionsLost(c.onLost),
	}
	// Under BlockRebalanceOnPoll, merely having this callback makes an assignment wait for the program.
	if c.settings.onAssigned != nil {
		options = append(options, kgo.OnPartitionsAssigned(c.onAssigned))
	}
	return options
}

// lifetime sets the embedded client before franz-go can call back, and stops the keeper with it.
type lifetime struct{ gated *GatedClient }

func (l lifetime) OnNewClient(client *kgo.Client) { l.gated.Client = client }
func (l lifetime) OnClientClosed(*kgo.Client)     { l.gated.keeper.Close() }

// onAssigned lifts what is left of earlier assignments, so that the gate can tell which partitions
// the program's callback pauses. They are not fetched before admit returns.
func (c *GatedClient) onAssigned(ctx context.Context, client *kgo.Client, added map[string][]int32) {
	c.mutex.Lock()
	for _, place := range keywaygate.Places(added) {
		c.lift(place)
	}
	c.mutex.Unlock()
	c.settings.onAssigned(ctx, client, added)
}

// admit runs under every rebalance protocol, after franz-go has the committed offsets of new
// partitions and before it fetches from them. Heartbeats go on while it waits.
func (c *GatedClient) admit(ctx context.Context, starts startsByTopic) (startsByTopic, error) {
	var places []keywaygate.Place
	for topic, partitions := range starts {
		for partition := range partitions {
			places = append(places, keywaygate.Place{Topic: topic, Partition: partition})
		}
	}
	assignments := c.keeper.Assign(places...)
	for _, each := range assignments {
		select {
		case <-each.Judged():
		case <-each.Revoked():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	skips := c.findSkips(ctx, starts)
	plans := make([]startPlan, len(assignments))
	for at, each := range assignments {
		plans[at] = c.planStart(each, starts[each.Topic][each.Partition], skips)
		starts[each.Topic][each.Partition] = plans[at].start
	}
	if c.settings.adjustStarts != nil {
		var err error
		if starts, err = c.settings.adjustStarts(ctx, starts); err != nil {
			return nil, err
		}
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, place := range places {
		c.lift(place)
	}
	paused, toPause := c.Client.PauseFetchPartitions(nil), map[string][]int32{}
	for at, each := range assignments {
		plan := plans[at]
		owned := &ownedPartition{Assignment: each}
		c.owned[each.Place] = owned
		if chosen := starts[each.Topic][each.Partition]; chosen != plan.start {
			owned.isPositioned, owned.given = true, chosen.EpochOffset()
		} else if !plan.isRewound {
			each.SetSkippedTo(plan.skippedTo)
		}
		if !plan.isOpen {
			c.shut[each.Place] = slices.Contains(paused[each.Topic], each.Partition)
			toPause[each.Topic] = append(toPause[each.Topic], each.Partition)
			go c.openInTime(owned, plan)
		}
	}
	c.Client.PauseFetchPartitions(toPause)
	return starts, nil
}

func (c *GatedClient) openInTime(owned *ownedPartition, plan startPlan) {
	select {
	case <-owned.Opened():
	case <-owned.Revoked():
		return
	}
	c.mutex.Lock()
	isOrdinary := !owned.Verdict().FromBeginning && !owned.isPositioned && c.owned[owned.Place] == owned
	c.mutex.Unlock()
	// The partition was rewound while the state was unreadable, but no growth added it.
	if plan.isRewound && isOrdinary && plan.skippedTo > 0 {
		c.Client.SetOffsets(oneOffset(owned.Place, plan.skippedTo))
		owned.SetSkippedTo(plan.skippedTo)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.owned[owned.Place] == owned {
		c.lift(owned.Place)
	}
}

// lift ends the gate's pause, and leaves the program's. The caller holds the mutex.
func (c *GatedClient) lift(place keywaygate.Place) {
	if isPausedByProgram, isShut := c.shut[place]; isShut && !isPausedByProgram {
		c.Client.ResumeFetchPartitions(only(place))
	}
	delete(c.shut, place)
}

func (c *GatedClient) onRevoked(ctx context.Context, client *kgo.Client, lost map[string][]int32) {
	c.keeper.Revoke(keywaygate.Places(lost)...)
	defer c.forget(lost)
	if c.settings.onRevoked != nil {
		c.settings.onRevoked(ctx, client, lost)
	} else if c.settings.commitsByItself {
		callback, _ := client.OptValue(kgo.AutoCommitCallback).(commitCallback)
		client.CommitOffsetsSync(ctx, c.processedOffsets(), callback)
	}
}

func (c *GatedClient) onLost(ctx context.Context, client *kgo.Client, lost map[string][]int32) {
	c.keeper.Revoke(keywaygate.Places(lost)...)
	defer c.forget(lost)
	if c.settings.onLost != nil {
		c.settings.onLost(ctx, client, lost)
	}
}

func (c *GatedClient) forget(lost map[string][]int32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, place := range keywaygate.Places(lost) {
		delete(c.owned, place)
	}
}

// processedOffsets returns what franz-go's default OnPartitionsRevoked would commit, which the gate's
// callback has replaced. CommitUncommittedOffsets would also commit the poll that is being processed.
func (c *GatedClient) processedOffsets() (processed offsetsByTopic) {
	if c.settings.commitsMarks {
		return c.MarkedOffsets()
	}
	polled, committed := c.UncommittedOffsets(), c.CommittedOffsets()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for place, owned := range c.owned {
		offset := owned.processed.Offset
		if committed[place.Topic][place.Partition].Offset < offset &&
			offset <= polled[place.Topic][place.Partition].Offset {
			processed.set(place, owned.processed)
		}
	}
	return processed
}
