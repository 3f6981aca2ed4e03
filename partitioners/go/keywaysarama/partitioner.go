// Package keywaysarama places the messages of a sarama producer with keyway, and gates a consumer
// group.
package keywaysarama

import (
	"unsafe"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway"
)

// Partitioner returns a value for the Producer.Partitioner field of a [sarama.Config].
//
// The fallback places keyless messages, and all messages of the topics that are not selected. Give
// the partitioner that the producer had before, or nil for sarama's default.
func Partitioner(
	placement *keyway.Placement, fallback sarama.PartitionerConstructor,
) sarama.PartitionerConstructor {
	if fallback == nil {
		fallback = sarama.NewHashPartitioner
	}
	return func(name string) sarama.Partitioner {
		if topic := placement.Topic(name); topic != nil {
			return &topicPartitioner{topic: topic, fallback: fallback(name)}
		}
		return fallback(name)
	}
}

// sarama calls a topicPartitioner from one goroutine, so its buffer needs no lock.
type topicPartitioner struct {
	topic    *keyway.Topic
	fallback sarama.Partitioner
	keyless  sarama.ProducerMessage
}

func (p *topicPartitioner) RequiresConsistency() bool { return true }

// MessageRequiresConsistency makes sarama count the partitions that have no leader. A hold needs
// that for keyless messages too, since an index among the others could stand for a new partition.
func (p *topicPartitioner) MessageRequiresConsistency(message *sarama.ProducerMessage) bool {
	// Encoding may be costly, so only a key of no length is encoded here. Partition reports errors.
	if message.Key != nil && message.Key.Length() > 0 {
		return true
	}
	if key, _ := bytesOf(message.Key); p.topic.IsKeyed(key) || p.topic.IsHeld() {
		return true
	}
	if dynamic, isDynamic := p.fallback.(sarama.DynamicConsistencyPartitioner); isDynamic {
		return dynamic.MessageRequiresConsistency(p.withoutKey(message))
	}
	return p.fallback.RequiresConsistency()
}

func (p *topicPartitioner) Partition(message *sarama.ProducerMessage, count int32) (int32, error) {
	key, isBytes := message.Key.(sarama.ByteEncoder)
	if !isBytes {
		var err error
		if key, err = bytesOf(message.Key); err != nil {
			return -1, err
		}
	}
	if partition, isKeyed := p.topic.Partition(key, int(count)); isKeyed {
		return int32(partition), nil
	}
	return p.fallback.Partition(p.withoutKey(message), int32(p.topic.UsableCount(int(count))))
}

// withoutKey hides a key that counts as null, which the fallback would hash.
func (p *topicPartitioner) withoutKey(message *sarama.ProducerMessage) *sarama.ProducerMessage {
	if message.Key == nil {
		return message
	}
	p.keyless = *message
	p.keyless.Key = nil
	return &p.keyless
}

// bytesOf returns the key that sarama will send. The caller must not change it.
func bytesOf(encoder sarama.Encoder) ([]byte, error) {
	if encoder == nil {
		return nil, nil
	}
	// Encode would allocate a copy of the string.
	if text, isText := encoder.(sarama.StringEncoder); isText && text != "" {
		return unsafe.Slice(unsafe.StringData(string(text)), len(text)), nil
	}
	return encoder.Encode()
}
