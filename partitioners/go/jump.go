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

// jumpBackHash makes guesses below the power of two at or above the count, and returns the first
// that is below the count. The count is at least 2.
func jumpBackHash(word, count uint32) uint32 {
	state := uint64(word)
	first := splitMix(state)
	mask := uint32(1)<<(bits.Len32(count-1)&31) - 1
	// Bit q is set if the word ever jumps into [q, 2q).
	jumps := uint32(first^first>>32) & mask
	bucket := lastJumpOf(jumps, mask).bucket(first)
	// Where over a quarter of the guesses miss, a needless draw costs less than a mispredicted branch.
	if count >= mask-mask/4 && bucket < count {
		return bucket
	}
	bucketInLowerHalf := lastJumpOf(jumps&(mask/2), mask).bucket(first)
	for {
		state += splitMixIncrement
		draws := splitMix(state)
		guess, nextGuess := uint32(draws)&mask, uint32(draws>>32)&mask
		if guess >= count {
			guess = nextGuess
		}
		if guess <= mask/2 {
			guess = bucketInLowerHalf
		}
		if bucket >= count {
			bucket = guess
		}
		if bucket < count {
			return bucket
		}
	}
}

// A lastJump lands in [start, 2*start). The first draw's offsetBits, which all lie in one of its
// halves, say where.
type lastJump struct {
	start      uint32
	offsetBits uint64
}

func (j lastJump) bucket(first uint64) uint32 {
	offset := first & j.offsetBits
	return j.start | uint32(offset) | uint32(offset>>32)
}

// lastJumps saves counting bits for topics of up to 256 partitions.
var lastJumps = func() (table [256]lastJump) {
	for jumps := range table {
		table[jumps] = computeLastJump(uint32(jumps))
	}
	return table
}()

// lastJumpOf branches on the mask, which is the same for every key.
func lastJumpOf(jumps, mask uint32) lastJump {
	if mask < uint32(len(lastJumps)) {
		return lastJumps[uint8(jumps)]
	}
	return computeLastJump(jumps)
}

func computeLastJump(jumps uint32) lastJump {
	if jumps == 0 {
		return lastJump{}
	}
	start := uint32(1) << (bits.Len32(jumps) - 1)
	return lastJump{start, uint64(start-1) << (bits.OnesCount32(jumps) % 2 * 32)}
}
