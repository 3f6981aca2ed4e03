// A real claim fetches before the gate pauses it only in a rare race, so these tests use a stand-in.

package keywaysarama

import (
	"context"
	"slices"
	"testing"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

type endlessSession struct{ sarama.ConsumerGroupSession }

func (endlessSession) Context() context.Context { return context.Background() }

func claimWith(offsets ...int64) replayedClaim {
	messages := make(chan *sarama.ConsumerMessage, len(offsets))
	for _, offset := range offsets {
		messages <- &sarama.ConsumerMessage{Offset: offset}
	}
	close(messages)
	return replayedClaim{messages: messages}
}

func TestARevokedClaimDropsItsEarlyMessages(t *testing.T) {
	early, isOpen := awaitOpening(endlessSession{}, claimWith(0, 1), &keywaygate.Assignment{})
	if isOpen || len(early) > 0 {
		t.Fatalf("got %d messages, and open is %t", len(early), isOpen)
	}
}

func TestEarlyMessagesComeFirst(t *testing.T) {
	early := []*sarama.ConsumerMessage{{Offset: 0}, {Offset: 1}}
	var offsets []int64
	for message := range replay(early, claimWith(2, 3), nil).Messages() {
		offsets = append(offsets, message.Offset)
	}
	if !slices.Equal(offsets, []int64{0, 1, 2, 3}) {
		t.Fatalf("got the offsets %v", offsets)
	}
}
