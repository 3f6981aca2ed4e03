package main

import (
	"context"
	"log"
	"time"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaysarama"
)

func saramaConfig(given properties) *sarama.Config {
	config := sarama.NewConfig()
	config.Metadata.RefreshFrequency = given.duration("topic.metadata.refresh.interval.ms", time.Minute)
	config.Consumer.Return.Errors = true
	group, offsets := &config.Consumer.Group, &config.Consumer.Offsets
	group.Heartbeat.Interval = given.duration("heartbeat.interval.ms", group.Heartbeat.Interval)
	group.Session.Timeout = given.duration("session.timeout.ms", group.Session.Timeout)
	offsets.AutoCommit.Enable = given["enable.auto.commit"] != "false"
	offsets.AutoCommit.Interval = given.duration("auto.commit.interval.ms", time.Second)
	if given["auto.offset.reset"] == "earliest" {
		offsets.Initial = sarama.OffsetOldest
	}
	if given["isolation.level"] == "read_committed" {
		config.Consumer.IsolationLevel = sarama.ReadCommitted
	}
	strategy := sarama.NewBalanceStrategyRoundRobin()
	if given["partition.assignment.strategy"] == "cooperative-sticky" {
		strategy = sarama.NewBalanceStrategyCooperativeSticky()
	}
	group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{strategy}
	config.Net.TLS.Config = given.tls()
	config.Net.TLS.Enable = config.Net.TLS.Config != nil
	if given["sasl.mechanism"] == "PLAIN" {
		config.Net.SASL.Enable = true
		config.Net.SASL.User, config.Net.SASL.Password = given["sasl.username"], given["sasl.password"]
	}
	return config
}

type handler struct {
	records     *recordLog
	commitsEach bool
}

func (handler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (h handler) ConsumeClaim(
	session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim,
) error {
	for {
		select {
		case <-session.Context().Done():
			return nil
		case message, isClaimed := <-claim.Messages():
			if !isClaimed {
				return nil
			}
			h.records.add(message.Value)
			session.MarkMessage(message, "")
			if h.commitsEach {
				session.Commit()
			}
		}
	}
}

func consumeWithSarama(topics []string, given properties, records *recordLog) {
	config, brokers := saramaConfig(given), given.list("bootstrap.servers")
	var group sarama.ConsumerGroup
	if given["keyway.gate"] == "true" {
		group = must(keywaysarama.NewGatedGroup(given.gate(), brokers, given["group.id"], config))
	} else {
		group = must(sarama.NewConsumerGroup(brokers, given["group.id"], config))
	}
	go func() {
		for err := range group.Errors() {
			log.Println(err)
		}
	}()
	for {
		each := handler{records, !config.Consumer.Offsets.AutoCommit.Enable}
		if err := group.Consume(context.Background(), topics, each); err != nil {
			log.Println(err)
			time.Sleep(200 * time.Millisecond)
		}
	}
}
