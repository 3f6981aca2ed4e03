package io.keyway;

/** What each Kafka client does by default, as options of the hash partitioner. */
enum ClientPreset {
  JAVA(HashFunction.MURMUR2, NullKeys.STICKY),
  LIBRDKAFKA(HashFunction.CRC32, NullKeys.TIMED, EmptyKeys.AS_NULL, StickyRuns.DEFAULT_BYTES),
  SARAMA(HashFunction.FNV1A, NullKeys.RANDOM),
  FRANZ_GO(HashFunction.MURMUR2, NullKeys.STICKY, EmptyKeys.HASHED, 65536),
  KAFKA_GO_HASH(HashFunction.FNV1A, NullKeys.ROUND_ROBIN),
  KAFKAJS(HashFunction.MURMUR2, NullKeys.ROUND_ROBIN),
  KAFKAJS_LEGACY(HashFunction.KAFKAJS_LEGACY, NullKeys.ROUND_ROBIN),
  KAFKA_PYTHON(HashFunction.MURMUR2, NullKeys.RANDOM);

  final HashFunction function;
  final NullKeys nullKeys;
  final EmptyKeys emptyKeys;
  final int stickyBytes;

  ClientPreset(HashFunction function, NullKeys nullKeys) {
    this(function, nullKeys, EmptyKeys.HASHED, StickyRuns.DEFAULT_BYTES);
  }

  ClientPreset(HashFunction function, NullKeys nullKeys, EmptyKeys emptyKeys, int stickyBytes) {
    this.function = function;
    this.nullKeys = nullKeys;
    this.emptyKeys = emptyKeys;
    this.stickyBytes = stickyBytes;
  }
}
