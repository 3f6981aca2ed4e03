// Gatebench reads a topic in a new group, and prints the records a second and the CPU seconds:
//
//	gatebench CLIENT plain|gated BROKERS TOPIC RECORDS
//
// The clients have their default settings, apart from starting at the oldest offset. The time runs
// from the first record to the last.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaygate"
	"keyway.invalid/keyway/keywaysarama"
)

type round struct {
	isGated bool
	brokers []string
	topic   string
	records int64
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func readWithFranz(r round) time.Duration {
	options := []kgo.Opt{
		kgo.SeedBrokers(r.brokers...), kgo.ConsumerGroup(rand.Text()), kgo.ConsumeTopics(r.topic),
	}
	var client interface {
		PollFetches(context.Context) kgo.Fetches
		Close()
	}
	if r.isGated {
		client = must(keywayfranz.NewGatedClient(keywaygate.Options{}, options...))
	} else {
		client = must(kgo.NewClient(options...))
	}
	defer client.Close()
	var first time.Time
	for count := int64(0); count < r.records; {
		fetches := client.PollFetches(context.Background())
		must(0, fetches.Err())
		fetches.EachRecord(func(*kgo.Record) {
			if count++; count == 1 {
				first = time.Now()
			}
		})
	}
	return time.Since(first)
}

type handler struct {
	remaining atomic.Int64
	started   sync.Once
	first     time.Time
	elapsed   chan time.Duration
}

func (*handler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (*handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (h *handler) ConsumeClaim(
	session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim,
) error {
	for message := range claim.Messages() {
		h.started.Do(func() { h.first = time.Now() })
		session.MarkMessage(message, "")
		if h.remaining.Add(-1) == 0 {
			h.elapsed <- time.Since(h.first)
		}
	}
	return nil
}

func readWithSarama(r round) time.Duration {
	config := sarama.NewConfig()
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	var group sarama.ConsumerGroup
	if r.isGated {
		group = must(keywaysarama.NewGatedGroup(keywaygate.Options{}, r.brokers, rand.Text(), config))
	} else {
		group = must(sarama.NewConsumerGroup(r.brokers, rand.Text(), config))
	}
	defer group.Close()
	program := &handler{elapsed: make(chan time.Duration, 1)}
	program.remaining.Store(r.records)
	go func() { must(0, group.Consume(context.Background(), []string{r.topic}, program)) }()
	return <-program.elapsed
}

func main() {
	r := round{
		isGated: os.Args[2] == "gated",
		brokers: strings.Split(os.Args[3], ","),
		topic:   os.Args[4],
		records: must(strconv.ParseInt(os.Args[5], 10, 64)),
	}
	readers := map[string]func(round) time.Duration{"franz-go": readWithFranz, "sarama": readWithSarama}
	elapsed := readers[os.Args[1]](r)
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	cpu := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	fmt.Println(float64(r.records)/elapsed.Seconds(), cpu.Seconds())
}
