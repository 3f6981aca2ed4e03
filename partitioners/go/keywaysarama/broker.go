// This file sends the keeper's requests to one broker. Their versions are those of Kafka 2.1.

package keywaysarama

import (
	"context"
	"errors"
	"sync"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

type broker struct {
	config sarama.Config

	// mutex lets one request at a time use and reopen the connection.
	mutex      sync.Mutex
	connection *sarama.Broker
	isClosed   bool
}

func newBroker(address string, consumers *sarama.Config) *broker {
	b := &broker{config: *consumers, connection: sarama.NewBroker(address)}
	b.config.Net.DialTimeout = keywaygate.Patience
	b.config.Net.ReadTimeout = keywaygate.Patience
	b.config.Net.WriteTimeout = keywaygate.Patience
	// Closing a connection unregisters its metrics, whose names are those of the consumer's.
	b.config.MetricRegistry = sarama.NewConfig().MetricRegistry
	return b
}

// Close does not wait for a request that the keeper has given up on.
func (b *broker) Close() {
	go func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.isClosed = true
		_ = b.connection.Close()
	}()
}

// await returns when the context ends, which sarama's calls do not.
func await[Result any](ctx context.Context, call func() (Result, error)) (none Result, _ error) {
	var result Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func send[Response any](
	ctx context.Context, b *broker, request func(*sarama.Broker) (Response, error),
) (Response, error) {
	return await(ctx, func() (response Response, err error) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		for !b.isClosed && ctx.Err() == nil {
			err = b.connection.Open(&b.config)
			wasOpen := errors.Is(err, sarama.ErrAlreadyConnected)
			if err != nil && !wasOpen {
				return response, err
			}
			if response, err = request(b.connection); err == nil {
				return response, nil
			}
			_ = b.connection.Close()
			// The broker may have closed an old connection for being idle, so a new one gets a try.
			if !wasOpen {
				return response, err
			}
		}
		return response, errors.Join(ctx.Err(), sarama.ErrNotConnected)
	})
}

func errorOf(code sarama.KError) error {
	if code == sarama.ErrNoError {
		return nil
	}
	return code
}

func isolationLevel(onlyCommitted bool) sarama.IsolationLevel {
	if onlyCommitted {
		return sarama.ReadCommitted
	}
	return sarama.ReadUncommitted
}

func (b *broker) Metadata(ctx context.Context, topics []string) (keywaygate.Metadata, error) {
	// From Config.Version 2.8, the answer has the topics' ids.
	request := sarama.NewMetadataRequest(b.config.Version, topics)
	request.AllowAutoTopicCreation = false
	response, err := send(ctx, b, func(to *sarama.Broker) (*sarama.MetadataResponse, error) {
		return to.GetMetadata(request)
	})
	if err != nil {
		return keywaygate.Metadata{}, err
	}
	if len(response.Topics) != len(topics) {
		return keywaygate.Metadata{}, sarama.ErrIncompleteResponse
	}
	view := keywaygate.Metadata{
		Addresses: map[int32]string{}, Topics: map[string]keywaygate.TopicMetadata{},
	}
	for _, each := range response.Brokers {
		view.Addresses[each.ID()] = each.Addr()
	}
	for _, topic := range response.Topics {
		if topic.Err == sarama.ErrUnknownTopicOrPartition {
			continue
		}
		leaders := map[int32]keywaygate.Leader{}
		for _, each := range topic.Partitions {
			leaders[each.ID] = keywaygate.Leader{ID: each.Leader, Epoch: each.LeaderEpoch}
		}
		view.Topics[topic.Name] = keywaygate.TopicMetadata{
			Err: errorOf(topic.Err), ID: topic.Uuid, Leaders: leaders,
		}
	}
	return view, nil
}

// ListOffsets sends no leader epoch, because sarama has no way to set one.
func (b *broker) ListOffsets(
	ctx context.Context, wanted keywaygate.OffsetsRequest,
) (keywaygate.Offsets, error) {
	request := &sarama.OffsetRequest{Version: 4, IsolationLevel: isolationLevel(wanted.OnlyCommitted)}
	for partition := range wanted.Epochs {
		request.AddBlock(wanted.Topic, partition, wanted.Timestamp, 1)
	}
	response, err := send(ctx, b, func(to *sarama.Broker) (*sarama.OffsetResponse, error) {
		return to.GetAvailableOffsets(request)
	})
	if err != nil {
		return nil, err
	}
	offsets := keywaygate.Offsets{}
	for partition, block := range response.Blocks[wanted.Topic] {
		if block.Err != sarama.ErrNoError {
			err = block.Err
		} else if block.Offset >= 0 || wanted.Timestamp >= 0 {
			offsets[partition] = block.Offset
		}
	}
	return offsets, err
}

func (b *broker) Fetch(
	ctx context.Context, wanted keywaygate.FetchRequest,
) (fetched keywaygate.Fetched, err error) {
	request := &sarama.FetchRequest{
		Version:      10,
		MaxBytes:     wanted.MaxBytes,
		Isolation:    isolationLevel(wanted.OnlyCommitted),
		SessionEpoch: -1,
	}
	request.AddBlock(wanted.Topic, wanted.Partition, wanted.Offset, wanted.MaxBytes, wanted.Epoch)
	response, err := send(ctx, b, func(to *sarama.Broker) (*sarama.FetchResponse, error) {
		return to.Fetch(request)
	})
	if err != nil {
		return fetched, err
	}
	block := response.GetBlock(wanted.Topic, wanted.Partition)
	if block == nil {
		return fetched, sarama.ErrIncompleteResponse
	}
	for _, each := range block.AbortedTransactions {
		fetched.Aborted = append(fetched.Aborted,
			keywaygate.AbortedTransaction{ProducerID: each.ProducerID, FirstOffset: each.FirstOffset})
	}
	for _, records := range block.RecordsSet {
		if records.RecordBatch == nil {
			return fetched, errors.New("a record batch has a format from before Kafka 0.11")
		}
		if !records.RecordBatch.PartialTrailingRecord {
			fetched.Batches = append(fetched.Batches, batchOf(records.RecordBatch, wanted.WithRecords))
		}
	}
	return fetched, errorOf(block.Err)
}

func batchOf(decoded *sarama.RecordBatch, withRecords bool) keywaygate.Batch {
	batch := keywaygate.Batch{
		LastOffset:      decoded.LastOffset(),
		ProducerID:      decoded.ProducerID,
		IsControl:       decoded.Control,
		IsTransactional: decoded.IsTransactional,
		IsEmpty:         len(decoded.Records) == 0,
	}
	if withRecords {
		for _, each := range decoded.Records {
			batch.Records = append(batch.Records, keywaygate.Record{
				Offset: decoded.FirstOffset + each.OffsetDelta, Key: each.Key, Value: each.Value,
			})
		}
	}
	return batch
}
