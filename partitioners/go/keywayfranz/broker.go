// This file sends the keeper's requests to one broker.

package keywayfranz

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"keyway.invalid/keyway/keywaygate"
)

// broker has a client of its own, so that its fetches do not wait behind the consumer's.
type broker struct {
	client  *kgo.Client
	address string
}

func (b broker) Close() { b.client.Close() }

// Request goes to the client's one seed, because the client itself would choose among all brokers.
func (b broker) Request(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	response, err := b.client.SeedBrokers()[0].Request(ctx, request)
	if err != nil && err.Error() == "unknown broker" {
		return b.requestByID(ctx, request)
	}
	return response, err
}

// requestByID is for the older versions of franz-go that cannot send to a seed. There any one broker
// answers a metadata request, which is just as safe, since the keeper checks what it lists.
func (b broker) requestByID(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	if _, isMetadata := request.(*kmsg.MetadataRequest); isMetadata {
		return b.client.Request(ctx, request)
	}
	noTopics := &kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{}}
	listed, err := noTopics.RequestWith(ctx, b.client)
	if err != nil {
		return nil, err
	}
	for _, each := range listed.Brokers {
		if addressOf(each) == b.address {
			return b.client.Broker(int(each.NodeID)).Request(ctx, request)
		}
	}
	return nil, fmt.Errorf("the cluster does not list the broker %s", b.address)
}

func addressOf(listed kmsg.MetadataResponseBroker) string {
	return net.JoinHostPort(listed.Host, strconv.Itoa(int(listed.Port)))
}

func (b broker) Metadata(ctx context.Context, topics []string) (keywaygate.Metadata, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.AllowAutoTopicCreation = false
	for at := range topics {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &topics[at]})
	}
	response, err := request.RequestWith(ctx, b)
	if err != nil {
		return keywaygate.Metadata{}, err
	}
	if len(response.Topics) != len(topics) {
		return keywaygate.Metadata{}, errIncomplete
	}
	view := keywaygate.Metadata{
		Addresses: map[int32]string{}, Topics: map[string]keywaygate.TopicMetadata{},
	}
	for _, each := range response.Brokers {
		view.Addresses[each.NodeID] = addressOf(each)
	}
	for _, topic := range response.Topics {
		if topic.Topic == nil {
			return keywaygate.Metadata{}, errIncomplete
		}
		if topic.ErrorCode == kerr.UnknownTopicOrPartition.Code {
			continue
		}
		leaders := map[int32]keywaygate.Leader{}
		for _, each := range topic.Partitions {
			leaders[each.Partition] = keywaygate.Leader{ID: each.Leader, Epoch: each.LeaderEpoch}
		}
		view.Topics[*topic.Topic] = keywaygate.TopicMetadata{
			Err: kerr.ErrorForCode(topic.ErrorCode), ID: topic.TopicID, Leaders: leaders,
		}
	}
	return view, nil
}

func isolationLevel(onlyCommitted bool) int8 {
	if onlyCommitted {
		return 1
	}
	return 0
}

func (b broker) ListOffsets(
	ctx context.Context, wanted keywaygate.OffsetsRequest,
) (keywaygate.Offsets, error) {
	topic := kmsg.NewListOffsetsRequestTopic()
	topic.Topic = wanted.Topic
	for partition, epoch := range wanted.Epochs {
		each := kmsg.NewListOffsetsRequestTopicPartition()
		each.Partition, each.CurrentLeaderEpoch, each.Timestamp = partition, epoch, wanted.Timestamp
		topic.Partitions = append(topic.Partitions, each)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = isolationLevel(wanted.OnlyCommitted)
	request.Topics = append(request.Topics, topic)
	response, err := request.RequestWith(ctx, b)
	if err != nil {
		return nil, err
	}
	offsets := keywaygate.Offsets{}
	for _, answered := range response.Topics {
		for _, each := range answered.Partitions {
			if each.ErrorCode != 0 {
				err = kerr.ErrorForCode(each.ErrorCode)
			} else if each.Offset >= 0 || wanted.Timestamp >= 0 {
				offsets[each.Partition] = each.Offset
			}
		}
	}
	return offsets, err
}

func (b broker) Fetch(
	ctx context.Context, wanted keywaygate.FetchRequest,
) (fetched keywaygate.Fetched, err error) {
	partition := kmsg.NewFetchRequestTopicPartition()
	partition.Partition, partition.CurrentLeaderEpoch = wanted.Partition, wanted.Epoch
	partition.FetchOffset, partition.PartitionMaxBytes = wanted.Offset, wanted.MaxBytes
	topic := kmsg.NewFetchRequestTopic()
	topic.Topic, topic.TopicID = wanted.Topic, wanted.TopicID
	topic.Partitions = append(topic.Partitions, partition)
	request := kmsg.NewPtrFetchRequest()
	request.ReplicaID, request.SessionEpoch = -1, -1
	request.MaxBytes, request.IsolationLevel = wanted.MaxBytes, isolationLevel(wanted.OnlyCommitted)
	request.Topics = append(request.Topics, topic)

	response, err := request.RequestWith(ctx, b)
	if err == nil {
		err = kerr.ErrorForCode(response.ErrorCode)
	}
	if err != nil {
		return fetched, err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return fetched, errIncomplete
	}
	answer := response.Topics[0].Partitions[0]
	if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
		return fetched, err
	}
	for _, each := range answer.AbortedTransactions {
		fetched.Aborted = append(fetched.Aborted,
			keywaygate.AbortedTransaction{ProducerID: each.ProducerID, FirstOffset: each.FirstOffset})
	}
	fetched.Batches, err = decodeBatches(answer.RecordBatches, wanted.WithRecords)
	return fetched, err
}
