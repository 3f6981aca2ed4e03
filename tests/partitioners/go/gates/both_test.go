// This file has what both gates must do, under every rebalance protocol.

package gates

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywaygate"
)

func TestTheStatusFollowsAGrowthOfARunningConsumer(t *testing.T) {
	forEachVariant(t, 2, func(s *scene, start starter) {
		s.commit(0, 0)
		s.write(0, "old")
		c := start(s, habits{isLatest: true, isManual: true})
		c.expect("old")
		expectStatus := func(cause keywaygate.Cause, waiting int, words string) {
			status := c.awaitCause(cause)
			if status.Topic != s.topic || status.Waiting != waiting || !strings.Contains(status.Reason, words) {
				s.Fatalf("the status is %+v", status)
			}
		}
		expectStatus(keywaygate.None, 0, "")
		s.record("phase=pending")
		s.addPartition()
		s.write(2, "new")
		expectStatus(keywaygate.Unsealed, 1, "the growth from 2 partitions is not sealed yet")
		s.record("phase=sealed barrier=9,0")
		expectStatus(keywaygate.PastEnd, 1, "grow --release")
		s.record("phase=sealed barrier=1,0")
		expectStatus(keywaygate.Behind, 1, "has yet to commit 1 offsets")
		time.Sleep(quietTime)
		if slices.Contains(c.received(), "new") || s.committed(0) != 0 {
			s.Fatal("the gate went on before the program had committed")
		}
		c.commitAll()
		expectStatus(keywaygate.None, 0, "")
		eventually(s.T, "the new record arrives", func() bool { return slices.Contains(c.received(), "new") })
	})
}

func TestAResumeDoesNotOpenAndAPauseOutlastsTheOpening(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.record("phase=pending")
		s.write(0, "old")
		s.write(2, "new")
		c := start(s, habits{})
		c.expect("old")
		c.pause(s.only(2))
		c.resume(s.only(0, 1, 2))
		c.expect("old")
		c.pause(s.only(2))
		s.record("phase=sealed barrier=1,0")
		c.awaitCause(keywaygate.None)
		c.expect("old")
		c.resume(s.only(2))
		c.expect("old", "new")
	})
}

func TestMarkersAreCommittedOnlyAfterTheProgramsRecords(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.transact("kept", kgo.TryCommit)
		s.transact("aborted", kgo.TryAbort)
		s.record("phase=sealed barrier=4,0")
		s.write(2, "new")
		c := start(s, habits{isManual: true})
		c.expect("kept")
		if offset := s.committed(0); offset != -1 {
			s.Fatalf("the gate committed %d for the program", offset)
		}
		c.commitAll()
		c.expect("kept", "new")
		c.commitAll()
		if offset := s.committed(0); offset != 4 {
			s.Fatalf("the commit went back to %d", offset)
		}
	})
}

func TestAutomaticCommitsKeepTheCommitPastMarkers(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.transact("kept", kgo.TryCommit)
		s.record("phase=sealed barrier=2,0")
		s.write(2, "new")
		c := start(s, habits{})
		c.expect("kept", "new")
		c.close()
		if offset := s.committed(0); offset != 2 {
			s.Fatalf("the commit went back to %d", offset)
		}
	})
}

func TestRecordsOfAPausedOldPartitionAreNotCommitted(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.record("phase=pending")
		s.write(0, "skipped")
		s.write(2, "new")
		c := start(s, habits{isLatest: true})
		eventually(s.T, "partition 0 starts", c.hasStarted.Load)
		c.pause(s.only(0))
		c.expect()
		s.write(0, "old")
		s.record("phase=sealed barrier=2,0")
		c.awaitCause(keywaygate.Behind)
		c.expect()
		c.resume(s.only(0))
		c.expect("old", "new")
	})
}

func TestWhatLatestSkipsAfterAnExpiredCommitIsCommitted(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.write(0, "read", "expired", "skipped")
		s.commit(0, 1)
		s.deleteBefore(s.topic, 2)
		s.record("phase=sealed barrier=3,0")
		s.write(2, "new")
		start(s, habits{isLatest: true}).expect("new")
	})
}

func TestShutPartitionsMoveBetweenMembers(t *testing.T) {
	forEachVariant(t, 6, func(s *scene, start starter) {
		s.record("phase=pending")
		for partition := int32(2); partition < 6; partition++ {
			s.write(partition, "new")
		}
		first := start(s, habits{isLatest: true})
		first.awaitCause(keywaygate.Unsealed)
		second := start(s, habits{isLatest: true})
		eventually(s.T, "both members wait", func() bool {
			own, other := first.status().Waiting, second.status().Waiting
			return own > 0 && other > 0 && own+other == 4
		})
		first.expect()
		first.close()
		if status := first.status(); status.Waiting != 0 {
			s.Fatalf("a closed member's status is %+v", status)
		}
		eventually(s.T, "one member has all", func() bool { return second.status().Waiting == 4 })
		second.expect()
		s.record("phase=released")
		second.expect("new", "new", "new", "new")
	})
}

// The consumers start on a state topic with a damaged record, which a longer one then replaces.
func TestAnUnreadableStateOnlyPostponesTheChoiceOfAStart(t *testing.T) {
	forEachVariant(t, 3, func(s *scene, start starter) {
		s.write(1, "skipped")
		s.write(2, "new")
		s.record("phase=damaged")
		c := start(s, habits{isLatest: true})
		if status := c.awaitCause(keywaygate.Unreadable); status.Waiting != 2 {
			s.Fatalf("the status is %+v", status)
		}
		c.expect()
		s.deleteState()
		s.create(s.state, 1)
		s.admin, s.head = s.producer(kgo.DisableIdempotentWrite()), -1
		s.record("phase=pending")
		s.record("phase=released")
		c.expect("new")
		s.write(1, "later")
		c.expect("new", "later")
	})
}
