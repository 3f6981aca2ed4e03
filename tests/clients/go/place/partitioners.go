package main

import (
	"hash/fnv"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
)

type partitioner func(key []byte, count int) int

var partitioners = map[string]partitioner{
	"sarama.default":           fromSarama(sarama.NewConfig().Producer.Partitioner),
	"sarama.ReferenceHash":     fromSarama(sarama.NewReferenceHashPartitioner),
	"sarama.ConsistentCRCHash": fromSarama(sarama.NewConsistentCRCHashPartitioner),
	"sarama.Murmur2":           fromSarama(sarama.NewMurmur2Partitioner),
	"franz-go.default":         fromFranz(franzDefault()),
	"franz-go.SaramaHasher":    fromFranz(kgo.StickyKeyPartitioner(kgo.SaramaHasher(fnv1a))),
	"franz-go.SaramaCompat":    fromFranz(kgo.StickyKeyPartitioner(kgo.SaramaCompatHasher(fnv1a))),
	"kafka-go.Hash":            fromKafkaGo(&kafkago.Hash{}),
	"kafka-go.ReferenceHash":   fromKafkaGo(&kafkago.ReferenceHash{}),
	"kafka-go.CRC32Balancer":   fromKafkaGo(kafkago.CRC32Balancer{}),
	"kafka-go.Murmur2Balancer": fromKafkaGo(kafkago.Murmur2Balancer{}),
}

func fnv1a(key []byte) uint32 {
	hash := fnv.New32a()
	hash.Write(key)
	return hash.Sum32()
}

func fromSarama(create sarama.PartitionerConstructor) partitioner {
	theirs := create("topic")
	return func(key []byte, count int) int {
		var record sarama.ProducerMessage
		if key != nil { // ByteEncoder(nil) would be an empty key.
			record.Key = sarama.ByteEncoder(key)
		}
		return int(must(theirs.Partition(&record, int32(count))))
	}
}

// A client with nothing to do opens no connection.
func franzDefault() kgo.Partitioner {
	client := must(kgo.NewClient())
	defer client.Close()
	return client.OptValue(kgo.RecordPartitioner).(kgo.Partitioner)
}

// noBacklog lists partitions that have nothing buffered.
type noBacklog struct{ left int }

func (b *noBacklog) Next() (int, int64) { b.left--; return b.left, 0 }
func (b *noBacklog) Rem() int           { return b.left }

// Each record opens a batch, so that a choice which sticks to a batch shows as one that changes.
func fromFranz(create kgo.Partitioner) partitioner {
	theirs := create.ForTopic("topic")
	record := kgo.Record{Value: make([]byte, 100)}
	return func(key []byte, count int) int {
		record.Key = key
		if batched, ok := theirs.(kgo.TopicPartitionerOnNewBatch); ok {
			batched.OnNewBatch()
		}
		if weighted, ok := theirs.(kgo.TopicBackupPartitioner); ok {
			return weighted.PartitionByBackup(&record, count, &noBacklog{count})
		}
		return theirs.Partition(&record, count)
	}
}

func fromKafkaGo(theirs kafkago.Balancer) partitioner {
	var ids []int
	return func(key []byte, count int) int {
		for len(ids) < count {
			ids = append(ids, len(ids))
		}
		return theirs.Balance(kafkago.Message{Key: key}, ids[:count]...)
	}
}
