package gates

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaygate"
)

func TestFranzRefusesWhatItCannotGate(t *testing.T) {
	for remedy, options := range map[string][]kgo.Opt{
		"add kgo.ConsumerGroup":   {kgo.ConsumeTopics("orders")},
		"use kgo.AutoCommitMarks": {kgo.ConsumerGroup("billing"), kgo.GreedyAutoCommit()},
		"fetch wait":              {kgo.ConsumerGroup("billing"), kgo.FetchMaxWait(0)},
	} {
		options = append(options, kgo.SeedBrokers(brokers))
		_, err := keywayfranz.NewGatedClient(keywaygate.Options{}, options...)
		if err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got %v, expected %q", err, remedy)
		}
	}
}

func TestFranzGatesARegexAndStartsWhereTheProgramSought(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=pending")
	s.write(2, "passed over", "sought")
	c, client := startFranz(s, habits{}, kgo.ConsumeRegex(), kgo.ConsumeTopics("^d.ta-"+s.group))
	c.awaitCause(keywaygate.Unsealed)
	c.expect()
	client.SetOffsets(map[string]map[int32]kgo.EpochOffset{s.topic: {2: {Epoch: -1, Offset: 1}}})
	c.expect()
	if paused := client.PauseFetchPartitions(s.only(0)); !reflect.DeepEqual(paused, s.only(0)) {
		t.Fatalf("the program is said to have paused %v", paused)
	}
	s.record("phase=released")
	c.expect("sought")
}

func TestFranzTakesBackWhatTheEmbeddedClientResumed(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=pending")
	s.write(2, "first", "second")
	c, client := startFranz(s, habits{isLatest: true})
	c.awaitCause(keywaygate.Unsealed)
	c.expect()
	client.Client.ResumeFetchPartitions(s.only(2))
	c.expect()
	if offset := s.committed(2); offset > 0 {
		t.Fatalf("offset %d of a shut partition was committed", offset)
	}
	s.record("phase=released")
	c.expect("first", "second")
}

type clientCounter struct{ made, closed atomic.Int32 }

func (c *clientCounter) OnNewClient(*kgo.Client)    { c.made.Add(1) }
func (c *clientCounter) OnClientClosed(*kgo.Client) { c.closed.Add(1) }

func TestFranzKeepsTheProgramsCallbacksAndHooks(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=pending")
	s.write(2, "passed over", "adjusted")
	var counter clientCounter
	var revoked atomic.Int32
	c, _ := startFranz(s, habits{}, kgo.WithHooks(&counter),
		kgo.OnPartitionsAssigned(func(_ context.Context, client *kgo.Client, _ map[string][]int32) {
			client.PauseFetchPartitions(s.only(2))
		}),
		kgo.OnPartitionsRevoked(func(_ context.Context, _ *kgo.Client, lost map[string][]int32) {
			revoked.Add(int32(len(lost[s.topic])))
		}),
		kgo.AdjustFetchOffsetsFn(func(_ context.Context, given starts) (starts, error) {
			given[s.topic][2] = kgo.NewOffset().At(1)
			return given, nil
		}))
	c.awaitCause(keywaygate.Unsealed)
	c.expect()
	s.record("phase=released")
	c.awaitCause(keywaygate.None)
	c.expect()
	c.resume(s.only(2))
	c.expect("adjusted")
	c.close()
	got := [...]int32{revoked.Load(), counter.made.Load(), counter.closed.Load()}
	if got != [...]int32{3, 1, 1} {
		t.Fatalf("the partitions revoked, and the clients made and closed, are %v", got)
	}
}

// The expected commit is what a client with no gate leaves behind.
func TestFranzCommitsOnRevocationWhatItWouldWithoutAGate(t *testing.T) {
	type poller interface {
		PollRecords(context.Context, int) kgo.Fetches
		MarkCommitRecords(...*kgo.Record)
		Close()
	}
	t.Parallel()
	for name, extra := range map[string][]kgo.Opt{"default": nil, "marks": {kgo.AutoCommitMarks()}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 1)
			s.write(0, "marked", "processed", "in progress", "not polled")
			commitOf := func(open func(...kgo.Opt) poller) int64 {
				s.group += "-next"
				client := open(append(extra, kgo.SeedBrokers(brokers), kgo.ConsumerGroup(s.group),
					kgo.ConsumeTopics(s.topic), kgo.AutoCommitInterval(time.Hour))...)
				for polled := 0; polled < 3; {
					for _, record := range client.PollRecords(background, 1).Records() {
						if polled++; polled == 1 {
							client.MarkCommitRecords(record)
						}
					}
				}
				client.Close()
				return s.committed(0)
			}
			plain := commitOf(func(options ...kgo.Opt) poller { return must(kgo.NewClient(options...)) })
			gated := commitOf(func(options ...kgo.Opt) poller {
				return must(keywayfranz.NewGatedClient(keywaygate.Options{StateTopic: s.state}, options...))
			})
			if gated != plain || gated < 1 || gated > 2 {
				t.Fatalf("the commit is %d with a gate, and %d without", gated, plain)
			}
		})
	}
}

func TestFranzKeepsASeekBackWhileItCommitsPastMarkers(t *testing.T) {
	s := newScene(t, 3)
	s.transact("old", kgo.TryCommit)
	s.record("phase=pending")
	c, client := startFranz(s, habits{isManual: true})
	c.expect("old")
	c.commitAll()
	c.pause(s.only(0))
	client.SetOffsets(map[string]map[int32]kgo.EpochOffset{s.topic: {0: {Epoch: -1, Offset: 0}}})
	s.record("phase=sealed barrier=2,0")
	c.awaitCause(keywaygate.None)
	c.resume(s.only(0))
	c.expect("old", "old")
}

func TestFranzCommitsWhatAStartTimeSkips(t *testing.T) {
	s := newScene(t, 3)
	s.write(0, "skipped")
	s.write(2, "new")
	s.record("phase=sealed barrier=1,0")
	later := kgo.NewOffset().AfterMilli(time.Now().Add(time.Hour).UnixMilli())
	franzWith(kgo.ConsumeResetOffset(later))(s, habits{}).expect("new")
}

func TestFranzGatesWhileAPollBlocksRebalances(t *testing.T) {
	s := newScene(t, 3)
	s.transact("old", kgo.TryCommit)
	s.write(2, "new")
	s.record("phase=sealed barrier=2,0")
	c := &consumer{scene: s}
	client := c.franzClient(habits{isManual: true}, kgo.BlockRebalanceOnPoll())
	eventually(t, "both records arrive", func() bool {
		defer client.AllowRebalance()
		pollBriefly(client).EachRecord(func(record *kgo.Record) { c.receive(record.Value) })
		check(client.CommitUncommittedOffsets(background))
		return len(c.received()) == 2
	})
	c.expect("old", "new")
}
