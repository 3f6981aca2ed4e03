// This file decodes record batches, which older versions of franz-go do only for their own fetches.

package keywayfranz

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/twmb/franz-go/pkg/kmsg"

	"keyway.invalid/keyway/keywaygate"
)

// These are positions in a batch's header, and then bits of its attributes.
const (
	lengthAt, lengthEnd, magicAt, checksumEnd = 8, 12, 16, 21

	codecBits, transactionalBit, controlBit = 0x07, 0x10, 0x20
)

const (
	codecNone = iota
	codecGzip
	codecSnappy
	codecLZ4
	codecZstd
)

var errDamagedBatch = errors.New("a record batch is damaged")

// decodeBatches ignores a last batch that the broker has cut short.
func decodeBatches(data []byte, withRecords bool) (batches []keywaygate.Batch, err error) {
	for len(data) > magicAt {
		size := lengthEnd + int64(binary.BigEndian.Uint32(data[lengthAt:]))
		if size > int64(len(data)) {
			break
		}
		if data[magicAt] != 2 {
			return nil, errors.New("a record batch has a format from before Kafka 0.11")
		}
		var header kmsg.RecordBatch
		if header.ReadFrom(data[:size]) != nil ||
			crc32.Checksum(data[checksumEnd:size], crc32.MakeTable(crc32.Castagnoli)) != uint32(header.CRC) {
			return nil, errDamagedBatch
		}
		batch := keywaygate.Batch{
			LastOffset:      header.FirstOffset + int64(header.LastOffsetDelta),
			ProducerID:      header.ProducerID,
			IsControl:       header.Attributes&controlBit != 0,
			IsTransactional: header.Attributes&transactionalBit != 0,
			IsEmpty:         header.NumRecords == 0,
		}
		if withRecords && !batch.IsEmpty {
			if batch.Records, err = decodeRecords(header); err != nil {
				return nil, err
			}
		}
		batches, data = append(batches, batch), data[size:]
	}
	return batches, nil
}

func decodeRecords(batch kmsg.RecordBatch) (records []keywaygate.Record, err error) {
	data, err := decompress(batch.Attributes&codecBits, batch.Records)
	if err != nil {
		return nil, err
	}
	for len(records) < int(batch.NumRecords) {
		length, prefix := binary.Varint(data)
		if prefix <= 0 || length < 0 || length > int64(len(data)-prefix) {
			return nil, errDamagedBatch
		}
		size := prefix + int(length)
		var record kmsg.Record
		if record.ReadFrom(data[:size]) != nil {
			return nil, errDamagedBatch
		}
		records = append(records, keywaygate.Record{
			Offset: batch.FirstOffset + int64(record.OffsetDelta), Key: record.Key, Value: record.Value,
		})
		data = data[size:]
	}
	return records, nil
}

func decompress(codec int16, data []byte) ([]byte, error) {
	switch codec {
	case codecNone:
		return data, nil
	case codecGzip:
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	case codecSnappy:
		return decompressSnappy(data)
	case codecLZ4:
		return io.ReadAll(lz4.NewReader(bytes.NewReader(data)))
	case codecZstd:
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		return decoder.DecodeAll(data, nil)
	}
	return nil, fmt.Errorf("a record batch has the unknown compression type %d", codec)
}

// decompressSnappy reads librdkafka's single block, and Java's header followed by sized blocks.
func decompressSnappy(data []byte) (plain []byte, err error) {
	const javaMagic, javaHeaderSize, sizeBytes = "\x82SNAPPY\x00", 16, 4
	if len(data) < javaHeaderSize || !bytes.HasPrefix(data, []byte(javaMagic)) {
		return s2.Decode(nil, data)
	}
	for data = data[javaHeaderSize:]; len(data) >= sizeBytes; {
		end := sizeBytes + int64(binary.BigEndian.Uint32(data))
		if end > int64(len(data)) {
			return nil, errDamagedBatch
		}
		block, err := s2.Decode(nil, data[sizeBytes:end])
		if err != nil {
			return nil, err
		}
		plain, data = append(plain, block...), data[end:]
	}
	return plain, nil
}
