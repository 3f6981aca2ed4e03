package main

import (
	"context"
	"log"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"keyway.invalid/keyway/keywayfranz"
)

func franzOptions(topics []string, given properties) []kgo.Opt {
	refresh := given.duration("topic.metadata.refresh.interval.ms", 5*time.Minute)
	options := []kgo.Opt{
		kgo.SeedBrokers(given.list("bootstrap.servers")...),
		kgo.ConsumerGroup(given["group.id"]),
		kgo.ConsumeTopics(topics...),
		kgo.HeartbeatInterval(given.duration("heartbeat.interval.ms", 3*time.Second)),
		kgo.SessionTimeout(given.duration("session.timeout.ms", 45*time.Second)),
		kgo.MetadataMaxAge(refresh),
		kgo.MetadataMinAge(min(refresh, 5*time.Second)),
		// This is librdkafka's default. A resumed partition waits for the fetch that is under way.
		kgo.FetchMaxWait(500 * time.Millisecond),
	}
	if given["enable.auto.commit"] == "false" {
		options = append(options, kgo.DisableAutoCommit())
	} else {
		interval := given.duration("auto.commit.interval.ms", 5*time.Second)
		options = append(options, kgo.AutoCommitInterval(interval))
	}
	if given["auto.offset.reset"] == "latest" {
		options = append(options, kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd()))
	}
	if given["isolation.level"] == "read_committed" {
		options = append(options, kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	}
	if given["partition.assignment.strategy"] == "roundrobin" {
		options = append(options, kgo.Balancers(kgo.RoundRobinBalancer()))
	}
	if given["group.protocol"] == "consumer" {
		options = append(options, kgo.ServerSideBalancer())
	}
	if config := given.tls(); config != nil {
		options = append(options, kgo.DialTLSConfig(config))
	}
	if given["sasl.mechanism"] == "PLAIN" {
		login := plain.Auth{User: given["sasl.username"], Pass: given["sasl.password"]}
		options = append(options, kgo.SASL(login.AsMechanism()))
	}
	return options
}

func consumeWithFranz(topics []string, given properties, records *recordLog) {
	var client interface {
		PollRecords(context.Context, int) kgo.Fetches
		CommitRecords(context.Context, ...*kgo.Record) error
	}
	if options := franzOptions(topics, given); given["keyway.gate"] == "true" {
		client = must(keywayfranz.NewGatedClient(given.gate(), options...))
	} else {
		client = must(kgo.NewClient(options...))
	}
	commitsEach := given["enable.auto.commit"] == "false"
	for {
		fetches := client.PollRecords(context.Background(), 200)
		fetches.EachError(func(topic string, partition int32, err error) {
			log.Println(topic, partition, err)
		})
		for record := range fetches.RecordsAll() {
			records.add(record.Value)
			if commitsEach {
				if err := client.CommitRecords(context.Background(), record); err != nil {
					log.Println(err)
				}
			}
		}
	}
}
