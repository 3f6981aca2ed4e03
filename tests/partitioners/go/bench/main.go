// Bench times keyway's adapters and the clients' own partitioners, as each client calls them:
//
//	bench ROUNDS COUNT NAME=VALUE…
//
// It prints JSON with the nanoseconds of processor time for each key, in each round.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/IBM/sarama"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sys/unix"

	"keyway.invalid/keyway"
	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaykafkago"
	"keyway.invalid/keyway/keywaysarama"
)

const (
	topic = "orders"
	// With few keys, the processor would learn which way each one's branches go.
	keyCount = 1 << 18
)

// A pass places every key once.
type pass func()

type subject struct {
	Name        string
	Nanoseconds []float64
	Allocations float64
	pass        pass
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func uuids() [][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 0, 36*keyCount)
	keys := make([][]byte, keyCount)
	for at := range keys {
		high, low := random.Uint64(), random.Uint64()
		text = fmt.Appendf(text, "%08x-%04x-%04x-%04x-%012x",
			high>>32, uint16(high>>16), uint16(high), low>>48, low&(1<<48-1))
		keys[at] = text[36*at:]
	}
	return keys
}

//go:noinline
func franzPass(partitioner kgo.Partitioner, keys [][]byte, count int) pass {
	own, record := partitioner.ForTopic(topic), &kgo.Record{Topic: topic}
	return func() {
		for _, record.Key = range keys {
			own.RequiresConsistency(record)
			own.(kgo.TopicBackupPartitioner).PartitionByBackup(record, count, nil)
		}
	}
}

//go:noinline
func saramaPass(create sarama.PartitionerConstructor, keys []sarama.Encoder, count int) pass {
	own, message := create(topic), &sarama.ProducerMessage{Topic: topic}
	return func() {
		for _, message.Key = range keys {
			own.(sarama.DynamicConsistencyPartitioner).MessageRequiresConsistency(message)
			must(own.Partition(message, int32(count)))
		}
	}
}

//go:noinline
func kafkaGoPass(balancer kafkago.Balancer, keys [][]byte, count int) pass {
	partitions := make([]int, count)
	for at := range partitions {
		partitions[at] = at
	}
	return func() {
		var message kafkago.Message
		for _, message.Key = range keys {
			balancer.Balance(message, partitions...)
		}
	}
}

func subjects(placement *keyway.Placement, count int) []*subject {
	keys := uuids()
	encoders := make([]sarama.Encoder, len(keys))
	for at, key := range keys {
		encoders[at] = sarama.ByteEncoder(key)
	}
	writer := &kafkago.Writer{Topic: topic}
	keywaykafkago.Install(placement, writer)
	franzDefault := kgo.UniformBytesPartitioner(64<<10, true, true, nil)
	return []*subject{
		{Name: "franz-go default", pass: franzPass(franzDefault, keys, count)},
		{Name: "franz-go", pass: franzPass(keywayfranz.Partitioner(placement, nil), keys, count)},
		{Name: "sarama default", pass: saramaPass(sarama.NewHashPartitioner, encoders, count)},
		{Name: "sarama", pass: saramaPass(keywaysarama.Partitioner(placement, nil), encoders, count)},
		{Name: "kafka-go Hash", pass: kafkaGoPass(&kafkago.Hash{}, keys, count)},
		{Name: "kafka-go Murmur2Balancer", pass: kafkaGoPass(kafkago.Murmur2Balancer{}, keys, count)},
		{Name: "kafka-go", pass: kafkaGoPass(writer.Balancer, keys, count)},
	}
}

func threadNanoseconds() int64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		log.Fatal(err)
	}
	return now.Nano()
}

func main() {
	runtime.LockOSThread()
	rounds, count := must(strconv.Atoi(os.Args[1])), must(strconv.Atoi(os.Args[2]))
	properties := map[string]string{}
	for _, property := range os.Args[3:] {
		name, value, _ := strings.Cut(property, "=")
		properties[name] = value
	}
	all := subjects(must(keyway.New(properties)), count)
	for _, each := range all {
		each.Allocations = testing.AllocsPerRun(1, each.pass) / keyCount
	}
	for round := range rounds {
		for turn := range all {
			each := all[(round+turn)%len(all)]
			start := threadNanoseconds()
			each.pass()
			each.Nanoseconds = append(each.Nanoseconds, float64(threadNanoseconds()-start)/keyCount)
		}
	}
	fmt.Printf("%s\n", must(json.Marshal(all)))
}
