// This file has what a keeper tells a client's gate about one assigned partition.

package keywaygate

import (
	"context"
	"sync/atomic"
)

// Assignment is one partition, from when it is assigned until it is revoked. Its methods are safe
// for concurrent use.
type Assignment struct {
	Place

	ctx            context.Context
	revoke         context.CancelFunc
	judged, opened chan struct{}
	verdict        atomic.Pointer[Verdict]
	skippedTo      atomic.Int64
	// tail belongs to the keeper's goroutine.
	tail tail
}

// Verdict is the decision about one partition. It does not change once the partition is open.
type Verdict struct {
	IsOpen bool
	// FromBeginning means that the partition starts at its beginning if it has no committed offset.
	FromBeginning bool
	// IsInDoubt means that FromBeginning may turn false, because the state topic is unreadable.
	IsInDoubt bool
}

// Judged is closed when the partition has its first verdict, which takes a few requests.
func (a *Assignment) Judged() <-chan struct{} { return a.judged }

// Opened is closed when the partition may be read.
func (a *Assignment) Opened() <-chan struct{} { return a.opened }

// Revoked is closed when the partition is revoked or assigned again, or the keeper is closed.
func (a *Assignment) Revoked() <-chan struct{} { return a.ctx.Done() }

// Verdict returns the latest verdict.
func (a *Assignment) Verdict() Verdict {
	if verdict := a.verdict.Load(); verdict != nil {
		return *verdict
	}
	return Verdict{FromBeginning: true, IsInDoubt: true}
}

// SetSkippedTo says that the consumer starts at this offset although the group has not committed
// it, as it does on `latest`. The keeper may then commit past the records below it. An offset of 0
// takes that back.
func (a *Assignment) SetSkippedTo(offset int64) { a.skippedTo.Store(offset) }

func (a *Assignment) apply(decision Decision) {
	previous := a.verdict.Load()
	if previous != nil && previous.IsOpen {
		return
	}
	isOpen := a.Partition < decision.OpenBelow
	a.verdict.Store(&Verdict{
		IsOpen:        isOpen,
		FromBeginning: a.Partition >= decision.RewindFrom,
		IsInDoubt:     !isOpen && decision.Cause == Unreadable,
	})
	if isOpen {
		close(a.opened)
	}
	if previous == nil {
		close(a.judged)
	}
}
