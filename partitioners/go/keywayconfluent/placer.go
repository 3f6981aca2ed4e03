// Package keywayconfluent chooses the partitions of a confluent-kafka-go producer's messages.
//
// That client has no hook for a partitioner, and its static librdkafka cannot load a plugin. So
// each message names its partition, and a [Placer] follows the topics' partition counts. This
// package does not import the client, which needs cgo.
package keywayconfluent

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"keyway.invalid/keyway"
)

// partitionAny is kafka.PartitionAny, which leaves a message to librdkafka's partitioner.
const partitionAny = -1

// stickyMillis is the default of librdkafka's sticky.partitioning.linger.ms.
const stickyMillis = 10

// ErrClosed is what a [Placer] returns after Close.
var ErrClosed = errors.New("keyway: the placer is closed: close it after the last message")

// A CountFunc asks the brokers for a topic's partition count. It must call GetMetadata on the
// producer that sends the messages, which thereby learns of new partitions before they are used.
// Goroutines may call it at the same time.
type CountFunc func(topic string) (int, error)

// A Placer chooses partitions for one producer. Goroutines may share it.
type Placer struct {
	placement *keyway.Placement
	askCount  CountFunc
	interval  time.Duration

	// counts maps a topic's name to an *atomic.Int32.
	counts    sync.Map
	following sync.WaitGroup
	// mutex keeps Close apart from the start of a topic's follower.
	mutex    sync.Mutex
	isClosed atomic.Bool
	closed   chan struct{}
}

// NewPlacer returns a placer that asks for each topic's partition count at every interval, from
// the topic's first message until Close.
func NewPlacer(
	placement *keyway.Placement, interval time.Duration, askCount CountFunc,
) (*Placer, error) {
	if interval <= 0 {
		return nil, fmt.Errorf(
			"keyway: the interval %v is not positive: give one such as time.Minute", interval)
	}
	closed := make(chan struct{})
	return &Placer{placement: placement, askCount: askCount, interval: interval, closed: closed}, nil
}

// Partition returns the value for a message's TopicPartition.Partition. That is
// kafka.PartitionAny if librdkafka may place the message.
//
// It waits for the brokers, and can fail, only until it has a first count for the topic.
func (p *Placer) Partition(topicName string, key []byte) (int32, error) {
	if p.isClosed.Load() {
		return partitionAny, ErrClosed
	}
	topic := p.placement.Topic(topicName)
	if topic == nil || key == nil && !topic.IsHeld() {
		return partitionAny, nil
	}
	count, err := p.countOf(topicName)
	if err != nil {
		return partitionAny, err
	}
	if partition, isKeyed := topic.Partition(key, count); isKeyed {
		return int32(partition), nil
	}
	// librdkafka would choose among all partitions despite a hold, and might hash an empty key.
	return stickyPartition(topic.UsableCount(count)), nil
}

// Close waits until no CountFunc is running. Call it before you close the producer.
func (p *Placer) Close() {
	p.mutex.Lock()
	if !p.isClosed.Swap(true) {
		close(p.closed)
	}
	p.mutex.Unlock()
	p.following.Wait()
}

func (p *Placer) countOf(topic string) (int, error) {
	if count, isKnown := p.counts.Load(topic); isKnown {
		return int(count.(*atomic.Int32).Load()), nil
	}
	return p.startFollowing(topic)
}

func (p *Placer) startFollowing(topic string) (int, error) {
	p.mutex.Lock()
	if p.isClosed.Load() {
		p.mutex.Unlock()
		return 0, ErrClosed
	}
	p.following.Add(1)
	p.mutex.Unlock()
	defer p.following.Done()

	count := new(atomic.Int32)
	if err := p.refresh(topic, count); err != nil {
		return 0, err
	}
	shared, isFollowed := p.counts.LoadOrStore(topic, count)
	if !isFollowed {
		p.following.Add(1)
		go p.follow(topic, count)
	}
	return int(shared.(*atomic.Int32).Load()), nil
}

func (p *Placer) follow(topic string, count *atomic.Int32) {
	defer p.following.Done()
	ticker := time.NewTicker(p.interval)
	defer ticker.Stop()
	for {
		select {
		case <-p.closed:
			return
		case <-ticker.C:
			if err := p.refresh(topic, count); err != nil {
				slog.Warn(err.Error(), "last_known_count", count.Load())
			}
		}
	}
}

func (p *Placer) refresh(topic string, count *atomic.Int32) error {
	latest, err := p.askCount(topic)
	if err != nil {
		return fmt.Errorf("keyway: cannot get the partition count of %s: %w", topic, err)
	}
	if latest < 1 {
		return fmt.Errorf("keyway: the brokers list no partitions of %s: check that the topic "+
			"exists, and that this producer may describe it", topic)
	}
	count.Store(int32(latest))
	return nil
}

// stickyPartition stays the same for a few milliseconds, so that keyless messages fill batches.
func stickyPartition(count int) int32 {
	// Without the scrambling, a message that is sent every second could always go to one partition.
	scrambled := uint64(time.Now().UnixMilli()/stickyMillis) * 0x9e3779b97f4a7c15 >> 32
	return int32(scrambled * uint64(count) >> 32)
}
