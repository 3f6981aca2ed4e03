// This file tests what the adapters leave to their clients' own partitioners.

package unit

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway"
	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaykafkago"
	"keyway.invalid/keyway/keywaysarama"
)

var (
	held         = properties{"hold": "3@2200-01-01T00:00Z"}
	released     = properties{"hold": "3@2020-01-01T00:00Z"}
	emptyAsNull  = properties{"empty-keys": "as-null"}
	anotherTopic = must(keyway.New(properties{"keyway.topics": "other", "keyway.function": "crc32"}))
)

// Of 1,000 uniform draws from 8 partitions, all miss a given one less than once in 10⁵⁷ runs.
func expectToUseJust(t *testing.T, count int, place producer, key []byte) {
	t.Helper()
	used := map[int]bool{}
	for range 1000 {
		used[place(key)] = true
	}
	if actual := slices.Sorted(maps.Keys(used)); !slices.Equal(actual, firstPartitions(count)) {
		t.Errorf("the records went to %v, not to the first %d partitions", actual, count)
	}
}

func expectSamePlacement(t *testing.T, actual, expected producer) {
	t.Helper()
	for number := range 100 {
		key := []byte(strconv.Itoa(number))
		expect(t, "the partition of "+string(key), actual(key), expected(key))
	}
}

func TestKeylessRecordsSpreadOverTheUsablePartitions(t *testing.T) {
	for _, name := range []string{"franz-go", "sarama", "kafka-go"} {
		t.Run(name, func(t *testing.T) {
			expectToUseJust(t, 8, clients[name](t, forOrders(nil), 8), nil)
			expectToUseJust(t, 3, clients[name](t, forOrders(held), 8), nil)
			expectToUseJust(t, 8, clients[name](t, forOrders(released), 8), nil)
			expectToUseJust(t, 8, clients[name](t, forOrders(emptyAsNull), 8), []byte{})
		})
	}
}

func TestFranzKeepsAnyOfItsPartitionersWithinTheHold(t *testing.T) {
	for _, fallback := range []kgo.Partitioner{
		kgo.StickyKeyPartitioner(nil), kgo.LeastBackupPartitioner(), kgo.RoundRobinPartitioner(),
	} {
		expectToUseJust(t, 3, franzProducer(keywayfranz.Partitioner(forOrders(held), fallback), 8), nil)
	}
}

func TestFranzLeavesOtherTopicsToItsDefault(t *testing.T) {
	// A client with nothing to do opens no connection.
	idle := must(kgo.NewClient())
	defer idle.Close()
	own := franzProducer(idle.OptValue(kgo.RecordPartitioner).(kgo.Partitioner), 8)
	expectSamePlacement(t, clients["franz-go"](t, anotherTopic, 8), own)
}

func TestFranzCountsLeaderlessPartitionsForKeysAndHolds(t *testing.T) {
	counts := func(options properties, key []byte) bool {
		own := keywayfranz.Partitioner(forOrders(options), nil).ForTopic(orders)
		return own.RequiresConsistency(&kgo.Record{Key: key})
	}
	expectToCountLeaderlessForKeysAndHolds(t, counts)
}

func TestSaramaCountsLeaderlessPartitionsForKeysAndHolds(t *testing.T) {
	counts := func(options properties, key []byte) bool {
		own := keywaysarama.Partitioner(forOrders(options), nil)(orders)
		message := &sarama.ProducerMessage{Key: sarama.ByteEncoder(key)}
		return own.(sarama.DynamicConsistencyPartitioner).MessageRequiresConsistency(message)
	}
	expectToCountLeaderlessForKeysAndHolds(t, counts)
}

func expectToCountLeaderlessForKeysAndHolds(t *testing.T, counts func(properties, []byte) bool) {
	expect(t, "the answer for a key", counts(nil, []byte("key")), true)
	expect(t, "the answer for an empty key", counts(nil, []byte{}), true)
	expect(t, "the answer for an empty key as null", counts(emptyAsNull, []byte{}), false)
	expect(t, "the answer for no key", counts(nil, nil), false)
	expect(t, "the answer for no key in a hold", counts(held, nil), true)
	expect(t, "the answer for no key after a hold", counts(released, nil), false)
}

func TestSaramaLeavesOtherTopicsToItsDefault(t *testing.T) {
	own := saramaProducer(sarama.NewConfig().Producer.Partitioner, 8)
	expectSamePlacement(t, clients["sarama"](t, anotherTopic, 8), own)
}

func TestSaramaUsesTheGivenFallback(t *testing.T) {
	for _, placement := range []*keyway.Placement{forOrders(nil), anotherTopic} {
		manual := keywaysarama.Partitioner(placement, sarama.NewManualPartitioner)(orders)
		expect(t, "the partition", must(manual.Partition(&sarama.ProducerMessage{Partition: 5}, 8)), 5)
	}
}

func TestSaramaPlacesTextKeysWithoutACopy(t *testing.T) {
	ours := keywaysarama.Partitioner(forOrders(nil), nil)(orders)
	for _, text := range []string{"", "a", "354afe16-939a-4ea8-8e17-8bb0840b6886"} {
		message := &sarama.ProducerMessage{Key: sarama.StringEncoder(text)}
		expected := must(sarama.NewMurmur2Partitioner(orders).Partition(message, 1000))
		place := func() { expect(t, "the partition", must(ours.Partition(message, 1000)), expected) }
		expect(t, "the number of allocations", testing.AllocsPerRun(10, place), 0)
	}
}

var errEncoding = errors.New("cannot encode")

type brokenKey struct{}

func (brokenKey) Encode() ([]byte, error) { return nil, errEncoding }
func (brokenKey) Length() int             { return 1 }

func TestSaramaGetsTheErrorOfAKeysEncoder(t *testing.T) {
	ours := keywaysarama.Partitioner(forOrders(nil), nil)(orders)
	_, err := ours.Partition(&sarama.ProducerMessage{Key: brokenKey{}}, 8)
	expect(t, "the error", err, errEncoding)
}

func TestKafkaGoLeavesOtherTopicsToItsRoundRobin(t *testing.T) {
	own := &kafkago.RoundRobin{}
	expectSamePlacement(t, clients["kafka-go"](t, anotherTopic, 8), func(key []byte) int {
		return own.Balance(kafkago.Message{Key: key}, firstPartitions(8)...)
	})
}

func TestKafkaGoReadsTheTopicOfEachMessage(t *testing.T) {
	writer := &kafkago.Writer{Balancer: &kafkago.Hash{}}
	keywaykafkago.Install(forOrders(nil), writer)
	through := func(balancer kafkago.Balancer, topic string) producer {
		return func(key []byte) int {
			return balancer.Balance(kafkago.Message{Topic: topic, Key: key}, firstPartitions(8)...)
		}
	}
	expectSamePlacement(t, through(writer.Balancer, orders), through(kafkago.Murmur2Balancer{}, orders))
	expectSamePlacement(t, through(writer.Balancer, "other"), through(&kafkago.Hash{}, "other"))
}
