package gates

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/IBM/sarama"

	"keyway.invalid/keyway/keywaygate"
	"keyway.invalid/keyway/keywaysarama"
)

func TestSaramaRefusesWhatItCannotGate(t *testing.T) {
	old := sarama.NewConfig()
	old.Version = sarama.V2_0_0_0
	for remedy, given := range map[string]struct {
		group  string
		config *sarama.Config
	}{"group id is empty": {"", nil}, "set it to V2_1_0_0": {"billing", old}} {
		_, err := keywaysarama.NewGatedGroup(
			keywaygate.Options{}, []string{brokers}, given.group, given.config)
		if err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got %v, expected %q", err, remedy)
		}
	}
}

type messageCounter struct{ atomic.Int32 }

func (c *messageCounter) OnConsume(*sarama.ConsumerMessage) { c.Add(1) }

func TestSaramaFetchesNothingOfAShutPartitionAfterResumeAll(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=pending")
	var fetched messageCounter
	c, group := startSarama(s, habits{}, func(config *sarama.Config, _ *handler) {
		config.Consumer.Interceptors = []sarama.ConsumerInterceptor{&fetched}
	})
	c.awaitCause(keywaygate.Unsealed)
	c.expect()
	group.PauseAll()
	group.ResumeAll()
	s.write(0, "old")
	s.write(2, "new")
	c.expect("old")
	if count := fetched.Load(); count != 1 {
		t.Fatalf("%d messages were fetched", count)
	}
	group.PauseAll()
	s.record("phase=released")
	c.awaitCause(keywaygate.None)
	c.expect("old")
	group.ResumeAll()
	c.expect("old", "new")
}

func TestSaramaStartsWhereTheProgramsSetupSays(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=pending")
	s.write(2, "passed over", "marked")
	c, _ := startSarama(s, habits{isLatest: true}, func(_ *sarama.Config, program *handler) {
		program.onSetup = func(session sarama.ConsumerGroupSession) { session.MarkOffset(s.topic, 2, 1, "") }
	})
	c.awaitCause(keywaygate.Unsealed)
	c.expect()
	s.record("phase=released")
	c.expect("marked")
}

func TestSaramaLeavesTheProgramsClientOpen(t *testing.T) {
	s := newScene(t, 3)
	s.record("phase=released")
	s.write(2, "new")
	client := must(sarama.NewClient([]string{brokers}, nil))
	defer client.Close()
	c := &consumer{scene: s}
	group := must(keywaysarama.NewGatedGroupFromClient(c.options(), s.group, client))
	go group.Consume(background, []string{s.topic}, &handler{consumer: c})
	c.expect("new")
	check(group.Close())
	check(client.RefreshMetadata(s.topic))
}
