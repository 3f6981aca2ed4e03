// This file has the gated consumer group: what a program calls, and what it overrides in sarama.

package keywaysarama

import (
	"context"
	"errors"
	"sync"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
)

// NewGatedGroup is [sarama.NewConsumerGroup] with a gate, which keeps the partitions of a growth from
// the handler until the group has committed up to the barrier.
func NewGatedGroup(
	gate keywaygate.Options, addresses []string, groupID string, config *sarama.Config,
) (sarama.ConsumerGroup, error) {
	if config == nil {
		config = sarama.NewConfig()
	}
	if err := checkGateable(groupID, config); err != nil {
		return nil, err
	}
	client, err := sarama.NewClient(addresses, config)
	if err != nil {
		return nil, err
	}
	group, err := newGatedGroup(gate, groupID, client, addresses)
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	group.ownsClient = true
	return group, nil
}

// NewGatedGroupFromClient is [sarama.NewConsumerGroupFromClient] with a gate. Close the client after
// the group.
func NewGatedGroupFromClient(
	gate keywaygate.Options, groupID string, client sarama.Client,
) (sarama.ConsumerGroup, error) {
	if client == nil {
		return nil, sarama.ConfigurationError("keyway: the client must not be nil")
	}
	if err := checkGateable(groupID, client.Config()); err != nil {
		return nil, err
	}
	group, err := newGatedGroup(gate, groupID, client, nil)
	if err != nil {
		return nil, err
	}
	return group, nil
}

func checkGateable(groupID string, config *sarama.Config) error {
	if groupID == "" {
		return sarama.ConfigurationError("keyway: a gate waits for a consumer group's commits, " +
			"but the group id is empty: give one")
	}
	if !config.Version.IsAtLeast(sarama.V2_1_0_0) {
		return sarama.ConfigurationError("keyway: a gate needs the requests of Kafka 2.1, " +
			"but Config.Version is " + config.Version.String() + ": set it to V2_1_0_0 or later")
	}
	return nil
}

type gatedGroup struct {
	sarama.ConsumerGroup

	id         string
	client     sarama.Client
	seeds      []string
	ownsClient bool
	keeper     *keywaygate.Keeper
	member     *member
	closeOnce  sync.Once

	mutex sync.Mutex
	// session is nil between sessions.
	session *gatedSession
	// shut has the claims that the gate has paused, and whether the program has paused each too.
	shut map[keywaygate.Place]bool
	// newest has an entry for every partition that was ever claimed: its end when that last happened.
	newest map[keywaygate.Place]int64
}

func newGatedGroup(
	gate keywaygate.Options, id string, client sarama.Client, seeds []string,
) (group *gatedGroup, err error) {
	group = &gatedGroup{
		id: id, client: client, seeds: seeds,
		shut: map[keywaygate.Place]bool{}, newest: map[keywaygate.Place]int64{},
	}
	group.ConsumerGroup, err = sarama.NewConsumerGroupFromClient(id, watchedClient{client, group})
	if err != nil {
		return nil, err
	}
	group.member = &member{group: group}
	group.keeper = keywaygate.NewKeeper(group.member, gate)
	return group, nil
}

func (g *gatedGroup) Consume(
	ctx context.Context, topics []string, handler sarama.ConsumerGroupHandler,
) error {
	return g.ConsumerGroup.Consume(ctx, topics, gatedHandler{g, handler})
}

func (g *gatedGroup) Close() (err error) {
	g.closeOnce.Do(func() {
		err = g.ConsumerGroup.Close()
		g.keeper.Close()
		g.member.close()
		if g.ownsClient {
			err = errors.Join(err, g.client.Close())
		}
	})
	return err
}

func (g *gatedGroup) Pause(partitions map[string][]int32) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, place := range keywaygate.Places(partitions) {
		if _, isShut := g.shut[place]; isShut {
			g.shut[place] = true
		}
	}
	g.ConsumerGroup.Pause(partitions)
}

func (g *gatedGroup) PauseAll() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for place := range g.shut {
		g.shut[place] = true
	}
	g.ConsumerGroup.PauseAll()
}

func (g *gatedGroup) Resume(partitions map[string][]int32) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.resume(keywaygate.Places(partitions))
}

func (g *gatedGroup) ResumeAll() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.shut) == 0 {
		g.ConsumerGroup.ResumeAll()
		return
	}
	places := make([]keywaygate.Place, 0, len(g.newest))
	for place := range g.newest {
		places = append(places, place)
	}
	g.resume(places)
}

// resume leaves a shut partition to be resumed when it opens. The caller holds the mutex.
func (g *gatedGroup) resume(places []keywaygate.Place) {
	open := map[string][]int32{}
	for _, place := range places {
		if _, isShut := g.shut[place]; isShut {
			g.shut[place] = false
		} else {
			open[place.Topic] = append(open[place.Topic], place.Partition)
		}
	}
	g.ConsumerGroup.Resume(open)
}

func (g *gatedGroup) currentSession() *gatedSession {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.session
}

// watchedClient sees what sarama does for a claim before it calls the handler.
type watchedClient struct {
	sarama.Client
	group *gatedGroup
}

// GetOffset notes the offset that OffsetNewest stands for, which a claim does not tell.
func (c watchedClient) GetOffset(topic string, partition int32, timestamp int64) (int64, error) {
	offset, err := c.Client.GetOffset(topic, partition, timestamp)
	if err == nil && timestamp == sarama.OffsetNewest {
		c.group.mutex.Lock()
		defer c.group.mutex.Unlock()
		c.group.newest[keywaygate.Place{Topic: topic, Partition: partition}] = offset
	}
	return offset, err
}

// PartitionNotReadable is sarama's last call before it chooses a claim's initial offset. It stands in
// for Setup, which is not called for the claims that a cooperative rebalance adds. Versions of sarama
// that lack the method have no cooperative rebalances.
func (c watchedClient) PartitionNotReadable(topic string, partition int32) bool {
	client, hasMethod := c.Client.(interface{ PartitionNotReadable(string, int32) bool })
	if hasMethod && client.PartitionNotReadable(topic, partition) {
		return true
	}
	if session := c.group.currentSession(); session != nil {
		session.admitIfNew(keywaygate.Place{Topic: topic, Partition: partition})
	}
	return false
}
