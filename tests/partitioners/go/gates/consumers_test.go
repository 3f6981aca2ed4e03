package gates

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kgo"

	"keyway.invalid/keyway/keywayfranz"
	"keyway.invalid/keyway/keywaygate"
	"keyway.invalid/keyway/keywaysarama"
)

// habits are the settings that both clients have.
type habits struct{ isLatest, isManual bool }

// consumer is a running program with either client.
type consumer struct {
	*scene
	pause, resume func(map[string][]int32)
	close         func()

	mutex    sync.Mutex
	values   []string
	statuses []keywaygate.Status
	// hasStarted is set once the client has chosen where partition 0 starts.
	hasStarted atomic.Bool
	// commitAll commits the records received so far, if the commits are manual.
	commitAll func()
}

type starts = map[string]map[int32]kgo.Offset

type starter func(*scene, habits) *consumer

// variants has each client under each of its rebalance protocols.
var variants = map[string]starter{
	"franz-go/eager":       franzWith(kgo.Balancers(kgo.RoundRobinBalancer())),
	"franz-go/cooperative": franzWith(),
	"sarama/eager":         saramaWith(sarama.NewBalanceStrategyRoundRobin),
}

func forEachVariant(t *testing.T, partitions int32, test func(*scene, starter)) {
	t.Parallel()
	for name, start := range variants {
		t.Run(name, func(t *testing.T) { test(newScene(t, partitions), start) })
	}
}

func (c *consumer) options() keywaygate.Options {
	return keywaygate.Options{
		StateTopic: c.state,
		Logger:     slog.New(slog.NewTextHandler(c.Output(), nil)),
		OnStatus: func(status keywaygate.Status) {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.statuses = append(c.statuses, status)
		},
	}
}

func (c *consumer) receive(value []byte) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.values = append(c.values, string(value))
}

func (c *consumer) received() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clone(c.values)
}

func (c *consumer) status() (latest keywaygate.Status) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.statuses) > 0 {
		latest = c.statuses[len(c.statuses)-1]
	}
	return latest
}

func (c *consumer) awaitCause(cause keywaygate.Cause) keywaygate.Status {
	c.Helper()
	var status keywaygate.Status
	eventually(c.T, "the cause is "+string(cause), func() bool {
		status = c.status()
		return status.Cause == cause
	})
	return status
}

// expect waits for the values, and then makes sure that no more arrive.
func (c *consumer) expect(values ...string) {
	c.Helper()
	eventually(c.T, "the records arrive", func() bool { return len(c.received()) >= len(values) })
	time.Sleep(quietTime)
	if got := c.received(); !slices.Equal(got, values) {
		c.Fatalf("received %q, expected %q", got, values)
	}
}

func franzWith(options ...kgo.Opt) starter {
	return func(s *scene, h habits) *consumer {
		c, _ := startFranz(s, h, options...)
		return c
	}
}

func (c *consumer) franzClient(h habits, extra ...kgo.Opt) *keywayfranz.GatedClient {
	options := []kgo.Opt{
		kgo.SeedBrokers(brokers), kgo.ConsumerGroup(c.group), kgo.ConsumeTopics(c.topic),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(100 * time.Millisecond),
		kgo.HeartbeatInterval(200 * time.Millisecond), kgo.AutoCommitInterval(100 * time.Millisecond),
		kgo.AdjustFetchOffsetsFn(func(_ context.Context, given starts) (starts, error) {
			c.hasStarted.Store(true)
			return given, nil
		}),
		kgo.MetadataMinAge(100 * time.Millisecond), kgo.MetadataMaxAge(500 * time.Millisecond),
	}
	if h.isLatest {
		options = append(options, kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd()))
	}
	if h.isManual {
		options = append(options, kgo.DisableAutoCommit())
	}
	client := must(keywayfranz.NewGatedClient(c.options(), append(options, extra...)...))
	c.close = sync.OnceFunc(client.Close)
	c.Cleanup(c.close)
	return client
}

func startFranz(s *scene, h habits, extra ...kgo.Opt) (*consumer, *keywayfranz.GatedClient) {
	c := &consumer{scene: s}
	client := c.franzClient(h, extra...)
	c.pause = func(partitions map[string][]int32) { client.PauseFetchPartitions(partitions) }
	c.resume = client.ResumeFetchPartitions
	c.commitAll = func() { check(client.CommitUncommittedOffsets(background)) }
	go func() {
		for {
			// Each new poll makes franz-go commit its own position again.
			fetches := pollBriefly(client)
			if fetches.IsClientClosed() || s.Context().Err() != nil {
				return
			}
			fetches.EachRecord(func(record *kgo.Record) { c.receive(record.Value) })
		}
	}()
	return c, client
}

func pollBriefly(client *keywayfranz.GatedClient) kgo.Fetches {
	ctx, cancel := context.WithTimeout(background, 50*time.Millisecond)
	defer cancel()
	return client.PollFetches(ctx)
}

func saramaWith(strategy func() sarama.BalanceStrategy) starter {
	return func(s *scene, h habits) *consumer {
		c, _ := startSarama(s, h, func(config *sarama.Config, _ *handler) {
			config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{strategy()}
		})
		return c
	}
}

type handler struct {
	*consumer
	onSetup func(sarama.ConsumerGroupSession)
	session sarama.ConsumerGroupSession
	setups  int
}

func (h *handler) Setup(session sarama.ConsumerGroupSession) error {
	h.mutex.Lock()
	h.session, h.setups = session, h.setups+1
	h.mutex.Unlock()
	if h.onSetup != nil {
		h.onSetup(session)
	}
	return nil
}

func (*handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (h *handler) ConsumeClaim(
	session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim,
) error {
	if claim.Partition() == 0 {
		h.hasStarted.Store(true)
	}
	for message := range claim.Messages() {
		session.MarkMessage(message, "")
		h.receive(message.Value)
	}
	return nil
}

func startSarama(
	s *scene, h habits, adjust func(*sarama.Config, *handler),
) (*consumer, sarama.ConsumerGroup) {
	c := &consumer{scene: s}
	program := &handler{consumer: c}
	config := sarama.NewConfig()
	config.Metadata.RefreshFrequency = 500 * time.Millisecond
	config.Consumer.IsolationLevel = sarama.ReadCommitted
	config.Consumer.MaxWaitTime = 100 * time.Millisecond
	config.Consumer.Group.Heartbeat.Interval = 200 * time.Millisecond
	config.Consumer.Group.Rebalance.Retry.Backoff = 200 * time.Millisecond
	config.Consumer.Offsets.AutoCommit.Interval = 100 * time.Millisecond
	config.Consumer.Offsets.AutoCommit.Enable = !h.isManual
	if !h.isLatest {
		config.Consumer.Offsets.Initial = sarama.OffsetOldest
	}
	adjust(config, program)
	group := must(keywaysarama.NewGatedGroup(c.options(), []string{brokers}, s.group, config))
	c.pause, c.resume = group.Pause, group.Resume
	c.commitAll = func() {
		c.mutex.Lock()
		session := program.session
		c.mutex.Unlock()
		session.Commit()
	}
	c.close = func() { _ = group.Close() }
	s.Cleanup(c.close)
	go func() {
		for !errors.Is(group.Consume(background, []string{s.topic}, program), sarama.ErrClosedConsumerGroup) {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	return c, group
}
