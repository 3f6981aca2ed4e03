// This file reads a program's options before its client exists.

package keywayfranz

import (
	"context"
	"errors"
	"net"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
	"github.com/twmb/franz-go/pkg/sasl"

	"keyway.invalid/keyway/keywaygate"
)

type (
	rebalanceCallback = func(context.Context, *kgo.Client, map[string][]int32)
	startsByTopic     = map[string]map[int32]kgo.Offset
	startsAdjuster    = func(context.Context, startsByTopic) (startsByTopic, error)
	commitCallback    = func(*kgo.Client, *kmsg.OffsetCommitRequest, *kmsg.OffsetCommitResponse, error)
	dialer            = func(context.Context, string, string) (net.Conn, error)
)

type settings struct {
	group string
	seeds []string
	// connection has the options with which the gate connects as the consumer does.
	connection []kgo.Opt

	readsCommitted                                 bool
	commitsByItself, commitsMarks, commitsGreedily bool
	// start is for a partition with no committed offset, and reset for an offset out of range.
	start, reset kgo.Offset

	onAssigned, onRevoked, onLost rebalanceCallback
	adjustStarts                  startsAdjuster
}

// settingsOf is needed because the gate's callbacks replace the program's, and must call them.
//
// Only a client can read options. So this begins to make one, and unwinds from its first hook. By
// then franz-go has checked the options, but has started nothing and called none of the program's
// hooks.
func settingsOf(options []kgo.Opt) (given settings, err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case unstartedClient:
			given, err = readSettings(caught.Client)
		default:
			panic(caught)
		}
	}()
	client, err := kgo.NewClient(append([]kgo.Opt{kgo.WithHooks(unwinder{})}, options...)...)
	if err == nil {
		client.Close()
		err = errUnknownVersion
	}
	return settings{}, err
}

var errUnknownVersion = errors.New(
	"keyway: the gate cannot read the options of this version of franz-go: upgrade keyway")

type (
	unwinder        struct{}
	unstartedClient struct{ *kgo.Client }
)

func (unwinder) OnNewClient(client *kgo.Client) { panic(unstartedClient{client}) }

type optionReader struct {
	client *kgo.Client
	err    error
}

func valueOf[Value any](reader *optionReader, option any) Value {
	value, isOfType := reader.client.OptValue(option).(Value)
	if !isOfType {
		reader.err = errUnknownVersion
	}
	return value
}

func readSettings(client *kgo.Client) (settings, error) {
	r := &optionReader{client: client}
	isTransactional := client.OptValues(kgo.TransactionalID)[1] == true
	given := settings{
		group:           valueOf[string](r, kgo.ConsumerGroup),
		seeds:           valueOf[[]string](r, kgo.SeedBrokers),
		connection:      connectionOptions(r),
		readsCommitted:  valueOf[int8](r, kgo.FetchIsolationLevel) == 1,
		commitsByItself: !valueOf[bool](r, kgo.DisableAutoCommit) && !isTransactional,
		commitsMarks:    valueOf[bool](r, kgo.AutoCommitMarks),
		commitsGreedily: valueOf[bool](r, kgo.GreedyAutoCommit),
		reset:           valueOf[kgo.Offset](r, kgo.ConsumeResetOffset),
		onAssigned:      valueOf[rebalanceCallback](r, kgo.OnPartitionsAssigned),
		onRevoked:       valueOf[rebalanceCallback](r, kgo.OnPartitionsRevoked),
		onLost:          valueOf[rebalanceCallback](r, kgo.OnPartitionsLost),
		adjustStarts:    valueOf[startsAdjuster](r, kgo.AdjustFetchOffsetsFn),
	}
	// Older versions have one option for both.
	given.start = given.reset
	if start, exists := client.OptValue("ConsumeStartOffset").(kgo.Offset); exists {
		given.start = start
	}
	return given, r.err
}

func connectionOptions(r *optionReader) []kgo.Opt {
	options := []kgo.Opt{
		// This dialer includes the TLS settings.
		kgo.Dialer(valueOf[dialer](r, kgo.Dialer)),
		kgo.ClientID(valueOf[string](r, kgo.ClientID)),
		kgo.MaxVersions(valueOf[*kversion.Versions](r, kgo.MaxVersions)),
		kgo.RequestTimeoutOverhead(keywaygate.Patience),
	}
	for _, mechanism := range valueOf[[]sasl.Mechanism](r, kgo.SASL) {
		// The struct hides Close, which only the consumer's own client may call.
		options = append(options, kgo.SASL(struct{ sasl.Mechanism }{mechanism}))
	}
	return options
}
