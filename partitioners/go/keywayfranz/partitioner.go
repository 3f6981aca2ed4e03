// Package keywayfranz places the records of a franz-go client with keyway, and gates its consumer.
package keywayfranz

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway"
)

// Partitioner returns a partitioner to pass to [kgo.RecordPartitioner].
//
// The fallback places keyless records, and all records of the topics that are not selected. Give
// the partitioner that the client had before, or nil for franz-go's default.
func Partitioner(placement *keyway.Placement, fallback kgo.Partitioner) kgo.Partitioner {
	if fallback == nil {
		fallback = kgo.UniformBytesPartitioner(64<<10, true, true, nil)
	}
	return partitioner{placement, fallback}
}

type partitioner struct {
	placement *keyway.Placement
	fallback  kgo.Partitioner
}

func (p partitioner) ForTopic(name string) kgo.TopicPartitioner {
	topic, fallback := p.placement.Topic(name), p.fallback.ForTopic(name)
	if topic == nil {
		return fallback
	}
	selected := &topicPartitioner{topic: topic, fallback: fallback}
	// franz-go holds a lock for longer if a partitioner has OnNewBatch, so it is there only if needed.
	if listener, listens := fallback.(kgo.TopicPartitionerOnNewBatch); listens {
		return struct {
			*topicPartitioner
			kgo.TopicPartitionerOnNewBatch
		}{selected, listener}
	}
	return selected
}

// franz-go calls a topicPartitioner for one record at a time, so its buffers need no lock.
type topicPartitioner struct {
	topic    *keyway.Topic
	fallback kgo.TopicPartitioner
	keyless  kgo.Record
	backlogs usableBacklogs
}

// RequiresConsistency makes franz-go count the partitions that have no leader. A hold needs that
// for keyless records too, since an index among the others could stand for a new partition.
func (p *topicPartitioner) RequiresConsistency(record *kgo.Record) bool {
	return p.topic.IsKeyed(record.Key) || p.topic.IsHeld() ||
		p.fallback.RequiresConsistency(p.withoutKey(record))
}

func (p *topicPartitioner) Partition(record *kgo.Record, count int) int {
	if partition, isKeyed := p.topic.Partition(record.Key, count); isKeyed {
		return partition
	}
	return p.fallback.Partition(p.withoutKey(record), p.topic.UsableCount(count))
}

func (p *topicPartitioner) PartitionByBackup(
	record *kgo.Record, count int, backlogs kgo.TopicBackupIter,
) int {
	if partition, isKeyed := p.topic.Partition(record.Key, count); isKeyed {
		return partition
	}
	weighing, weighs := p.fallback.(kgo.TopicBackupPartitioner)
	if !weighs {
		return p.Partition(record, count)
	}
	usable := p.topic.UsableCount(count)
	p.backlogs = usableBacklogs{all: backlogs, count: usable, remaining: usable}
	return weighing.PartitionByBackup(p.withoutKey(record), usable, &p.backlogs)
}

// withoutKey hides an empty key that counts as null, which the fallback would hash.
func (p *topicPartitioner) withoutKey(record *kgo.Record) *kgo.Record {
	if record.Key == nil {
		return record
	}
	p.keyless = *record
	p.keyless.Key = nil
	return &p.keyless
}

// usableBacklogs lists the backlogs of the first count partitions only.
type usableBacklogs struct {
	all              kgo.TopicBackupIter
	count, remaining int
}

func (b *usableBacklogs) Next() (int, int64) {
	b.remaining--
	for {
		if partition, backlog := b.all.Next(); partition < b.count {
			return partition, backlog
		}
	}
}

func (b *usableBacklogs) Rem() int { return b.remaining }
