module keyway.invalid/keyway

go 1.21

// These are the oldest supported versions, so that adding this module upgrades nobody's client.
require (
	github.com/IBM/sarama v1.42.1
	github.com/segmentio/kafka-go v0.4.47
	github.com/twmb/franz-go v1.15.4
)

// The gate for franz-go uses these, which franz-go itself needs.
require (
	github.com/klauspost/compress v1.16.7
	github.com/pierrec/lz4/v4 v4.1.19
	github.com/twmb/franz-go/pkg/kmsg v1.7.0
)

require (
	github.com/davecgh/go-spew v1.1.1 // indirect
	github.com/eapache/go-resiliency v1.4.0 // indirect
	github.com/eapache/go-xerial-snappy v0.0.0-20230731223053-c322873962e3 // indirect
	github.com/eapache/queue v1.1.0 // indirect
	github.com/golang/snappy v0.0.4 // indirect
	github.com/hashicorp/errwrap v1.0.0 // indirect
	github.com/hashicorp/go-multierror v1.1.1 // indirect
	github.com/hashicorp/go-uuid v1.0.3 // indirect
	github.com/jcmturner/aescts/v2 v2.0.0 // indirect
	github.com/jcmturner/dnsutils/v2 v2.0.0 // indirect
	github.com/jcmturner/gofork v1.7.6 // indirect
	github.com/jcmturner/gokrb5/v8 v8.4.4 // indirect
	github.com/jcmturner/rpc/v2 v2.0.3 // indirect
	github.com/rcrowley/go-metrics v0.0.0-20201227073835-cf1acfcdf475 // indirect
	golang.org/x/crypto v0.17.0 // indirect
	golang.org/x/net v0.17.0 // indirect
)
