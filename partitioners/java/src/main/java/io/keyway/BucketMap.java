package io.keyway;

import org.apache.kafka.common.KafkaException;

/** The values of the map option: how a word becomes a partition. */
enum BucketMap {
  MODULO,
  JUMP,
  JUMPBACK;

  /** {@code words} is {@code function} with its seed applied. */
  Mapping over(HashFunction function, HashFunction.Words words) {
    if (this == JUMP) {
      return (key, start, end, count) -> Buckets.jump(words.of(key, start, end), count);
    }
    if (this == JUMPBACK) {
      return (key, start, end, count) -> Buckets.jumpBack(words.of(key, start, end), count);
    }
    if (function == HashFunction.HASHCODE_FLOORMOD) {
      return (key, start, end, count) -> Math.floorMod((int) words.of(key, start, end), count);
    }
    if (function == HashFunction.HASHCODE_ABS) {
      return (key, start, end, count) -> absThenModulo((int) words.of(key, start, end), count);
    }
    return (key, start, end, count) -> Buckets.modulo(words.of(key, start, end), count);
  }

  private static int absThenModulo(int magnitude, int count) {
    int partition = magnitude % count;
    if (partition < 0) {
      throw new KafkaException(
          "this key's hashCode is Integer.MIN_VALUE, for which Math.abs(hash) % n is negative: "
              + "use function=hashcode-rem-abs, which places all other keys the same way");
    }
    return partition;
  }
}
