package main

import (
	"context"
	"strings"
	"time"

	"github.com/IBM/sarama"
	confluent "github.com/confluentinc/confluent-kafka-go/v2/kafka"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywayconfluent"
	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaykafkago"
	"keyway.invalid/keyway/keywaysarama"
)

const (
	linger = 5 * time.Millisecond
	// A new partition is listed a moment before its leader serves it.
	attempts = 200
)

// franz-go is idempotent, with acks=all, by default.
func franzSender(given settings) sender {
	client := must(kgo.NewClient(
		kgo.SeedBrokers(given.brokers...),
		kgo.MetadataMaxAge(given.metadataAge),
		kgo.MetadataMinAge(min(given.metadataAge, 100*time.Millisecond)),
		kgo.ProducerLinger(linger),
		kgo.UnknownTopicRetries(attempts),
		kgo.RecordPartitioner(keywayfranz.Partitioner(given.placement, nil)),
	))
	report := func(_ *kgo.Record, err error) { given.report(err) }
	return func(key, value []byte) {
		record := &kgo.Record{Topic: given.topic, Key: key, Value: value}
		client.Produce(context.Background(), record, report)
	}
}

func saramaSender(given settings) sender {
	config := sarama.NewConfig()
	config.Metadata.RefreshFrequency = given.metadataAge
	config.Metadata.Full = false
	config.Net.MaxOpenRequests = 1
	config.Producer.Idempotent = true
	config.Producer.RequiredAcks = sarama.WaitForAll
	config.Producer.Retry.Max = attempts
	config.Producer.Return.Successes = true
	config.Producer.Partitioner = keywaysarama.Partitioner(given.placement, nil)
	producer := must(sarama.NewAsyncProducer(given.brokers, config))
	go func() {
		for {
			select {
			case <-producer.Successes():
				given.report(nil)
			case failure := <-producer.Errors():
				given.report(failure)
			}
		}
	}()
	return func(key, value []byte) {
		message := &sarama.ProducerMessage{Topic: given.topic, Value: sarama.ByteEncoder(value)}
		if key != nil {
			message.Key = sarama.StringEncoder(key)
		}
		producer.Input() <- message
	}
}

// kafka-go is not idempotent, but it keeps order by writing one batch at a time to each partition.
func kafkaGoSender(given settings) sender {
	writer := &kafkago.Writer{
		Addr:         kafkago.TCP(given.brokers...),
		Topic:        given.topic,
		Transport:    &kafkago.Transport{MetadataTTL: given.metadataAge},
		RequiredAcks: kafkago.RequireAll,
		MaxAttempts:  attempts,
		BatchSize:    10_000,
		BatchTimeout: linger,
		Async:        true,
		Completion: func(messages []kafkago.Message, err error) {
			for range messages {
				given.report(err)
			}
		},
	}
	keywaykafkago.Install(given.placement, writer)
	return func(key, value []byte) {
		// An asynchronous write fails only before it queues the message, as when the first request
		// for metadata takes longer than a short MetadataTTL.
		message := kafkago.Message{Key: key, Value: value}
		err := writer.WriteMessages(context.Background(), message)
		for attempt := 1; err != nil && attempt < attempts; attempt++ {
			time.Sleep(50 * time.Millisecond)
			err = writer.WriteMessages(context.Background(), message)
		}
		check(err)
	}
}

// librdkafka keeps its own refresh interval of five minutes, so only the placer follows a growth.
func confluentSender(given settings) sender {
	producer := must(confluent.NewProducer(&confluent.ConfigMap{
		"bootstrap.servers":            strings.Join(given.brokers, ","),
		"enable.idempotence":           true,
		"queue.buffering.max.messages": 0,
	}))
	placer := must(keywayconfluent.NewPlacer(given.placement, given.metadataAge,
		func(topic string) (int, error) {
			metadata, err := producer.GetMetadata(&topic, false, 10_000)
			if err != nil {
				return 0, err
			}
			return len(metadata.Topics[topic].Partitions), nil
		}))
	go func() {
		for event := range producer.Events() {
			if message, isReport := event.(*confluent.Message); isReport {
				given.report(message.TopicPartition.Error)
			}
		}
	}()
	return func(key, value []byte) {
		partition := must(placer.Partition(given.topic, key))
		target := confluent.TopicPartition{Topic: &given.topic, Partition: partition}
		check(producer.Produce(&confluent.Message{TopicPartition: target, Key: key, Value: value}, nil))
	}
}
