package io.keyway;

/** The hashes that only one or two kinds of writer use. */
final class WriterHashes {
  private static final int LOOKUP2_RATIO = 0x9e3779b9;
  private static final int[][] LOOKUP2_SHIFTS = {{13, 8, 13}, {12, 16, 5}, {3, 10, 15}};
  static final int PHASH2_SEED = 13 * LOOKUP2_RATIO;
  static final int MAXWELL_SEED = 25342;

  private WriterHashes() {}

  /** Equals erlang:phash2/1 of a binary, which is Jenkins' lookup2 cut to 27 bits. */
  static int phash2(byte[] key, int start, int end, int seed) {
    int a = LOOKUP2_RATIO;
    int b = LOOKUP2_RATIO;
    int c = seed;
    for (int at = start; at <= end && start < end; at += 12) {
      int third = wordAt(key, at + 8, end);
      a += wordAt(key, at, end);
      b += wordAt(key, at + 4, end);
      // The last block leaves its lowest byte to the length.
      c += at + 12 <= end ? third : (third << 8) + end - start;
      for (int[] shifts : LOOKUP2_SHIFTS) {
        a = (a - b - c) ^ (c >>> shifts[0]);
        b = (b - c - a) ^ (a << shifts[1]);
        c = (c - a - b) ^ (b >>> shifts[2]);
      }
    }
    return c & ((1 << 27) - 1);
  }

  /** This is the x86_32 variant of MurmurHash3. */
  static int murmur3(byte[] key, int start, int end, int seed) {
    int hash = seed;
    int at = start;
    for (; at <= end - 4; at += 4) {
      hash = Integer.rotateLeft(hash ^ murmur3Block(wordAt(key, at, end)), 13) * 5 + 0xe6546b64;
    }
    hash ^= murmur3Block(wordAt(key, at, end)) ^ (end - start);
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }

  /** With a seed of 0, it equals seahash::hash() in Rust. */
  static long seahash(byte[] key, int start, int end, long seed) {
    long first = 0x16f11fe89b0d677cL ^ seed;
    long second = 0xb480a793d8e6c86cL;
    long third = 0x6fe2e5aaf078ebc9L;
    long fourth = 0x14f994a4c5259381L;
    for (int at = start; at < end; at += 8) {
      long low = Integer.toUnsignedLong(wordAt(key, at, end));
      long mixed = diffused(first ^ ((long) wordAt(key, at + 4, end) << 32 | low));
      first = second;
      second = third;
      third = fourth;
      fourth = mixed;
    }
    return diffused(first ^ second ^ third ^ fourth ^ (end - start));
  }

  /** Equals the hashCode of an Integer, a Long or a UUID with these big-endian bytes. */
  static int foldedBytes(byte[] key, int start, int end, int seed) {
    int hash = seed;
    for (int at = start; at < end; at += 4) {
      hash ^= Integer.reverseBytes(wordAt(key, at, end));
    }
    return hash;
  }

  /** Equals the hashCode of the UUID with this text. Only hex digits count. */
  static int foldedDigits(byte[] key, int start, int end, int seed) {
    int hash = seed;
    int shift = 0;
    for (int at = start; at < end; at++) {
      int digit = key[at] < 0 ? -1 : Character.digit(key[at], 16);
      if (digit >= 0) {
        shift = (shift - 4) & 31;
        hash ^= digit << shift;
      }
    }
    return hash;
  }

  /** Reads four bytes, of which those from {@code end} on count as zeros. */
  private static int wordAt(byte[] key, int at, int end) {
    if (at <= end - 4) {
      return LittleEndian.int32(key, at);
    }
    return at < end ? LittleEndian.tail(key, at, end) : 0;
  }

  private static int murmur3Block(int block) {
    return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
  }

  private static long diffused(long word) {
    long multiplier = 0x6eed0e9da4d94a4fL;
    long product = word * multiplier;
    return (product ^ (product >>> 32 >>> (product >>> 60))) * multiplier;
  }
}
