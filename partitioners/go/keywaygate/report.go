// This file tells the program and its log why partitions wait.

package keywaygate

import (
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"time"
)

const reminderInterval = 30 * time.Second

var digits = regexp.MustCompile(`[0-9]+`)

// finding is the outcome of one look at one topic.
type finding struct {
	topic      string
	shut       int
	lowestShut int32
	cause      Cause
	reason     string
	// failure is why the keeper could not check or advance the group's commits.
	failure error
}

func (k *Keeper) reasonFor(topic string, decision Decision) string {
	if decision.Cause == None {
		return ""
	}
	if decision.Cause == Unreadable {
		cause := k.state.histories[topic].fault
		if cause == nil {
			cause = k.state.failure
		}
		return fmt.Sprintf("the gate cannot read the state topic %s: %v", k.state.name, cause)
	}
	awaited := fmt.Sprintf("the growth from %d partitions", decision.awaited.from)
	switch decision.Cause {
	case Unsealed:
		return awaited + " is not sealed yet"
	case PastEnd:
		return "the barrier of " + awaited + " is past a partition's log end offset. " +
			"If the topic was deleted and recreated, run `keyway grow --release`"
	}
	var total int64
	for _, offsets := range decision.ToGo {
		total += offsets
	}
	return fmt.Sprintf("the group has yet to commit %d offsets to reach the barrier of %s. "+
		"It is furthest behind on partition %d",
		total, awaited, slices.Index(decision.ToGo, slices.Max(decision.ToGo)))
}

// reporter belongs to the keeper's goroutine.
type reporter struct {
	options Options
	topics  map[string]*reported
}

type reported struct {
	status Status
	// warning is the last warning without its numbers. It is empty if the gate has opened since.
	warning  string
	warnedAt time.Time
}

func (r *reporter) report(found finding) {
	if r.topics[found.topic] == nil {
		r.topics[found.topic] = &reported{}
	}
	last := r.topics[found.topic]
	if found.failure != nil {
		found.reason += ". Also, the gate cannot check the group's progress: " + found.failure.Error()
	}
	status := Status{Topic: found.topic, Cause: None}
	if found.shut > 0 || found.cause == Unreadable {
		status = Status{found.topic, found.shut, found.cause, found.reason}
	}
	r.publish(last, status)

	if status.Cause != None || found.failure != nil {
		r.warn(last, found)
	} else if last.warning != "" {
		r.logger().Info(fmt.Sprintf("keyway: topic %s: the gate is open", found.topic))
		last.warning = ""
	}
}

func (r *reporter) warn(last *reported, found finding) {
	effect := "a new partition would stay paused"
	if found.shut > 0 {
		effect = fmt.Sprintf("partitions from %d up stay paused", found.lowestShut)
	}
	warning := fmt.Sprintf("keyway: topic %s: %s, because %s", found.topic, effect, found.reason)
	kind := digits.ReplaceAllString(warning, "")
	if kind != last.warning || time.Since(last.warnedAt) > reminderInterval {
		r.logger().Warn(warning)
		last.warning, last.warnedAt = kind, time.Now()
	}
}

// keepOnly reports that nothing waits on the topics that are no longer assigned.
func (r *reporter) keepOnly(assigned map[string]int32) {
	for topic, last := range r.topics {
		if _, isAssigned := assigned[topic]; !isAssigned {
			r.publish(last, Status{Topic: topic, Cause: None})
			delete(r.topics, topic)
		}
	}
}

func (r *reporter) publish(last *reported, status Status) {
	if status != last.status && r.options.OnStatus != nil {
		r.options.OnStatus(status)
	}
	last.status = status
}

func (r *reporter) logger() *slog.Logger {
	if r.options.Logger != nil {
		return r.options.Logger
	}
	return slog.Default()
}
