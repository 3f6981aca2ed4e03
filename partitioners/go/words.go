// This file has the hash functions, which turn a key into its word.

package keyway

import (
	"encoding/binary"
	"hash/crc32"
)

var functions = map[string]func(key []byte) uint32{
	"murmur2": murmur2,
	"crc32":   crc32.ChecksumIEEE,
	"fnv1a":   fnv1a,
}

const murmurMultiplier = 0x5bd1e995

// murmur2 clears the sign bit, as Kafka's Java client does.
func murmur2(key []byte) uint32 {
	hash := 0x9747b28c ^ uint32(len(key))
	for ; len(key) > 16; key = key[16:] {
		hash = mixBlock(mixBlock(hash, key[0:4]), key[4:8])
		hash = mixBlock(mixBlock(hash, key[8:12]), key[12:16])
	}
	for ; len(key) >= 4; key = key[4:] {
		hash = mixBlock(hash, key)
	}
	if len(key) > 0 {
		for at, each := range key {
			hash ^= uint32(each) << (8 * at & 31)
		}
		hash *= murmurMultiplier
	}
	hash = (hash ^ hash>>13) * murmurMultiplier
	return (hash ^ hash>>15) & 0x7fffffff
}

func mixBlock(hash uint32, block []byte) uint32 {
	mixed := binary.LittleEndian.Uint32(block) * murmurMultiplier
	return hash*murmurMultiplier ^ (mixed^mixed>>24)*murmurMultiplier
}

// fnv1a returns the absolute value of the signed hash, as sarama and librdkafka do.
func fnv1a(key []byte) uint32 {
	hash := uint32(0x811c9dc5)
	for _, each := range key {
		hash = (hash ^ uint32(each)) * 0x01000193
	}
	return min(hash, -hash)
}
