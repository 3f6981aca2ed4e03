// This file has Ertl's JumpBackHash, which draws from SplitMix64 in the order that hash4j does.

package keyway

import "math/bits"

const splitMixIncrement = 0x9e3779b97f4a7c15

// splitMix returns the output that follows a state. The next state is splitMixIncrement higher.
func splitMix(state uint64) uint64 {
	z := state + splitMixIncrement
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// jumpBackHash needs a count of at least 2.
func jumpBackHash(word, count uint32) uint32 {
	state := uint64(word)
	first := splitMix(state)
	mask := uint32(1)<<(bits.Len32(count-1)&31) - 1
	bucket := lastJumpWithin(first, mask)
	for bucket >= count {
		state += splitMixIncrement
		draws := splitMix(state)
		low, high := uint32(draws)&mask, uint32(draws>>32)&mask
		bucket = choose(low, count, low, high)
		bucket = choose(mask/2, bucket, bucket, lastJumpWithin(first, mask/2))
	}
	return bucket
}

// lastJumpWithin returns a word's bucket among mask+1, which is a power of two.
func lastJumpWithin(first uint64, mask uint32) uint32 {
	// Bit q is set if the word ever jumps into [q, 2q).
	ranges := uint32(first^first>>32) & mask
	belowTop := uint32(1)<<((bits.Len32(ranges|1)-1)&31) - 1
	half := uint32(first >> (32 * bits.OnesCount32(ranges) & 63))
	return ranges ^ (ranges^half)&belowTop
}

// choose compares without a branch, which the processor would mispredict on hashes. The value and
// the limit are below 2³¹.
func choose(value, limit, ifBelow, ifNot uint32) uint32 {
	return ifNot ^ (ifNot^ifBelow)&uint32(int32(value-limit)>>31)
}
