package io.keyway;

/** MurmurHash2 as Kafka's Java client computes it. */
final class Murmur2 {
  static final int KAFKA_SEED = 0x9747b28c;
  static final int MULTIPLIER = 0x5bd1e995;

  private Murmur2() {}

  /** Where the Java client puts these bytes. */
  static int partition(byte[] key, int start, int end, int count) {
    return word(key, start, end) % count;
  }

  static int word(byte[] key, int start, int end) {
    return hash(key, start, end, KAFKA_SEED) & Integer.MAX_VALUE;
  }

  static int hash(byte[] key, int start, int end, int seed) {
    int hash = seed ^ (end - start);
    int at = start;
    for (; at <= end - 4; at += 4) {
      int block = LittleEndian.int32(key, at) * MULTIPLIER;
      hash = (hash * MULTIPLIER) ^ ((block ^ (block >>> 24)) * MULTIPLIER);
    }
    if (at < end) {
      hash = (hash ^ LittleEndian.tail(key, at, end)) * MULTIPLIER;
    }
    hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
    return hash ^ (hash >>> 15);
  }
}
