// Package keyway places Kafka keys on the same partitions as keyway's librdkafka plugins and Java
// classes, so that a Go producer can take part in a topic's growth.
//
// Make a [Placement] from the producer's keyway.* properties, and hand it to the adapter for your
// client: keywayfranz, keywaysarama, keywaykafkago or keywayconfluent.
package keyway

import (
	"bytes"
	"math"
)

// A Placement is the mapping that a producer's properties describe. Goroutines may share it.
type Placement struct {
	named map[string]*Topic
	// all is nil unless the properties name no topic.
	all *Topic
}

// New reads the properties whose names start with "keyway.", and ignores the others. With none, it
// places every topic's keys as Kafka's Java client does.
//
// The error for a bad value or an unsupported option names the property, the cause and the remedy.
func New(properties map[string]string) (*Placement, error) {
	shared, named, err := readProperties(properties)
	if err != nil {
		return nil, err
	}
	placement := &Placement{named: make(map[string]*Topic, len(named))}
	if len(named) == 0 {
		placement.all = newTopic("any topic", shared)
	}
	for name, own := range named {
		placement.named[name] = newTopic(name, own)
	}
	return placement, nil
}

// Topic returns nil if the properties leave this topic to the client's own partitioner.
func (p *Placement) Topic(name string) *Topic {
	if p.all != nil {
		return p.all
	}
	return p.named[name]
}

// A Topic places the records of a selected topic. Goroutines may share it. Its methods allocate
// nothing, and keep no key.
type Topic struct {
	word        func(key []byte) uint32
	elastic     elastic
	hold        *hold
	part        *keyPart
	emptyIsNull bool
}

func newTopic(name string, given options) *Topic {
	topic := &Topic{word: murmur2, emptyIsNull: given.emptyIsNull}
	if given.function != "" {
		topic.word = functions[given.function]
	}
	// No topic outgrows this base, so the mapping is the word modulo the count.
	base := uint32(math.MaxInt32)
	if given.base != 0 {
		base = given.base
	}
	topic.elastic = newElastic(base, given.plan.steps)
	if given.hold.count != 0 {
		topic.hold = &hold{holdTerms: given.hold, topic: name}
	}
	if part := given.part; part.start != 0 || part.end != 0 || part.delimiter != nil {
		topic.part = &part
	}
	return topic
}

// Partition returns the partition of a serialised key. The count includes partitions that have no
// leader, and Partition panics if it is not from 1 to 2³¹-1.
//
// If the record counts as one with no key, isKeyed is false. Such a record may go to any of the
// first [Topic.UsableCount] partitions.
func (t *Topic) Partition(key []byte, count int) (partition int, isKeyed bool) {
	if count < 1 || count > math.MaxInt32 {
		panic("keyway: the partition count is out of range: wait for the topic's metadata")
	}
	if !t.IsKeyed(key) {
		return -1, false
	}
	if t.part != nil {
		key = t.part.of(key)
	}
	count = t.UsableCount(count)
	return int(t.elastic.place(t.word(key), uint32(count))), true
}

// IsKeyed is false for a nil key, and for an empty one under empty-keys=as-null.
func (t *Topic) IsKeyed(key []byte) bool {
	return len(key) > 0 || key != nil && !t.emptyIsNull
}

// UsableCount returns how many of the topic's first partitions may get records now. A hold
// lowers it.
func (t *Topic) UsableCount(count int) int {
	if t.hold == nil {
		return count
	}
	return t.hold.apply(count)
}

// IsHeld reports whether a hold is running. Once it is false, it stays false.
func (t *Topic) IsHeld() bool {
	return t.hold != nil && t.hold.isRunning()
}

// A keyPart says which of a key's bytes are hashed.
type keyPart struct {
	// An end of 0 or less counts from the key's own end.
	start, end int
	delimiter  []byte
}

func (p *keyPart) of(key []byte) []byte {
	if p.end > 0 {
		key = key[:min(p.end, len(key))]
	} else {
		key = key[:max(len(key)+p.end, 0)]
	}
	key = key[min(p.start, len(key)):]
	if p.delimiter != nil {
		key, _, _ = bytes.Cut(key, p.delimiter)
	}
	return key
}
