// This file tells the keeper about a session's claims, and starts a growth's new partitions at their
// beginning.

package keywaysarama

import (
	"sync"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

type gatedSession struct {
	sarama.ConsumerGroupSession
	group *gatedGroup

	mutex    sync.Mutex
	admitted map[keywaygate.Place]*admission
}

type admission struct {
	*keywaygate.Assignment
	generation int32
	// markedStart is the log start offset that the gate has marked, or -1. It is set before the
	// claim starts, and only the claim's goroutine uses it afterwards.
	markedStart int64
}

// admit waits for the first verdicts, because sarama is about to choose the initial offsets.
func (s *gatedSession) admit(places ...keywaygate.Place) []*admission {
	var admissions []*admission
	s.mutex.Lock()
	for _, assignment := range s.group.keeper.Assign(places...) {
		each := &admission{Assignment: assignment, generation: s.GenerationID(), markedStart: -1}
		admissions, s.admitted[each.Place] = append(admissions, each), each
	}
	s.mutex.Unlock()
	startsAtNewest := s.group.client.Config().Consumer.Offsets.Initial == sarama.OffsetNewest
	for _, each := range admissions {
		select {
		case <-each.Judged():
		case <-each.Revoked():
		case <-s.Context().Done():
			return admissions
		}
		if verdict := each.Verdict(); startsAtNewest && verdict.FromBeginning && !verdict.IsInDoubt {
			// If this fails, ConsumeClaim notices that the claim starts at OffsetNewest.
			_, _ = s.markStart(each)
		}
	}
	return admissions
}

// markStart has no effect on a partition with a valid commit, since a mark never moves back.
func (s *gatedSession) markStart(each *admission) (isNew bool, err error) {
	start, err := s.group.client.GetOffset(each.Topic, each.Partition, sarama.OffsetOldest)
	if err != nil || start == each.markedStart {
		return false, err
	}
	s.MarkOffset(each.Topic, each.Partition, start, "")
	each.markedStart = start
	return true, nil
}

func (s *gatedSession) find(place keywaygate.Place) *admission {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.admitted[place]
}

// admitIfNew distrusts an earlier generation's admission, whose claim may have been revoked before
// it reached the handler.
func (s *gatedSession) admitIfNew(place keywaygate.Place) {
	if earlier := s.find(place); earlier == nil || earlier.generation != s.GenerationID() {
		s.admit(place)
	}
}

func (s *gatedSession) dismiss(place keywaygate.Place) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.group.keeper.Revoke(place)
	delete(s.admitted, place)
}

func (s *gatedSession) dismissAll() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for place := range s.admitted {
		s.group.keeper.Revoke(place)
	}
	clear(s.admitted)
}
