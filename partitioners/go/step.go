// This file has the table in which one balanced growth looks up where a slot goes.

package keyway

import "math"

const (
	slotBits = 16
	// No partition count is above this target, so a key that has it stays where it is.
	noTarget = math.MaxInt32
	// With this many cells for each run, few cells hold the edge of a run, so few keys need a search.
	cellsPerRun = 64
	maxCells    = 1 << 15
)

// A position orders the slots of all old partitions: by partition, and then by slot.
func position(source, slot uint32) uint64 {
	return uint64(source)<<slotBits | uint64(slot)
}

// A move sends the positions from first to last, inclusive, to a new partition.
type move struct {
	first, last uint64
	target      uint32
}

type step struct {
	from, to uint32
	// runs cover every position, in order: they are the moves and the gaps between them.
	runs []move
	// cells[p>>shift] is the index of the run in which the cell of position p starts. The limit on
	// the length of the steps' text keeps it within 16 bits.
	cells []uint16
	shift uint
}

// newStep needs moves that are in order and do not overlap.
func newStep(from, to uint32, moves []move) step {
	s := step{from: from, to: to}
	var next uint64
	for _, each := range moves {
		if next < each.first {
			s.runs = append(s.runs, move{next, each.first - 1, noTarget})
		}
		s.runs, next = append(s.runs, each), each.last+1
	}
	s.runs = append(s.runs, move{next, math.MaxUint64, noTarget})

	end := position(from, 0)
	for end>>s.shift > uint64(min(cellsPerRun*len(s.runs), maxCells)) {
		s.shift++
	}
	s.cells = make([]uint16, end>>s.shift+2)
	var run uint16
	for cell := range s.cells {
		for s.runs[run].last < uint64(cell)<<s.shift {
			run++
		}
		s.cells[cell] = run
	}
	return s
}

func (s *step) targetOf(word, source uint32) uint32 {
	slot := splitMix(uint64(s.from)<<32|uint64(word)) >> (64 - slotBits)
	wanted := position(source, uint32(slot))
	cell := wanted >> (s.shift & 63)
	low, high := int(s.cells[cell]), int(s.cells[cell+1])
	for low < high {
		if middle := (low + high) >> 1; s.runs[middle].last < wanted {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return s.runs[low].target
}
