// This file wraps the program's handler, which gets a claim only when its partition is open.

package keywaysarama

import (
	"errors"
	"fmt"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

type gatedHandler struct {
	group   *gatedGroup
	program sarama.ConsumerGroupHandler
}

// Setup runs the program's Setup last, so that the offsets that it marks take precedence.
func (h gatedHandler) Setup(session sarama.ConsumerGroupSession) error {
	gated := &gatedSession{
		ConsumerGroupSession: session, group: h.group, admitted: map[keywaygate.Place]*admission{},
	}
	h.group.mutex.Lock()
	h.group.session = gated
	h.group.mutex.Unlock()
	gated.admit(keywaygate.Places(session.Claims())...)
	return h.program.Setup(session)
}

func (h gatedHandler) Cleanup(session sarama.ConsumerGroupSession) error {
	h.group.mutex.Lock()
	gated := h.group.session
	h.group.session = nil
	h.group.mutex.Unlock()
	gated.dismissAll()
	return h.program.Cleanup(session)
}

// ConsumeClaim blocks while the partition is shut, because returning would end the session.
func (h gatedHandler) ConsumeClaim(
	session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim,
) error {
	gated := h.group.currentSession()
	place := keywaygate.Place{Topic: claim.Topic(), Partition: claim.Partition()}
	admitted := gated.find(place)
	if admitted == nil {
		admitted = gated.admit(place)[0]
	}
	defer gated.dismiss(place)

	var early []*sarama.ConsumerMessage
	if !admitted.Verdict().IsOpen {
		fetcher, canPause := claim.(pausable)
		if !canPause {
			return errors.New("keyway: the gate cannot pause a claim of this version of sarama: " +
				"upgrade keyway")
		}
		var isOpen bool
		h.group.shutClaim(place, fetcher)
		early, isOpen = awaitOpening(session, claim, admitted.Assignment)
		h.group.liftClaim(place)
		if !isOpen {
			return nil
		}
	}
	if claim.InitialOffset() == sarama.OffsetNewest {
		if admitted.Verdict().FromBeginning {
			// A claim cannot seek. So end the session, and the next one starts at the beginning.
			if isNew, err := gated.markStart(admitted); err != nil {
				return fmt.Errorf("keyway: the gate cannot find the partition's beginning: %w", err)
			} else if isNew {
				return nil
			}
		}
		h.group.mutex.Lock()
		admitted.SetSkippedTo(h.group.newest[place])
		h.group.mutex.Unlock()
	}
	if len(early) > 0 {
		claim = replay(early, claim, admitted.Revoked())
	}
	return h.program.ConsumeClaim(session, claim)
}

type pausable interface {
	Pause()
	IsPaused() bool
}

func (g *gatedGroup) shutClaim(place keywaygate.Place, fetcher pausable) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.shut[place] = fetcher.IsPaused()
	fetcher.Pause()
}

// liftClaim ends the gate's pause, and leaves the program's.
func (g *gatedGroup) liftClaim(place keywaygate.Place) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	isPausedByProgram := g.shut[place]
	delete(g.shut, place)
	if !isPausedByProgram {
		g.resume([]keywaygate.Place{place})
	}
}

// awaitOpening returns the messages that sarama fetched before the claim was paused. It has to take
// them, because only the channel's closing tells that a cooperative rebalance has revoked the claim.
func awaitOpening(
	session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim, at *keywaygate.Assignment,
) (early []*sarama.ConsumerMessage, isOpen bool) {
	for {
		select {
		case <-at.Opened():
			return early, true
		case <-session.Context().Done():
			return nil, false
		case message, isClaimed := <-claim.Messages():
			if !isClaimed {
				return nil, false
			}
			early = append(early, message)
		}
	}
}

type replayedClaim struct {
	sarama.ConsumerGroupClaim
	messages chan *sarama.ConsumerMessage
}

func (c replayedClaim) Messages() <-chan *sarama.ConsumerMessage { return c.messages }

// replay returns a claim that has the early messages, and then those of the given claim.
func replay(
	early []*sarama.ConsumerMessage, claim sarama.ConsumerGroupClaim, abandoned <-chan struct{},
) sarama.ConsumerGroupClaim {
	messages := make(chan *sarama.ConsumerMessage, cap(claim.Messages()))
	send := func(message *sarama.ConsumerMessage) bool {
		select {
		case messages <- message:
			return true
		case <-abandoned:
			return false
		}
	}
	go func() {
		defer close(messages)
		for _, message := range early {
			if !send(message) {
				return
			}
		}
		for message := range claim.Messages() {
			if !send(message) {
				return
			}
		}
	}()
	return replayedClaim{claim, messages}
}
