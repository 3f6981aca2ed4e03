// This file has the elastic mapping from a key's word to its partition.

package keyway

import (
	"math"
	"math/bits"
)

type elastic struct {
	base uint32
	// reciprocal gives a remainder by base without a division, as in Lemire, Kaser and Kurz,
	// "Faster Remainder by Direct Computation" (2019).
	reciprocal uint64
	steps      []step
}

func newElastic(base uint32, steps []step) elastic {
	return elastic{base: base, reciprocal: math.MaxUint64/uint64(base) + 1, steps: steps}
}

// place follows a word through each growth, from base partitions up to count.
func (e *elastic) place(word, count uint32) uint32 {
	if count < e.base {
		return word % count
	}
	remainder, _ := bits.Mul64(e.reciprocal*uint64(word), uint64(e.base))
	partition, reached := uint32(remainder), e.base
	for at := range e.steps {
		step := &e.steps[at]
		if count <= step.from {
			break
		}
		if step.from > reached {
			jumped := jumpBackHash(word, step.from)
			partition = choose(jumped, reached, partition, jumped)
		}
		target := step.targetOf(word, partition)
		partition, reached = choose(target, count, target, partition), step.to
	}
	if count <= reached {
		return partition
	}
	jumped := jumpBackHash(word, count)
	return choose(jumped, reached, partition, jumped)
}
