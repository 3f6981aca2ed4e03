package io.keyway;

/**
 * kafkajs 1.x's MurmurHash2. It multiplies in doubles, which lose the low bits of large products,
 * and mixes a short last block twice: as a zero-padded block, then as the tail.
 */
final class KafkajsLegacy {
  private KafkajsLegacy() {}

  static int hash(byte[] key, int start, int end, int seed) {
    int hash = seed ^ (end - start);
    int at = start;
    for (; at <= end - 4; at += 4) {
      hash = mixBlock(hash, LittleEndian.int32(key, at));
    }
    if (at < end) {
      int tail = LittleEndian.tail(key, at, end);
      hash = multiplyAsDouble(mixBlock(hash, tail) ^ tail);
    }
    hash = multiplyAsDouble(hash ^ (hash >>> 13));
    return hash ^ (hash >>> 15);
  }

  private static int mixBlock(int hash, int block) {
    int mixed = multiplyAsDouble(block);
    return multiplyAsDouble(hash) ^ multiplyAsDouble(mixed ^ (mixed >>> 24));
  }

  /** JavaScript's {@code (value * multiplier) | 0}. */
  private static int multiplyAsDouble(int value) {
    return (int) (long) ((double) value * Murmur2.MULTIPLIER);
  }
}
