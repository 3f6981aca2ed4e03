// Package gates tests both gates on the real broker that KEYWAY_BROKERS names. tests/gates/go runs it.
package gates

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// quietTime is three of the keeper's looks, and longer than any fetch in these tests.
const quietTime = 1500 * time.Millisecond

var (
	brokers    = os.Getenv("KEYWAY_BROKERS")
	background = context.Background()
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func eventually(t *testing.T, what string, isTrue func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isTrue(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// scene is a topic, its state topic and a group. Its growth is from two partitions to three.
type scene struct {
	*testing.T
	admin               *kgo.Client
	topic, state, group string
	head                int
}

func newScene(t *testing.T, partitions int32) *scene {
	if brokers == "" {
		t.Fatal("KEYWAY_BROKERS must name a broker")
	}
	t.Parallel()
	name := rand.Text()
	s := &scene{T: t, topic: "data-" + name, state: "state-" + name, group: name, head: -1}
	s.admin = s.producer(kgo.DisableIdempotentWrite())
	s.create(s.topic, partitions)
	s.create(s.state, 1)
	return s
}

func (s *scene) producer(options ...kgo.Opt) *kgo.Client {
	client := must(kgo.NewClient(append(options, kgo.SeedBrokers(brokers), kgo.ProducerLinger(0),
		kgo.MetadataMinAge(50*time.Millisecond), kgo.UnknownTopicRetries(-1),
		kgo.RecordPartitioner(kgo.ManualPartitioner()))...))
	s.Cleanup(client.Close)
	return client
}

func (s *scene) create(topic string, partitions int32) {
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{
		{Topic: topic, NumPartitions: partitions, ReplicationFactor: 1},
	}
	check(kerr.ErrorForCode(must(request.RequestWith(background, s.admin)).Topics[0].ErrorCode))
	s.awaitCount(topic, partitions)
}

func (s *scene) awaitCount(topic string, partitions int32) {
	eventually(s.T, "the topic is listed", func() bool {
		request := kmsg.NewPtrMetadataRequest()
		request.Topics = []kmsg.MetadataRequestTopic{{Topic: &topic}}
		listed := must(request.RequestWith(background, s.admin)).Topics[0]
		return len(listed.Partitions) == int(partitions)
	})
}

func (s *scene) addPartition() {
	request := kmsg.NewPtrCreatePartitionsRequest()
	request.Topics = []kmsg.CreatePartitionsRequestTopic{{Topic: s.topic, Count: 3}}
	check(kerr.ErrorForCode(must(request.RequestWith(background, s.admin)).Topics[0].ErrorCode))
	s.awaitCount(s.topic, 3)
	s.admin = s.producer(kgo.DisableIdempotentWrite())
}

func (s *scene) deleteBefore(topic string, offset int64) {
	request := kmsg.NewPtrDeleteRecordsRequest()
	request.Topics = []kmsg.DeleteRecordsRequestTopic{
		{Topic: topic, Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Offset: offset}}},
	}
	answer := must(request.RequestWith(background, s.admin)).Topics[0].Partitions[0]
	check(kerr.ErrorForCode(answer.ErrorCode))
}

func (s *scene) deleteState() {
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.TopicNames = []string{s.state}
	request.Topics = []kmsg.DeleteTopicsRequestTopic{{Topic: &s.state}}
	check(kerr.ErrorForCode(must(request.RequestWith(background, s.admin)).Topics[0].ErrorCode))
	s.awaitCount(s.state, 0)
}

func (s *scene) write(partition int32, values ...string) { s.writeWith(s.admin, partition, values...) }

func (s *scene) writeWith(producer *kgo.Client, partition int32, values ...string) {
	for _, value := range values {
		record := &kgo.Record{Topic: s.topic, Partition: partition, Value: []byte(value)}
		check(producer.ProduceSync(background, record).FirstErr())
	}
}

// transact writes one record to partition 0, and its marker takes the next offset.
func (s *scene) transact(value string, end kgo.TransactionEndTry) {
	producer := s.producer(kgo.TransactionalID(rand.Text()))
	check(producer.BeginTransaction())
	s.writeWith(producer, 0, value)
	check(producer.EndTransaction(background, end))
}

func (s *scene) record(fields string) {
	value := fmt.Sprintf("v=1 follows=%d from=2 to=3 %s", s.head, fields)
	record := &kgo.Record{Topic: s.state, Key: []byte(s.topic), Value: []byte(value)}
	check(s.admin.ProduceSync(background, record).FirstErr())
	s.head++
}

// committed returns -1 if the group has no offset on the partition.
func (s *scene) committed(partition int32) int64 {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group = s.group
	request.Topics = []kmsg.OffsetFetchRequestTopic{{Topic: s.topic, Partitions: []int32{partition}}}
	response := must(request.RequestWith(background, s.admin))
	check(kerr.ErrorForCode(response.ErrorCode))
	answer := response.Topics[0].Partitions[0]
	check(kerr.ErrorForCode(answer.ErrorCode))
	return answer.Offset
}

// commit is for a group with no member.
func (s *scene) commit(partition int32, offset int64) {
	each := kmsg.NewOffsetCommitRequestTopicPartition()
	each.Partition, each.Offset = partition, offset
	request := kmsg.NewPtrOffsetCommitRequest()
	request.Group = s.group
	request.Topics = []kmsg.OffsetCommitRequestTopic{
		{Topic: s.topic, Partitions: []kmsg.OffsetCommitRequestTopicPartition{each}},
	}
	response, err := request.RequestWith(background, s.admin)
	check(errors.Join(err, kerr.ErrorForCode(response.Topics[0].Partitions[0].ErrorCode)))
}

func (s *scene) only(partitions ...int32) map[string][]int32 {
	return map[string][]int32{s.topic: partitions}
}
