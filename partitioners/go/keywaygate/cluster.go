// This file keeps the gate's own connections, and sends each request to its partition's leader.

package keywaygate

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"
)

const connectionIdleTime = time.Minute

// cluster is safe for concurrent use.
type cluster struct {
	member Member

	mutex       sync.Mutex
	connections map[string]*connection
	// view names the leaders of the assigned topics. It is replaced, and never changed in place.
	view     Metadata
	isClosed bool
}

type connection struct {
	Broker
	usedAt time.Time
}

func ask[Answer any](
	ctx context.Context, c *cluster, address string,
	send func(context.Context, Broker) (Answer, error),
) (answer Answer, err error) {
	broker, err := c.brokerAt(address)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	return send(ctx, broker)
}

func (c *cluster) brokerAt(address string) (Broker, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.isClosed {
		return nil, context.Canceled
	}
	if c.connections[address] == nil {
		broker, err := c.member.Broker(address)
		if err != nil {
			return nil, err
		}
		c.connections[address] = &connection{Broker: broker}
	}
	c.connections[address].usedAt = time.Now()
	return c.connections[address].Broker, nil
}

func (c *cluster) closeIdleConnections() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for address, each := range c.connections {
		if c.isClosed || time.Since(each.usedAt) > connectionIdleTime {
			each.Close()
			delete(c.connections, address)
		}
	}
}

func (c *cluster) close() {
	c.mutex.Lock()
	c.isClosed = true
	c.mutex.Unlock()
	c.closeIdleConnections()
}

func (c *cluster) currentView() Metadata {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.view
}

func (c *cluster) setView(view Metadata) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.view = view
}

func (m Metadata) countOf(topic string) int32 { return int32(len(m.Topics[topic].Leaders)) }

func (m Metadata) leaderOf(place Place) (address string, epoch int32, err error) {
	leader, isListed := m.Topics[place.Topic].Leaders[place.Partition]
	if address = m.Addresses[leader.ID]; !isListed || address == "" {
		return "", 0, fmt.Errorf("partition %d of %s has no leader", place.Partition, place.Topic)
	}
	return address, leader.Epoch, nil
}

func (c *cluster) listOffsets(
	ctx context.Context, address string, request OffsetsRequest,
) (Offsets, error) {
	return ask(ctx, c, address, func(ctx context.Context, broker Broker) (Offsets, error) {
		return broker.ListOffsets(ctx, request)
	})
}

// knownOffsets asks all the leaders at once, and omits the partitions that do not answer.
func (c *cluster) knownOffsets(
	ctx context.Context, topic string, partitions []int32, timestamp int64, onlyCommitted bool,
) Offsets {
	view, epochsByLeader := c.currentView(), map[string]map[int32]int32{}
	for _, partition := range partitions {
		if address, epoch, err := view.leaderOf(Place{topic, partition}); err == nil {
			if epochsByLeader[address] == nil {
				epochsByLeader[address] = map[int32]int32{}
			}
			epochsByLeader[address][partition] = epoch
		}
	}
	answers := make(chan Offsets)
	for address, epochs := range epochsByLeader {
		go func(address string, request OffsetsRequest) {
			offsets, _ := c.listOffsets(ctx, address, request)
			answers <- offsets
		}(address, OffsetsRequest{topic, epochs, timestamp, onlyCommitted})
	}
	known := Offsets{}
	for range epochsByLeader {
		maps.Copy(known, <-answers)
	}
	return known
}

// fetch fills in the request's topic id and leader epoch from the view.
func (c *cluster) fetch(ctx context.Context, view Metadata, request FetchRequest) (Fetched, error) {
	address, epoch, err := view.leaderOf(request.Place)
	if err != nil {
		return Fetched{}, err
	}
	request.TopicID, request.Epoch = view.Topics[request.Topic].ID, epoch
	return ask(ctx, c, address, func(ctx context.Context, broker Broker) (Fetched, error) {
		return broker.Fetch(ctx, request)
	})
}
