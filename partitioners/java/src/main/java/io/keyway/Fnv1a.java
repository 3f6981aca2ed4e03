package io.keyway;

/** 32-bit FNV-1a. */
final class Fnv1a {
  static final int OFFSET_BASIS = 0x811c9dc5;
  private static final int PRIME = 0x01000193;

  private Fnv1a() {}

  static int hash(byte[] key, int start, int end, int basis) {
    int hash = basis;
    for (int at = start; at < end; at++) {
      hash = (hash ^ (key[at] & 0xff)) * PRIME;
    }
    return hash;
  }
}
