// This file commits past the offsets that a program never receives: transaction markers, aborted
// records, and records that `latest` skipped. Neither Go client tells its position on a partition,
// so the keeper reads the log itself, from the committed offset on.

package keywaygate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	tailFetchBytes     = 256 << 10
	tailFetchesPerLook = 64
)

// tail is what is known about a partition's log from one offset on.
type tail struct {
	isStarted bool
	// No offset from `from` up to `reached` has a record for the program.
	from, reached int64
	// hasRecord means that the program has a record left, whose commit will move `from`.
	hasRecord bool
}

func (k *Keeper) commitIdlePartitions(assignments []*Assignment, toGo []int64, facts Facts) error {
	var failure error
	for _, each := range assignments {
		// A commit on a shut partition could keep it from starting at its beginning.
		if int(each.Partition) >= len(toGo) || toGo[each.Partition] == 0 || !each.Verdict().IsOpen {
			continue
		}
		err := k.commitIdle(each, facts)
		if err != nil && each.ctx.Err() == nil {
			failure = fmt.Errorf("partition %d: %w", each.Partition, err)
		}
		// The other partitions might each wait as long.
		if errors.Is(err, context.DeadlineExceeded) {
			break
		}
	}
	return failure
}

// commitIdle commits the partition's end, if the program has nothing left to receive or commit.
func (k *Keeper) commitIdle(assignment *Assignment, facts Facts) error {
	committed := max(facts.Commits[assignment.Partition], facts.Starts[assignment.Partition])
	skippedTo := assignment.skippedTo.Load()
	known := &assignment.tail
	if from := max(committed, skippedTo); !known.isStarted || known.from != from {
		// While the commits move, there is no need to read anything.
		*known = tail{isStarted: true, from: from, reached: from}
		return nil
	}
	isAtEnd, err := k.readTail(assignment.ctx, assignment.Place, known)
	if !isAtEnd || known.reached <= committed || assignment.skippedTo.Load() != skippedTo {
		return err
	}
	ctx, cancel := context.WithTimeout(assignment.ctx, Patience)
	defer cancel()
	return k.member.CommitIdle(ctx, assignment.Place, known.from, known.reached)
}

func (k *Keeper) readTail(ctx context.Context, place Place, known *tail) (isAtEnd bool, err error) {
	request := FetchRequest{
		Place: place, MaxBytes: tailFetchBytes, OnlyCommitted: k.member.ReadsCommitted(),
	}
	for fetches := 0; fetches < tailFetchesPerLook && !known.hasRecord; fetches++ {
		request.Offset = known.reached
		fetched, err := k.cluster.fetch(ctx, k.cluster.currentView(), request)
		if err != nil {
			return false, err
		}
		known.advance(fetched)
		if known.reached == request.Offset {
			return !known.hasRecord, nil
		}
	}
	return false, nil
}

func (t *tail) advance(fetched Fetched) {
	upcoming, isAborting := fetched.Aborted, map[int64]bool{}
	slices.SortFunc(upcoming, func(a, b AbortedTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	for _, batch := range fetched.Batches {
		for ; len(upcoming) > 0 && upcoming[0].FirstOffset <= batch.LastOffset; upcoming = upcoming[1:] {
			isAborting[upcoming[0].ProducerID] = true
		}
		isAborted := batch.IsTransactional && isAborting[batch.ProducerID]
		if batch.IsControl {
			delete(isAborting, batch.ProducerID)
		} else if !isAborted && !batch.IsEmpty && batch.LastOffset >= t.reached {
			t.hasRecord = true
			return
		}
		t.reached = max(t.reached, batch.LastOffset+1)
	}
}
