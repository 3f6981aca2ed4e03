// Package keywaykafkago places the messages of a segmentio/kafka-go writer with keyway.
package keywaykafkago

import (
	"github.com/segmentio/kafka-go"

	"keyway.invalid/keyway"
)

// Install replaces the writer's Balancer. Call it before the first write. It takes the writer
// because kafka-go does not tell a balancer the writer's topic, so do not share the new Balancer
// with another writer.
//
// The Balancer that the writer had, or else kafka-go's round robin, still places keyless messages,
// and all messages of the topics that are not selected.
func Install(placement *keyway.Placement, writer *kafka.Writer) {
	fallback := writer.Balancer
	if fallback == nil {
		fallback = &kafka.RoundRobin{}
	}
	writer.Balancer = &balancer{placement: placement, writer: writer, fallback: fallback}
}

type balancer struct {
	placement *keyway.Placement
	writer    *kafka.Writer
	fallback  kafka.Balancer
}

// Balance relies on the writer, which lists every partition in order, with or without a leader.
func (b *balancer) Balance(message kafka.Message, partitions ...int) int {
	name := message.Topic
	if name == "" {
		name = b.writer.Topic
	}
	topic := b.placement.Topic(name)
	if topic == nil {
		return b.fallback.Balance(message, partitions...)
	}
	if partition, isKeyed := topic.Partition(message.Key, len(partitions)); isKeyed {
		return partition
	}
	message.Key = nil
	return b.fallback.Balance(message, partitions[:topic.UsableCount(len(partitions))]...)
}
