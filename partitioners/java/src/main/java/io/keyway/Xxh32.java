package io.keyway;

import static io.keyway.LittleEndian.int32;
import static java.lang.Integer.rotateLeft;

/** XXH32, as xxHash's specification defines it. */
final class Xxh32 {
  static final int PRIME_1 = 0x9e3779b1;
  static final int PRIME_2 = 0x85ebca77;
  static final int PRIME_3 = 0xc2b2ae3d;
  private static final int PRIME_4 = 0x27d4eb2f;
  private static final int PRIME_5 = 0x165667b1;

  private Xxh32() {}

  static int hash(byte[] key, int start, int end, int seed) {
    int at = start;
    int hash = seed + PRIME_5;
    if (end - start >= 16) {
      int a = seed + PRIME_1 + PRIME_2;
      int b = seed + PRIME_2;
      int c = seed;
      int d = seed - PRIME_1;
      for (; at <= end - 16; at += 16) {
        a = round(a, int32(key, at));
        b = round(b, int32(key, at + 4));
        c = round(c, int32(key, at + 8));
        d = round(d, int32(key, at + 12));
      }
      hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
    }
    hash += end - start;
    for (; at <= end - 4; at += 4) {
      hash = rotateLeft(hash + int32(key, at) * PRIME_3, 17) * PRIME_4;
    }
    for (; at < end; at++) {
      hash = rotateLeft(hash + (key[at] & 0xff) * PRIME_5, 11) * PRIME_1;
    }
    hash = (hash ^ (hash >>> 15)) * PRIME_2;
    hash = (hash ^ (hash >>> 13)) * PRIME_3;
    return hash ^ (hash >>> 16);
  }

  private static int round(int accumulator, int lane) {
    return rotateLeft(accumulator + lane * PRIME_2, 13) * PRIME_1;
  }
}
