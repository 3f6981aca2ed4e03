//go:build !oldest

// This file has the rebalance protocols that the oldest supported clients lack.

package gates

import (
	"testing"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"keyway.invalid/keyway/keywaygate"
)

func init() {
	variants["franz-go/kip-848"] = franzWith(kgo.ServerSideBalancer())
	variants["sarama/cooperative"] = saramaWith(sarama.NewBalanceStrategyCooperativeSticky)
}

func TestTheServerSideVariantUsesTheNewProtocol(t *testing.T) {
	s := newScene(t, 1)
	variants["franz-go/kip-848"](s, habits{}).awaitCause(keywaygate.None)
	request := kmsg.NewPtrConsumerGroupDescribeRequest()
	request.Groups = []string{s.group}
	described := must(request.RequestWith(background, s.admin)).Groups[0]
	if len(described.Members) != 1 {
		t.Fatal(described.Members, kerr.ErrorForCode(described.ErrorCode))
	}
}

func TestSaramaRewindsACooperativeClaimWithoutEndingTheSession(t *testing.T) {
	s := newScene(t, 2)
	var program *handler
	c, _ := startSarama(s, habits{isLatest: true}, func(config *sarama.Config, h *handler) {
		strategy := sarama.NewBalanceStrategyCooperativeSticky()
		config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{strategy}
		program = h
	})
	c.awaitCause(keywaygate.None)
	s.record("phase=pending")
	s.addPartition()
	s.write(2, "new")
	c.awaitCause(keywaygate.Unsealed)
	s.record("phase=sealed barrier=0,0")
	c.expect("new")
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if program.setups != 1 {
		t.Fatalf("there were %d sessions", program.setups)
	}
}
