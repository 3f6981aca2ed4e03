// This file gives the keeper the group's commits, through the consumer's own client.

package keywayfranz

import (
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"keyway.invalid/keyway/keywaygate"
)

var errIncomplete = errors.New("the broker's answer omits a partition")

type member struct{ gated *GatedClient }

func (m member) Seeds() []string      { return m.gated.settings.seeds }
func (m member) ReadsCommitted() bool { return m.gated.settings.readsCommitted }

func (m member) Broker(address string) (keywaygate.Broker, error) {
	options := append(slices.Clone(m.gated.settings.connection), kgo.SeedBrokers(address))
	client, err := kgo.NewClient(options...)
	if err != nil {
		return nil, err
	}
	return broker{client, address}, nil
}

func (m member) Commits(
	ctx context.Context, topic string, partitions []int32,
) (keywaygate.Offsets, error) {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group = m.gated.settings.group
	request.Topics = []kmsg.OffsetFetchRequestTopic{{Topic: topic, Partitions: partitions}}
	response, err := request.RequestWith(ctx, m.gated.Client)
	if err == nil {
		err = kerr.ErrorForCode(response.ErrorCode)
	}
	if err != nil {
		return nil, err
	}
	commits := keywaygate.Offsets{}
	for _, answered := range response.Topics {
		for _, each := range answered.Partitions {
			if err := kerr.ErrorForCode(each.ErrorCode); err != nil {
				return nil, err
			}
			if each.Offset >= 0 {
				commits[each.Partition] = each.Offset
			}
		}
	}
	return commits, nil
}

// position returns where the partition has been polled or sought to, or `from` if it has not moved.
func (m member) position(place keywaygate.Place, from int64) (position int64, isOwned bool) {
	uncommitted, isUncommitted := m.gated.UncommittedOffsets()[place.Topic][place.Partition]
	m.gated.mutex.Lock()
	defer m.gated.mutex.Unlock()
	switch owned := m.gated.owned[place]; {
	case owned == nil:
		return 0, false
	case isUncommitted:
		return uncommitted.Offset, true
	case owned.isPositioned:
		return owned.given.Offset, true
	}
	return from, true
}

func (m member) CommitIdle(
	ctx context.Context, place keywaygate.Place, from, to int64,
) (failure error) {
	position, isOwned := m.position(place, from)
	// A record may have arrived since the keeper looked, and then the program will commit it.
	if !isOwned || position > to {
		return nil
	}
	// Without the seek, franz-go's next commit would go back to the last record that it delivered. A
	// program that has sought back must still get its records again.
	if position >= from {
		m.gated.Client.SetOffsets(oneOffset(place, to))
	}
	m.gated.CommitOffsetsSync(ctx, oneOffset(place, to),
		func(_ *kgo.Client, _ *kmsg.OffsetCommitRequest, response *kmsg.OffsetCommitResponse, err error) {
			if failure = err; err != nil {
				return
			}
			for _, topic := range response.Topics {
				for _, each := range topic.Partitions {
					failure = errors.Join(failure, kerr.ErrorForCode(each.ErrorCode))
				}
			}
		})
	return failure
}
