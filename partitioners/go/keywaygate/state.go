// This file reads the state topic. A fenced broker keeps answering with what it last knew, which
// could open a gate too early. "Writing a gate" in docs/gates.md has the steps that prevent this.

package keywaygate

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"slices"
	"time"
)

const (
	brokersPerRead  = 4
	stateFetchBytes = 1 << 20
)

var errNotListed = errors.New("the brokers that the gate asked do not list the assigned partitions")

// stateTopic belongs to the keeper's goroutine.
type stateTopic struct {
	name    string
	cluster *cluster

	histories  map[string]History
	start, end int64
	// witness is the metadata that the last read began with, or is empty if that read failed. The
	// histories include every growth up to its partition counts.
	witness Metadata
	// failure is why the witness does not list every assigned partition, or nil if it does.
	failure error

	// source is the broker that gave the last complete witness.
	source   string
	chosenAt time.Time
}

// read takes the partition count that each topic needs. It leaves a source that is older than
// maxAge for another broker, because a source that has been fenced never shows the seal.
func (s *stateTopic) read(ctx context.Context, needed map[string]int32, maxAge time.Duration) {
	topics := []string{s.name}
	for topic := range needed {
		if topic != s.name {
			topics = append(topics, topic)
		}
	}
	s.witness, s.failure = Metadata{}, nil
	var tried []string
	hasCompleteView := false
	for len(tried) < brokersPerRead && ctx.Err() == nil {
		address := s.source
		if address == "" || len(tried) > 0 || time.Since(s.chosenAt) > maxAge {
			if address = s.anotherBroker(tried); address == "" {
				break
			}
			s.chosenAt = time.Now()
		}
		tried = append(tried, address)
		view, err := ask(ctx, s.cluster, address, func(ctx context.Context, b Broker) (Metadata, error) {
			return b.Metadata(ctx, topics)
		})
		if err != nil {
			// What another broker has said is more telling than that this one is down.
			if s.failure == nil {
				s.failure = err
			}
			continue
		}
		isComplete := covers(view, needed)
		if isComplete || !hasCompleteView {
			s.cluster.setView(view)
			hasCompleteView = isComplete
		}
		if s.failure = s.catchUp(ctx, view); s.failure != nil {
			continue
		}
		s.witness = view
		if isComplete {
			s.source = address
			return
		}
		s.failure = errNotListed
	}
	s.source = ""
	if s.failure == nil {
		s.failure = errors.New("the consumer knows no broker")
	}
}

func covers(view Metadata, needed map[string]int32) bool {
	for topic, count := range needed {
		if view.countOf(topic) < count {
			return false
		}
	}
	return true
}

// anotherBroker returns an address that was not tried, or "" if there is none.
func (s *stateTopic) anotherBroker(tried []string) string {
	var listed []string
	for _, address := range s.cluster.currentView().Addresses {
		listed = append(listed, address)
	}
	pools := [][]string{listed, slices.Clone(s.cluster.member.Seeds())}
	// The last try goes to a seed, in case all the brokers have new addresses.
	if len(tried) == brokersPerRead-1 {
		slices.Reverse(pools)
	}
	for _, pool := range pools {
		pool = slices.DeleteFunc(pool, func(each string) bool { return slices.Contains(tried, each) })
		if at := slices.Index(pool, s.source); at >= 0 && len(pool) > 1 {
			pool = slices.Delete(pool, at, at+1)
		}
		if len(pool) > 0 {
			return pool[rand.Intn(len(pool))]
		}
	}
	return ""
}

func (s *stateTopic) catchUp(ctx context.Context, view Metadata) error {
	start, end, err := s.bounds(ctx, view)
	if err != nil {
		return err
	}
	// Neither an out-of-date broker nor a deletion of records may open a gate.
	if end < s.end || s.end > 0 && start > s.start {
		return fmt.Errorf("%s has lost records that were read from it earlier", s.name)
	}
	if end == s.end {
		return nil
	}
	histories, err := s.readHistories(ctx, view, start, end)
	if err == nil {
		s.histories, s.start, s.end = histories, max(s.start, start), end
	}
	return err
}

// bounds returns the state topic's start and end offsets, which are 0 if it does not exist.
func (s *stateTopic) bounds(ctx context.Context, view Metadata) (start, end int64, err error) {
	described, exists := view.Topics[s.name]
	if !exists || described.Err != nil {
		return 0, 0, described.Err
	}
	address, epoch, err := view.leaderOf(Place{s.name, 0})
	if err != nil {
		return 0, 0, err
	}
	offsetAt := func(timestamp int64) (int64, error) {
		request := OffsetsRequest{Topic: s.name, Epochs: map[int32]int32{0: epoch}, Timestamp: timestamp}
		offsets, err := s.cluster.listOffsets(ctx, address, request)
		if _, isKnown := offsets[0]; err == nil && !isKnown {
			err = fmt.Errorf("the leader of %s gave no offset", s.name)
		}
		return offsets[0], err
	}
	if end, err = offsetAt(LogEnd); err == nil {
		start, err = offsetAt(LogStart)
	}
	return start, end, err
}

func (s *stateTopic) readHistories(
	ctx context.Context, view Metadata, start, end int64,
) (map[string]History, error) {
	histories := map[string]History{}
	request := FetchRequest{Place: Place{s.name, 0}, MaxBytes: stateFetchBytes, WithRecords: true}
	for position := start; position < end; {
		request.Offset = position
		fetched, err := s.cluster.fetch(ctx, view, request)
		if err != nil {
			return nil, err
		}
		for _, batch := range fetched.Batches {
			for _, record := range batch.Records {
				if !batch.IsControl && position <= record.Offset && record.Offset < end {
					history := histories[string(record.Key)]
					history.Apply(record.Offset, string(record.Value))
					histories[string(record.Key)] = history
				}
			}
			position = max(position, batch.LastOffset+1)
		}
		if position == request.Offset {
			return nil, fmt.Errorf("the leader of %s gave no record at offset %d", s.name, position)
		}
	}
	return histories, nil
}
