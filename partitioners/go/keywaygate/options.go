// Package keywaygate has what the gates for franz-go and sarama share.
//
// When `keyway grow` adds partitions, a gate keeps them paused until the group has committed up to
// the barrier, which is the offset at which the old records end on each old partition.
//
// A program needs only [Options] and [Status]. The rest is for those who write a gate for a client:
// [Decide] is the decision, and a [Keeper] applies it to the partitions of a [Member].
package keywaygate

import "log/slog"

// DefaultStateTopic is where `keyway grow` records growths, unless it is given --state-topic.
const DefaultStateTopic = "_keyway-growth"

// Options are a gate's settings. The zero value is ready to use.
type Options struct {
	// StateTopic is [DefaultStateTopic] if it is empty.
	StateTopic string
	// OnStatus is called when a topic is first assigned, and whenever its status changes. It runs on
	// the gate's goroutine, so it must return quickly and must not close the consumer.
	OnStatus func(Status)
	// Logger is [slog.Default] if it is nil.
	Logger *slog.Logger
}

// Status tells how many of this member's partitions of one topic wait, and why.
type Status struct {
	Topic   string
	Waiting int
	// Cause is [None] if no partition waits, except that [Unreadable] is always reported.
	Cause Cause
	// Reason is the cause in words. It is empty if the cause is [None].
	Reason string
}

// Cause is why no more partitions are open.
type Cause string

const (
	// None means that the gate waits for nothing.
	None Cause = "none"
	// Unsealed means that the growth has no barrier yet.
	Unsealed Cause = "unsealed"
	// Behind means that the group has not committed up to the barrier.
	Behind Cause = "behind"
	// PastEnd means that the barrier is beyond a partition's end offset.
	PastEnd Cause = "past-end"
	// Unreadable means that the gate cannot read or understand the state topic.
	Unreadable Cause = "unreadable"
)
