// Consume logs the numbered records that a real client receives, with or without its gate:
//
//	consume CLIENT consume TOPIC[,TOPIC…] LOGFILE NAME=VALUE…
//
// The properties have librdkafka's names. tests/support/traffic.py describes the log.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"keyway.invalid/keyway/keywaygate"
)

type properties map[string]string

func (p properties) list(name string) []string { return strings.Split(p[name], ",") }

func (p properties) duration(name string, usual time.Duration) time.Duration {
	if p[name] == "" {
		return usual
	}
	return time.Duration(must(strconv.Atoi(p[name]))) * time.Millisecond
}

func (p properties) gate() keywaygate.Options {
	return keywaygate.Options{StateTopic: p["keyway.gate.topic"]}
}

// tls returns nil unless the protocol is SASL_SSL.
func (p properties) tls() *tls.Config {
	if p["security.protocol"] != "SASL_SSL" {
		return nil
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(p["ssl.ca.location"])))
	return &tls.Config{RootCAs: roots}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// recordLog takes one record at a time, so that a slow member is as slow with any number of claims.
type recordLog struct {
	mutex sync.Mutex
	words []int64
}

func openLog(path string) *recordLog {
	file := must(os.OpenFile(path, os.O_RDWR, 0))
	size := int(must(file.Stat()).Size())
	mapped := must(unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	return &recordLog{words: unsafe.Slice((*int64)(unsafe.Pointer(&mapped[0])), size/8)}
}

func (l *recordLog) add(value []byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if atomic.LoadInt64(&l.words[1]) != 0 {
		time.Sleep(time.Millisecond)
	}
	var now unix.Timespec
	must(0, unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
	count := l.words[0]
	l.words[2+2*count], l.words[3+2*count] = now.Nano(), must(strconv.ParseInt(string(value), 10, 64))
	atomic.StoreInt64(&l.words[0], count+1)
}

func main() {
	given := properties{}
	for _, each := range os.Args[5:] {
		name, value, _ := strings.Cut(each, "=")
		given[name] = value
	}
	consumers := map[string]func([]string, properties, *recordLog){
		"franz-go": consumeWithFranz,
		"sarama":   consumeWithSarama,
	}
	consumers[os.Args[1]](strings.Split(os.Args[3], ","), given, openLog(os.Args[4]))
}
