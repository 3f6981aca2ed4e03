// This file chooses where each newly assigned partition starts.

package keywayfranz

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywaygate"
)

type startPlan struct {
	start  kgo.Offset
	isOpen bool
	// isRewound means that the partition starts at its beginning, whatever the program's policy is.
	isRewound bool
	// skippedTo is where the program's policy starts the partition, or 0 if it skips nothing.
	skippedTo int64
}

// planStart takes franz-go's choice, which is the program's policy if nothing is committed.
func (c *GatedClient) planStart(
	assignment *keywaygate.Assignment, start kgo.Offset, skips map[keywaygate.Place]int64,
) startPlan {
	verdict := assignment.Verdict()
	skippedTo, isResolved := skips[assignment.Place]
	plan := startPlan{start: start, isOpen: verdict.IsOpen, skippedTo: skippedTo}
	if start == c.settings.start && verdict.FromBeginning {
		plan.start, plan.isRewound = kgo.NewOffset().AtStart(), true
	} else if isResolved {
		plan.start = start.At(skippedTo).WithEpoch(-1)
	}
	return plan
}

// findSkips looks up the offsets that the program's policy stands for. franz-go would do the same but
// not tell the result, and the gate could then never commit past the records that were skipped.
func (c *GatedClient) findSkips(ctx context.Context, starts startsByTopic) map[keywaygate.Place]int64 {
	skips := map[keywaygate.Place]int64{}
	for topic, partitions := range starts {
		var uncommitted, committed, expired []int32
		for partition, start := range partitions {
			if start == c.settings.start {
				uncommitted = append(uncommitted, partition)
			} else {
				committed = append(committed, partition)
			}
		}
		if isAtEnd(c.settings.reset) {
			for partition, first := range c.keeper.OffsetsAt(ctx, topic, committed, keywaygate.LogStart) {
				if partitions[partition].EpochOffset().Offset < first {
					expired = append(expired, partition)
				}
			}
		}
		for _, offsets := range []keywaygate.Offsets{
			c.resolve(ctx, topic, uncommitted, c.settings.start),
			c.resolve(ctx, topic, expired, c.settings.reset),
		} {
			for partition, offset := range offsets {
				skips[keywaygate.Place{Topic: topic, Partition: partition}] = offset
			}
		}
	}
	return skips
}

// resolve knows the two policies that can skip every record: the end, and a time.
func (c *GatedClient) resolve(
	ctx context.Context, topic string, partitions []int32, policy kgo.Offset,
) keywaygate.Offsets {
	timestamp := policy.EpochOffset().Offset
	isByTime := timestamp > 0 && policy == policy.AfterMilli(timestamp)
	if !isByTime && !isAtEnd(policy) && policy != kgo.NoResetOffset() {
		return nil
	}
	ends := c.keeper.OffsetsAt(ctx, topic, partitions, keywaygate.LogEnd)
	if !isByTime {
		return ends
	}
	offsets := c.keeper.OffsetsAt(ctx, topic, partitions, timestamp)
	for partition, offset := range offsets {
		// No record is as late as that time.
		if end, isKnown := ends[partition]; offset < 0 && isKnown {
			offsets[partition] = end
		} else if offset < 0 {
			delete(offsets, partition)
		}
	}
	return offsets
}

func isAtEnd(policy kgo.Offset) bool { return policy == kgo.NewOffset().AtEnd() }
