// Traffic sends numbered records through a real client and its keyway adapter:
//
//	traffic CLIENT produce TOPIC FIRST END KEYS MILLISECONDS NAME=VALUE…
//
// The number N has the key key-(N % KEYS), or no key if KEYS is 0. The exit status is 0 only if the
// brokers acknowledged every record.
package main

import (
	"cmp"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"keyway.invalid/keyway"
)

const (
	recordsPerPause = 20
	patience        = 2 * time.Minute
)

type settings struct {
	topic       string
	brokers     []string
	metadataAge time.Duration
	placement   *keyway.Placement
	// report is called once for each record, from any goroutine.
	report func(error)
}

type sender func(key, value []byte)

var clients = map[string]func(settings) sender{
	"franz-go":           franzSender,
	"sarama":             saramaSender,
	"kafka-go":           kafkaGoSender,
	"confluent-kafka-go": confluentSender,
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func number(text string) int { return must(strconv.Atoi(text)) }

func milliseconds(text string) time.Duration {
	return time.Duration(number(text)) * time.Millisecond
}

func main() {
	if len(os.Args) < 8 || clients[os.Args[1]] == nil || os.Args[2] != "produce" {
		log.Fatal("usage: traffic CLIENT produce TOPIC FIRST END KEYS MILLISECONDS NAME=VALUE…")
	}
	first, end, keys := number(os.Args[4]), number(os.Args[5]), number(os.Args[6])
	duration := milliseconds(os.Args[7])
	properties := map[string]string{}
	for _, property := range os.Args[8:] {
		name, value, _ := strings.Cut(property, "=")
		properties[name] = value
	}
	if properties["bootstrap.servers"] == "" {
		log.Fatal("give bootstrap.servers")
	}
	stride := number(cmp.Or(properties["stride"], "1"))

	var unacknowledged sync.WaitGroup
	send := clients[os.Args[1]](settings{
		topic:       os.Args[3],
		brokers:     strings.Split(properties["bootstrap.servers"], ","),
		metadataAge: milliseconds(cmp.Or(properties["metadata.max.age.ms"], "300000")),
		placement:   must(keyway.New(properties)),
		report: func(err error) {
			check(err)
			unacknowledged.Done()
		},
	})
	time.AfterFunc(duration+patience, func() { log.Fatal("some records were never acknowledged") })

	start := time.Now()
	for n := first; n < end; n += stride {
		if (n-first)/stride%recordsPerPause == 0 {
			share := float64(n-first) / float64(end-first)
			time.Sleep(time.Until(start.Add(time.Duration(share * float64(duration)))))
		}
		var key []byte
		if keys > 0 {
			key = []byte("key-" + strconv.Itoa(n%keys))
		}
		unacknowledged.Add(1)
		send(key, []byte(strconv.Itoa(n)))
	}
	unacknowledged.Wait()
}
