package io.keyway;

import static io.keyway.LittleEndian.int64;
import static io.keyway.LittleEndian.uint32;
import static java.lang.Long.rotateLeft;

/** XXH64, as xxHash's specification defines it. */
final class Xxh64 {
  static final long PRIME_1 = 0x9e3779b185ebca87L;
  static final long PRIME_2 = 0xc2b2ae3d27d4eb4fL;
  static final long PRIME_3 = 0x165667b19e3779f9L;
  static final long PRIME_4 = 0x85ebca77c2b2ae63L;
  static final long PRIME_5 = 0x27d4eb2f165667c5L;

  private Xxh64() {}

  static long hash(byte[] key, int start, int end, long seed) {
    int at = start;
    long hash = seed + PRIME_5;
    if (end - start >= 32) {
      long a = seed + PRIME_1 + PRIME_2;
      long b = seed + PRIME_2;
      long c = seed;
      long d = seed - PRIME_1;
      for (; at <= end - 32; at += 32) {
        a = round(a, int64(key, at));
        b = round(b, int64(key, at + 8));
        c = round(c, int64(key, at + 16));
        d = round(d, int64(key, at + 24));
      }
      hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
      hash = merge(merge(merge(merge(hash, a), b), c), d);
    }
    hash += end - start;
    for (; at <= end - 8; at += 8) {
      hash = rotateLeft(hash ^ round(0, int64(key, at)), 27) * PRIME_1 + PRIME_4;
    }
    if (at <= end - 4) {
      hash = rotateLeft(hash ^ (uint32(key, at) * PRIME_1), 23) * PRIME_2 + PRIME_3;
      at += 4;
    }
    for (; at < end; at++) {
      hash = rotateLeft(hash ^ ((key[at] & 0xff) * PRIME_5), 11) * PRIME_1;
    }
    return avalanche(hash);
  }

  static long avalanche(long hash) {
    long mixed = (hash ^ (hash >>> 33)) * PRIME_2;
    mixed = (mixed ^ (mixed >>> 29)) * PRIME_3;
    return mixed ^ (mixed >>> 32);
  }

  private static long round(long accumulator, long lane) {
    return rotateLeft(accumulator + lane * PRIME_2, 31) * PRIME_1;
  }

  private static long merge(long hash, long accumulator) {
    return (hash ^ round(0, accumulator)) * PRIME_1 + PRIME_4;
  }
}
