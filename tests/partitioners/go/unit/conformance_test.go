// Package unit tests the Go module through its public API, with no broker.
package unit

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"keyway.invalid/keyway"
)

type placements struct {
	Keys  []string
	Cases []struct {
		Options    properties
		Partitions map[int][]*int
	}
}

func load[T any](t *testing.T, name string) (data T) {
	text := must(os.ReadFile("../../../../partitioners/conformance/" + name))
	if err := json.Unmarshal(text, &data); err != nil {
		t.Fatal(err)
	}
	return data
}

// forEachPlacement gives the test the expected partitions, in which nil stands for no key.
func forEachPlacement(t *testing.T, test func(options properties, count int, keys [][]byte, expected []*int)) {
	data := load[placements](t, "placements.json")
	if len(data.Cases) == 0 || len(data.Keys) == 0 {
		t.Fatal("placements.json has no cases")
	}
	var keys [][]byte
	for _, text := range data.Keys {
		keys = append(keys, must(hex.DecodeString(text)))
	}
	for _, each := range data.Cases {
		for count, expected := range each.Partitions {
			test(each.Options, count, keys, expected)
		}
	}
}

func TestTopicPlacesEveryConformanceKey(t *testing.T) {
	forEachPlacement(t, func(options properties, count int, keys [][]byte, expected []*int) {
		topic := forOrders(options).Topic(orders)
		for at, key := range keys {
			partition, isKeyed := topic.Partition(key, count)
			if isKeyed != (expected[at] != nil) || isKeyed && partition != *expected[at] {
				t.Fatalf("%.60v: key %x of %d partitions got %d", options, key, count, partition)
			}
		}
	})
}

func TestAdaptersPlaceEveryConformanceKey(t *testing.T) {
	forEachClient(t, func(t *testing.T, connect client) {
		forEachPlacement(t, func(options properties, count int, keys [][]byte, expected []*int) {
			place := connect(t, forOrders(options), count)
			for at, key := range keys {
				if partition := place(key); expected[at] != nil && partition != *expected[at] {
					t.Fatalf("%.60v: key %x of %d partitions got %d", options, key, count, partition)
				}
			}
		})
	})
}

func TestPlacingAKeyAllocatesNothing(t *testing.T) {
	forEachClient(t, func(t *testing.T, connect client) {
		forEachPlacement(t, func(options properties, count int, keys [][]byte, _ []*int) {
			place := connect(t, forOrders(options), count)
			// The result is rounded down, which hides the runtime's own rare allocations.
			allocations := testing.AllocsPerRun(10, func() {
				for _, key := range keys {
					place(key)
				}
			})
			if allocations != 0 {
				t.Fatalf("%.60v: %d partitions took %v allocations", options, count, allocations)
			}
		})
	})
}

func TestPropertiesGetTheirConformanceVerdicts(t *testing.T) {
	cases := load[[]struct {
		Properties        properties
		Verdict, Mentions string
		Key               *string
		Partition         *int
	}](t, "properties.json")
	if len(cases) == 0 {
		t.Fatal("properties.json has no cases")
	}
	for _, each := range cases {
		placement, err := keyway.New(each.Properties)
		switch {
		case each.Verdict != "accepted":
			if err == nil || !strings.Contains(err.Error(), each.Mentions) {
				t.Errorf("%v: the error should mention %q, but is %v", each.Properties, each.Mentions, err)
			}
		case err != nil:
			t.Errorf("%v: %v", each.Properties, err)
		case each.Key != nil && each.Partition == nil:
			expect(t, "the topic that is not selected", placement.Topic(orders), nil)
		case each.Key != nil:
			if partition, _ := placement.Topic(orders).Partition([]byte(*each.Key), 4); partition != *each.Partition {
				t.Errorf("%v: the key got %d, not %d", each.Properties, partition, *each.Partition)
			}
		}
	}
}
