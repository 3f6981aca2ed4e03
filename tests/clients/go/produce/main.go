// Produce produces through confluent-kafka-go.
package main

import (
	"fmt"
	"os"

	"github.com/confluentinc/confluent-kafka-go/v2/kafka"

	"drivers/keys"
)

func exitOn(err error, status int) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(status)
	}
}

func main() {
	config := kafka.ConfigMap{}
	for _, property := range os.Args[2:] {
		exitOn(config.Set(property), 2)
	}
	producer, err := kafka.NewProducer(&config)
	exitOn(err, 2)
	defer producer.Close()

	sent, err := keys.Read(os.Stdin)
	exitOn(err, 1)
	target := kafka.TopicPartition{Topic: &os.Args[1], Partition: kafka.PartitionAny}
	reports := make(chan kafka.Event, len(sent))
	for _, batch := range [][][]byte{sent[:1], sent[1:]} {
		for _, key := range batch {
			record := kafka.Message{TopicPartition: target, Key: key, Value: make([]byte, 100)}
			exitOn(producer.Produce(&record, reports), 1)
		}
		for range batch {
			exitOn((<-reports).(*kafka.Message).TopicPartition.Error, 1)
		}
	}
}
