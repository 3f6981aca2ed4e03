// This file gives the keeper the group's commits.

package keywaysarama

import (
	"context"
	"slices"
	"sync"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

type member struct {
	group *gatedGroup

	mutex sync.Mutex
	// coordinator is a second connection, because the consumer's own may be busy with a fetch.
	coordinator *broker
}

func (m *member) Seeds() []string {
	addresses := slices.Clone(m.group.seeds)
	for _, each := range m.group.client.Brokers() {
		addresses = append(addresses, each.Addr())
	}
	return addresses
}

func (m *member) Broker(address string) (keywaygate.Broker, error) {
	return newBroker(address, m.group.client.Config()), nil
}

func (m *member) ReadsCommitted() bool {
	return m.group.client.Config().Consumer.IsolationLevel == sarama.ReadCommitted
}

// askCoordinator relies on the consumer's heartbeats to notice that the coordinator has moved.
func askCoordinator[Response any](
	ctx context.Context, m *member, request func(*sarama.Broker) (Response, error),
) (response Response, err error) {
	known, err := await(ctx, func() (*sarama.Broker, error) {
		return m.group.client.Coordinator(m.group.id)
	})
	if err != nil {
		return response, err
	}
	m.mutex.Lock()
	if m.coordinator != nil && m.coordinator.connection.Addr() != known.Addr() {
		m.coordinator.Close()
		m.coordinator = nil
	}
	if m.coordinator == nil {
		m.coordinator = newBroker(known.Addr(), m.group.client.Config())
	}
	coordinator := m.coordinator
	m.mutex.Unlock()
	return send(ctx, coordinator, request)
}

func (m *member) close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.coordinator != nil {
		m.coordinator.Close()
	}
}

func (m *member) Commits(
	ctx context.Context, topic string, partitions []int32,
) (keywaygate.Offsets, error) {
	request := &sarama.OffsetFetchRequest{Version: 5, ConsumerGroup: m.group.id}
	for _, partition := range partitions {
		request.AddPartition(topic, partition)
	}
	response, err := askCoordinator(ctx, m, func(b *sarama.Broker) (*sarama.OffsetFetchResponse, error) {
		return b.FetchOffset(request)
	})
	if err == nil {
		err = errorOf(response.Err)
	}
	if err != nil {
		return nil, err
	}
	commits := keywaygate.Offsets{}
	for _, partition := range partitions {
		switch block := response.GetBlock(topic, partition); {
		case block == nil:
			return nil, sarama.ErrIncompleteResponse
		case block.Err != sarama.ErrNoError:
			return nil, block.Err
		case block.Offset >= 0:
			commits[partition] = block.Offset
		}
	}
	return commits, nil
}

func (m *member) CommitIdle(ctx context.Context, place keywaygate.Place, _, to int64) error {
	session, config := m.group.currentSession(), m.group.client.Config()
	if session == nil || !slices.Contains(session.Claims()[place.Topic], place.Partition) {
		return nil
	}
	if config.Consumer.Offsets.AutoCommit.Enable {
		session.MarkOffset(place.Topic, place.Partition, to, "")
		return nil
	}
	// The session's Commit would also commit what the program has marked but is not ready to commit.
	request := &sarama.OffsetCommitRequest{
		Version:                 6,
		ConsumerGroup:           m.group.id,
		ConsumerID:              session.MemberID(),
		ConsumerGroupGeneration: session.GenerationID(),
	}
	request.AddBlockWithLeaderEpoch(place.Topic, place.Partition, to, -1, 0, "")
	response, err := askCoordinator(ctx, m, func(b *sarama.Broker) (*sarama.OffsetCommitResponse, error) {
		return b.CommitOffset(request)
	})
	if err != nil {
		return err
	}
	return errorOf(response.Errors[place.Topic][place.Partition])
}
