package unit

import (
	"log"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keyway.invalid/keyway"
)

func captureLog(t *testing.T) *strings.Builder {
	var text strings.Builder
	log.SetOutput(&text)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	return &text
}

func TestErrorNamesThePropertyTheCauseAndTheRemedy(t *testing.T) {
	_, err := keyway.New(properties{"linger.ms": "x", "keyway.topic.orders.range": "5..5"})
	expect(t, "the error", err.Error(), `keyway.topic.orders.range="5..5": the range is empty: `+
		"END is exclusive, so make it greater than START")
}

func TestTopicsOwnOptionReplacesTheSharedOneForItAlone(t *testing.T) {
	placement := must(keyway.New(properties{
		"keyway.range":              "1..3",
		"keyway.topics":             "other",
		"keyway.topic.orders.range": "2..",
	}))
	// Java puts TT0124 on partition 10 of 15, and the empty key on 275646681 % 15.
	own, _ := placement.Topic(orders).Partition([]byte("xxTT0124"), 15)
	expect(t, "the partition on orders", own, 10)
	shared, _ := placement.Topic("other").Partition([]byte("x"), 15)
	expect(t, "the partition on other", shared, 275646681%15)
}

func TestPartitionPanicsWithoutPartitions(t *testing.T) {
	defer func() {
		message, _ := recover().(string)
		expect(t, "whether the panic names the count", strings.Contains(message, "count"), true)
	}()
	forOrders(nil).Topic(orders).Partition([]byte("key"), -1)
}

// The clock of synctest starts at 2000-01-01T00:00:00Z.
func TestHoldEndsAtItsMillisecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		topic := forOrders(properties{"hold": "12@2000-01-01T01:00:02.0509+01:00"}).Topic(orders)
		time.Sleep(2049 * time.Millisecond)
		expect(t, "the count just before", topic.UsableCount(16), 12)
		expect(t, "a count below the hold", topic.UsableCount(7), 7)
		time.Sleep(time.Millisecond)
		expect(t, "the count at the end", topic.UsableCount(16), 16)
	})
}

func TestHoldStaysOverWhenTheClockIsSetBack(t *testing.T) {
	options := properties{"hold": "12@2020-01-01T00:00Z"}
	ended, unused := forOrders(options).Topic(orders), forOrders(options).Topic(orders)
	expect(t, "IsHeld today", ended.IsHeld(), false)
	synctest.Test(t, func(t *testing.T) {
		expect(t, "the count of a hold that was seen to end", ended.UsableCount(16), 16)
		expect(t, "the count of a hold that was not", unused.UsableCount(16), 12)
	})
}

func TestHoldWarnsOnceIfItEndsWithNoNewPartitions(t *testing.T) {
	for count, expected := range map[int]int{12: 1, 13: 0} {
		logged := captureLog(t)
		topic := forOrders(properties{"hold": "12@2020-01-01T00:00Z"}).Topic(orders)
		topic.IsHeld()
		topic.Partition([]byte("a"), count)
		topic.Partition([]byte("b"), count)
		expect(t, "the number of warnings", strings.Count(logged.String(), "topic=orders"), expected)
	}
}
