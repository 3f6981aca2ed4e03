// This file has what a keeper needs from a Kafka client.

package keywaygate

import (
	"context"
	"time"
)

// Patience is the timeout of each request that a gate sends.
const Patience = 5 * time.Second

// These are the timestamps with which ListOffsets asks for the two ends of a log.
const (
	LogEnd   int64 = -1
	LogStart int64 = -2
)

// Place is one partition of one topic.
type Place struct {
	Topic     string
	Partition int32
}

// Places lists partitions that are given by topic, as the clients give them.
func Places(byTopic map[string][]int32) (places []Place) {
	for topic, partitions := range byTopic {
		for _, partition := range partitions {
			places = append(places, Place{topic, partition})
		}
	}
	return places
}

// Member is a consumer in a group. Its methods must be safe for concurrent use.
type Member interface {
	// Seeds returns addresses of the cluster's brokers.
	Seeds() []string
	// Broker prepares a connection with the consumer's own security settings. It does no I/O.
	Broker(address string) (Broker, error)
	// ReadsCommitted reports whether the consumer skips aborted records.
	ReadsCommitted() bool
	// Commits returns the group's committed offsets on the given partitions.
	Commits(ctx context.Context, topic string, partitions []int32) (Offsets, error)
	// CommitIdle commits the offset `to`. The group is done with the records below `from`, and there
	// is no record for the program between the two.
	CommitIdle(ctx context.Context, place Place, from, to int64) error
}

// Broker sends requests to one address and to no other. It reconnects after a failure. Its methods
// must be safe for concurrent use.
type Broker interface {
	// Metadata asks for the topics by name, in one request that creates no topic.
	Metadata(ctx context.Context, topics []string) (Metadata, error)
	// ListOffsets returns the offsets that it got, even with an error. The offset for a time that
	// no record has reached is -1.
	ListOffsets(ctx context.Context, request OffsetsRequest) (Offsets, error)
	// Fetch does not wait for records to arrive.
	Fetch(ctx context.Context, request FetchRequest) (Fetched, error)
	Close()
}

// Metadata is one broker's view of the cluster.
type Metadata struct {
	// Addresses are by broker id.
	Addresses map[int32]string
	// Topics omits the topics that do not exist.
	Topics map[string]TopicMetadata
}

// TopicMetadata is one broker's view of one topic.
type TopicMetadata struct {
	Err error
	// ID is zero if it is unknown.
	ID [16]byte
	// Leaders has an entry for every partition, including those that have no leader.
	Leaders map[int32]Leader
}

// Leader is the broker that leads a partition. Each field is -1 if it is unknown.
type Leader struct{ ID, Epoch int32 }

// OffsetsRequest is a ListOffsets request for one topic.
type OffsetsRequest struct {
	Topic string
	// Epochs has the leader epoch of each partition to ask about.
	Epochs        map[int32]int32
	Timestamp     int64
	OnlyCommitted bool
}

// FetchRequest is a Fetch request for one partition.
type FetchRequest struct {
	Place
	TopicID       [16]byte
	Epoch         int32
	Offset        int64
	MaxBytes      int32
	OnlyCommitted bool
	// WithRecords is false if the batches' headers are enough.
	WithRecords bool
}

// Fetched has the complete batches of a fetch response.
type Fetched struct {
	Batches []Batch
	Aborted []AbortedTransaction
}

// Batch is a record batch.
type Batch struct {
	LastOffset, ProducerID              int64
	IsControl, IsTransactional, IsEmpty bool
	Records                             []Record
}

// Record is a record of the state topic.
type Record struct {
	Offset     int64
	Key, Value []byte
}

// AbortedTransaction lasts until its producer's next control batch.
type AbortedTransaction struct{ ProducerID, FirstOffset int64 }
