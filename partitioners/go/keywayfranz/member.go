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
	return broker{client}, nil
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

func (m member) CommitIdle(ctx context.Context, place keywaygate.Place, offset int64) (failure error) {
	client := m.gated.Client
	// A record has arrived since the keeper looked, and the program will commit it.
	if client.UncommittedOffsets()[place.Topic][place.Partition].Offset > offset {
		return nil
	}
	// Without the seek, franz-go's next commit would go back to the last record that it delivered.
	client.SetOffsets(oneOffset(place, offset))
	client.CommitOffsetsSync(ctx, oneOffset(place, offset),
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
