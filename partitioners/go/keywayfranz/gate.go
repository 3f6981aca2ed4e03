// This file has the gated client: what a program calls, and what it overrides in franz-go.

package keywayfranz

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywaygate"
)

// GatedClient is a franz-go client that keeps the partitions of a growth paused until its group has
// committed up to the barrier. Poll, pause, resume and seek on it, and not on the embedded client.
type GatedClient struct {
	*kgo.Client

	settings settings
	keeper   *keywaygate.Keeper

	// mutex is never held while calling a method of franz-go that waits for a poll or a rebalance.
	mutex sync.Mutex
	owned map[keywaygate.Place]*ownedPartition
	// shut has the partitions that the gate has paused, and whether the program has paused each too.
	// A revoked partition stays here until it is assigned again, since franz-go may still fetch it.
	shut map[keywaygate.Place]bool
	// lastPolled has the partitions whose records the program may still be processing.
	lastPolled []*ownedPartition
}

type ownedPartition struct {
	*keywaygate.Assignment
	// given is the offset after the last record polled, or the offset that the program chose.
	// processed is what it was when the latest poll began.
	given, processed kgo.EpochOffset
	// isPositioned means that the program has chosen the partition's position.
	isPositioned bool
}

// NewGatedClient is [kgo.NewClient] with a gate. The options must name a consumer group.
func NewGatedClient(gate keywaygate.Options, options ...kgo.Opt) (*GatedClient, error) {
	given, err := settingsOf(options)
	switch {
	case err != nil:
		return nil, err
	case given.group == "":
		return nil, errors.New("keyway: a gate waits for a consumer group's commits, " +
			"but this client has no group: add kgo.ConsumerGroup")
	case given.commitsGreedily:
		return nil, errors.New("keyway: kgo.GreedyAutoCommit commits records before they are " +
			"processed, which would open a gate too early: remove it, or use kgo.AutoCommitMarks")
	}
	c := &GatedClient{
		settings: given,
		owned:    map[keywaygate.Place]*ownedPartition{},
		shut:     map[keywaygate.Place]bool{},
	}
	c.keeper = keywaygate.NewKeeper(member{c}, gate)
	if _, err := kgo.NewClient(append(slices.Clone(options), c.groupOptions()...)...); err != nil {
		c.keeper.Close()
		return nil, err
	}
	return c, nil
}

// PollFetches is [kgo.Client.PollFetches].
func (c *GatedClient) PollFetches(ctx context.Context) kgo.Fetches { return c.PollRecords(ctx, 0) }

// PollRecords is [kgo.Client.PollRecords].
func (c *GatedClient) PollRecords(ctx context.Context, maxPollRecords int) kgo.Fetches {
	c.mutex.Lock()
	for _, each := range c.lastPolled {
		each.processed = each.given
	}
	c.lastPolled = c.lastPolled[:0]
	c.mutex.Unlock()

	fetches := c.Client.PollRecords(ctx, maxPollRecords)
	c.Client.SetOffsets(c.screen(fetches))
	return fetches
}

// screen notes how far each partition was polled. It also takes back the records of a shut partition
// that was resumed on the embedded client, and returns the offsets to fetch them from again.
func (c *GatedClient) screen(fetches kgo.Fetches) (takenBack offsetsByTopic) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, fetch := range fetches {
		for _, topic := range fetch.Topics {
			for at := range topic.Partitions {
				polled := &topic.Partitions[at]
				if len(polled.Records) == 0 {
					continue
				}
				place := keywaygate.Place{Topic: topic.Topic, Partition: polled.Partition}
				if _, isShut := c.shut[place]; isShut {
					c.shut[place] = false
					c.Client.PauseFetchPartitions(only(place))
					if _, isRepeated := takenBack[place.Topic][place.Partition]; !isRepeated {
						takenBack.set(place, withoutEpoch(polled.Records[0].Offset))
					}
					polled.Records = nil
				} else if owned := c.owned[place]; owned != nil {
					owned.note(polled.Records)
					c.lastPolled = append(c.lastPolled, owned)
				}
			}
		}
	}
	return takenBack
}

func (p *ownedPartition) note(records []*kgo.Record) {
	first, last := records[0], records[len(records)-1]
	if first.Offset < p.processed.Offset {
		p.processed = withoutEpoch(first.Offset)
	}
	p.given = kgo.EpochOffset{Epoch: last.LeaderEpoch, Offset: last.Offset + 1}
	p.SetSkippedTo(0)
}

// PauseFetchPartitions is [kgo.Client.PauseFetchPartitions]. The pause outlasts the gate's own, and
// the result has only the partitions that the program has paused.
func (c *GatedClient) PauseFetchPartitions(partitions map[string][]int32) map[string][]int32 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, place := range keywaygate.Places(partitions) {
		if _, isShut := c.shut[place]; isShut {
			c.shut[place] = true
		}
	}
	paused := map[string][]int32{}
	for _, place := range keywaygate.Places(c.Client.PauseFetchPartitions(partitions)) {
		if isPausedByProgram, isShut := c.shut[place]; !isShut || isPausedByProgram {
			paused[place.Topic] = append(paused[place.Topic], place.Partition)
		}
	}
	return paused
}

// ResumeFetchPartitions is [kgo.Client.ResumeFetchPartitions]. A shut partition resumes when it opens.
func (c *GatedClient) ResumeFetchPartitions(partitions map[string][]int32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	open := map[string][]int32{}
	for _, place := range keywaygate.Places(partitions) {
		if _, isShut := c.shut[place]; isShut {
			c.shut[place] = false
		} else {
			open[place.Topic] = append(open[place.Topic], place.Partition)
		}
	}
	c.Client.ResumeFetchPartitions(open)
}

// SetOffsets is [kgo.Client.SetOffsets]. A shut partition starts at the given offset when it opens.
func (c *GatedClient) SetOffsets(offsets map[string]map[int32]kgo.EpochOffset) {
	c.mutex.Lock()
	for topic, partitions := range offsets {
		for partition, offset := range partitions {
			if owned := c.owned[keywaygate.Place{Topic: topic, Partition: partition}]; owned != nil {
				owned.given, owned.processed, owned.isPositioned = offset, offset, true
				owned.SetSkippedTo(0)
			}
		}
	}
	c.mutex.Unlock()
	c.Client.SetOffsets(offsets)
}

type offsetsByTopic map[string]map[int32]kgo.EpochOffset

func (o *offsetsByTopic) set(place keywaygate.Place, offset kgo.EpochOffset) {
	if *o == nil {
		*o = offsetsByTopic{}
	}
	if (*o)[place.Topic] == nil {
		(*o)[place.Topic] = map[int32]kgo.EpochOffset{}
	}
	(*o)[place.Topic][place.Partition] = offset
}

func withoutEpoch(offset int64) kgo.EpochOffset { return kgo.EpochOffset{Epoch: -1, Offset: offset} }

func oneOffset(place keywaygate.Place, offset int64) offsetsByTopic {
	return offsetsByTopic{place.Topic: {place.Partition: withoutEpoch(offset)}}
}

func only(place keywaygate.Place) map[string][]int32 {
	return map[string][]int32{place.Topic: {place.Partition}}
}
