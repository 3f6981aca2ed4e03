// This file tests the placer for confluent-kafka-go, on the fake clock of synctest.

package unit

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/confluentinc/confluent-kafka-go/v2/kafka"

	"keyway.invalid/keyway/keywayconfluent"
)

// Java puts this key on partition 4 of 10, and so on partition 0 of 2.
var knownKey = []byte("354afe16-939a-4ea8-8e17-8bb0840b6886")

var errUnreachable = errors.New("the brokers are unreachable")

// slowBrokers answer after a second. A negative count makes them fail.
type slowBrokers struct{ count, questions, answers atomic.Int32 }

func (b *slowBrokers) askCount(string) (int, error) {
	b.questions.Add(1)
	defer b.answers.Add(1)
	time.Sleep(time.Second)
	if count := b.count.Load(); count >= 0 {
		return int(count), nil
	}
	return 0, errUnreachable
}

func withPlacer(t *testing.T, test func(*testing.T, *keywayconfluent.Placer, *slowBrokers)) {
	synctest.Test(t, func(t *testing.T) {
		var brokers slowBrokers
		brokers.count.Store(2)
		placer := must(keywayconfluent.NewPlacer(forOrders(nil), time.Minute, brokers.askCount))
		defer placer.Close()
		test(t, placer, &brokers)
	})
}

func TestPlacerFollowsThePartitionCount(t *testing.T) {
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		expect(t, "the first partition", must(placer.Partition(orders, knownKey)), 0)
		brokers.count.Store(10)
		time.Sleep(62 * time.Second)
		expect(t, "the partition after a refresh", must(placer.Partition(orders, knownKey)), 4)
		expect(t, "the number of questions", brokers.questions.Load(), 2)
	})
}

func TestPlacerKeepsTheLastCountAndWarnsWhileTheBrokersFail(t *testing.T) {
	logged := captureLog(t)
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		brokers.count.Store(10)
		must(placer.Partition(orders, knownKey))
		for _, failure := range []int32{-1, 0} {
			brokers.count.Store(failure)
			time.Sleep(62 * time.Second)
			expect(t, "the partition", must(placer.Partition(orders, knownKey)), 4)
		}
	})
	expect(t, "the number of warnings", strings.Count(logged.String(), "last_known_count=10"), 2)
}

func TestPlacerFailsUntilItHasAFirstCount(t *testing.T) {
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		brokers.count.Store(-1)
		_, err := placer.Partition(orders, knownKey)
		expect(t, "the cause", errors.Unwrap(err), errUnreachable)
		brokers.count.Store(0)
		_, err = placer.Partition(orders, knownKey)
		expect(t, "whether the remedy is given", strings.Contains(err.Error(), "exists"), true)
		brokers.count.Store(10)
		expect(t, "the partition", must(placer.Partition(orders, knownKey)), 4)
	})
}

func TestPlacerFollowsATopicOnceHoweverManyGoroutinesStartOnIt(t *testing.T) {
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() { must(placer.Partition(orders, knownKey)) })
		}
		senders.Wait()
		brokers.questions.Store(0)
		time.Sleep(62 * time.Second)
		expect(t, "the number of refreshes", brokers.questions.Load(), 1)
	})
}

func TestCloseWaitsForARefreshAndEndsPlacing(t *testing.T) {
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		must(placer.Partition(orders, knownKey))
		time.Sleep(time.Minute + time.Millisecond)
		placer.Close()
		expect(t, "the number of answers", brokers.answers.Load(), 2)
		_, err := placer.Partition(orders, knownKey)
		expect(t, "the error", err, keywayconfluent.ErrClosed)
	})
}

func TestPlacerLeavesOtherTopicsAndNullKeysToLibrdkafka(t *testing.T) {
	withPlacer(t, func(t *testing.T, placer *keywayconfluent.Placer, brokers *slowBrokers) {
		expect(t, "another topic's", must(placer.Partition("other", knownKey)), kafka.PartitionAny)
		expect(t, "a null key's", must(placer.Partition(orders, nil)), kafka.PartitionAny)
		expect(t, "the number of questions", brokers.questions.Load(), 0)
	})
}

func TestPlacerSpreadsKeylessMessagesOverTheUsablePartitions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		everySecond := func(options properties) producer {
			place := clients["confluent-kafka-go"](t, forOrders(options), 8)
			return func(key []byte) int {
				time.Sleep(time.Second)
				return place(key)
			}
		}
		expectToUseJust(t, 3, everySecond(held), nil)
		expectToUseJust(t, 8, everySecond(emptyAsNull), []byte{})
	})
}

func TestPlacerRefusesAnIntervalOfZero(t *testing.T) {
	_, err := keywayconfluent.NewPlacer(forOrders(nil), 0, new(slowBrokers).askCount)
	expect(t, "whether it is refused", err != nil, true)
}
