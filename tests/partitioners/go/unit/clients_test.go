// This file calls each adapter as its client does, so that one test can run on all of them.

package unit

import (
	"testing"
	"time"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway"
	"keyway.invalid/keyway/keywayconfluent"
	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaykafkago"
	"keyway.invalid/keyway/keywaysarama"
)

const orders = "orders"

type properties = map[string]string

// A producer places keys on the topic orders.
type producer func(key []byte) int

type client func(t *testing.T, placement *keyway.Placement, count int) producer

var clients = map[string]client{
	"franz-go": func(_ *testing.T, placement *keyway.Placement, count int) producer {
		return franzProducer(keywayfranz.Partitioner(placement, nil), count)
	},
	"sarama": func(_ *testing.T, placement *keyway.Placement, count int) producer {
		return saramaProducer(keywaysarama.Partitioner(placement, nil), count)
	},
	"kafka-go": func(_ *testing.T, placement *keyway.Placement, count int) producer {
		writer := &kafkago.Writer{Topic: orders}
		keywaykafkago.Install(placement, writer)
		partitions := firstPartitions(count)
		return func(key []byte) int {
			return writer.Balancer.Balance(kafkago.Message{Key: key}, partitions...)
		}
	},
	"confluent-kafka-go": func(t *testing.T, placement *keyway.Placement, count int) producer {
		askCount := func(string) (int, error) { return count, nil }
		placer := must(keywayconfluent.NewPlacer(placement, time.Hour, askCount))
		t.Cleanup(placer.Close)
		return func(key []byte) int { return int(must(placer.Partition(orders, key))) }
	},
}

func forEachClient(t *testing.T, test func(*testing.T, client)) {
	for name, each := range clients {
		t.Run(name, func(t *testing.T) { test(t, each) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T comparable](t *testing.T, what string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s is %v, not %v", what, actual, expected)
	}
}

// forOrders selects the topic orders, and gives it the options.
func forOrders(options properties) *keyway.Placement {
	all := properties{"keyway.topics": orders}
	for name, value := range options {
		all["keyway.topic.orders."+name] = value
	}
	return must(keyway.New(all))
}

var partitionNumbers []int

func firstPartitions(count int) []int {
	for len(partitionNumbers) < count {
		partitionNumbers = append(partitionNumbers, len(partitionNumbers))
	}
	return partitionNumbers[:count]
}

// emptyBacklogs lists partitions from the last to the first, as franz-go does.
type emptyBacklogs struct{ remaining int }

func (b *emptyBacklogs) Next() (int, int64) { b.remaining--; return b.remaining, 0 }
func (b *emptyBacklogs) Rem() int           { return b.remaining }

// Each record fills a batch, so that a partitioner that sticks to a batch moves on.
func franzProducer(partitioner kgo.Partitioner, count int) producer {
	own, backlogs := partitioner.ForTopic(orders), &emptyBacklogs{}
	record := &kgo.Record{Topic: orders, Value: make([]byte, 64<<10)}
	return func(key []byte) int {
		record.Key, backlogs.remaining = key, count
		own.RequiresConsistency(record)
		if listener, listens := own.(kgo.TopicPartitionerOnNewBatch); listens {
			listener.OnNewBatch()
		}
		if weighing, weighs := own.(kgo.TopicBackupPartitioner); weighs {
			return weighing.PartitionByBackup(record, count, backlogs)
		}
		return own.Partition(record, count)
	}
}

func saramaProducer(create sarama.PartitionerConstructor, count int) producer {
	own, message := create(orders), &sarama.ProducerMessage{Topic: orders}
	var encoder sarama.ByteEncoder
	return func(key []byte) int {
		if encoder, message.Key = key, nil; key != nil {
			message.Key = &encoder
		}
		if dynamic, isDynamic := own.(sarama.DynamicConsistencyPartitioner); isDynamic {
			dynamic.MessageRequiresConsistency(message)
		}
		return int(must(own.Partition(message, int32(count))))
	}
}
