package io.keyway;

import static io.keyway.LittleEndian.int32;
import static io.keyway.LittleEndian.int64;
import static io.keyway.LittleEndian.uint32;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** 64-bit XXH3 with one seed, as xxHash's specification defines it. Immutable. */
final class Xxh3 {
  private static final byte[] SECRET =
      fromHex(
          "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
              + "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
              + "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
              + "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
              + "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
              + "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e");
  private static final long MIX_1 = 0x165667919e3779f9L;
  private static final long MIX_2 = 0x9fb21c651e98df25L;
  private static final int STRIPE_SIZE = 64;
  private static final int STRIPES_PER_BLOCK = 16;
  private static final int SCRAMBLE_SECRET = 128;
  private static final int LAST_STRIPE_SECRET = 121;
  private static final int MERGE_SECRET = 11;
  private static final long[] INITIAL_LANES = {
    Integer.toUnsignedLong(Xxh32.PRIME_3), Xxh64.PRIME_1,
    Xxh64.PRIME_2, Xxh64.PRIME_3,
    Xxh64.PRIME_4, Integer.toUnsignedLong(Xxh32.PRIME_2),
    Xxh64.PRIME_5, Integer.toUnsignedLong(Xxh32.PRIME_1)
  };

  static final Xxh3 UNSEEDED = new Xxh3(0);

  private final long seed;
  private final byte[] seededSecret;

  Xxh3(long seed) {
    this.seed = seed;
    ByteBuffer secret = ByteBuffer.allocate(SECRET.length).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < SECRET.length; at += 16) {
      secret.putLong(int64(SECRET, at) + seed).putLong(int64(SECRET, at + 8) - seed);
    }
    seededSecret = secret.array();
  }

  long hash(byte[] key, int start, int end) {
    int size = end - start;
    if (size > 16) {
      if (size <= 128) {
        return hashUpTo128(key, start, end);
      }
      return size <= 240 ? hashUpTo240(key, start, end) : hashLong(key, start, end);
    }
    if (size > 8) {
      return hashUpTo16(key, start, end);
    }
    if (size > 3) {
      return hashUpTo8(key, start, end);
    }
    return size > 0 ? hashUpTo3(key, start, end) : Xxh64.avalanche(seed ^ secretPair(56));
  }

  private long hashUpTo3(byte[] key, int start, int end) {
    int size = end - start;
    int combined =
        (key[end - 1] & 0xff) | size << 8 | (key[start] & 0xff) << 16 | key[start + size / 2] << 24;
    long flip = Integer.toUnsignedLong(int32(SECRET, 0) ^ int32(SECRET, 4)) + seed;
    return Xxh64.avalanche(Integer.toUnsignedLong(combined) ^ flip);
  }

  private long hashUpTo8(byte[] key, int start, int end) {
    long flip = secretPair(8) - (seed ^ ((long) Integer.reverseBytes((int) seed) << 32));
    long hash = (uint32(key, start) << 32 | uint32(key, end - 4)) ^ flip;
    hash = (hash ^ Long.rotateLeft(hash, 49) ^ Long.rotateLeft(hash, 24)) * MIX_2;
    hash = (hash ^ ((hash >>> 35) + (end - start))) * MIX_2;
    return hash ^ (hash >>> 28);
  }

  private long hashUpTo16(byte[] key, int start, int end) {
    long low = int64(key, start) ^ (secretPair(24) + seed);
    long high = int64(key, end - 8) ^ (secretPair(40) - seed);
    return avalanche((end - start) + Long.reverseBytes(low) + high + foldedProduct(low, high));
  }

  private long hashUpTo128(byte[] key, int start, int end) {
    int size = end - start;
    long hash = size * Xxh64.PRIME_1;
    for (int inset = 0; 2 * inset < size; inset += 16) {
      hash += mix16(key, start + inset, 2 * inset) + mix16(key, end - 16 - inset, 2 * inset + 16);
    }
    return avalanche(hash);
  }

  private long hashUpTo240(byte[] key, int start, int end) {
    int size = end - start;
    long hash = size * Xxh64.PRIME_1;
    for (int offset = 0; offset < 128; offset += 16) {
      hash += mix16(key, start + offset, offset);
    }
    hash = avalanche(hash);
    for (int offset = 128; offset <= size - 16; offset += 16) {
      hash += mix16(key, start + offset, offset - 128 + 3);
    }
    return avalanche(hash + mix16(key, end - 16, 119));
  }

  private long hashLong(byte[] key, int start, int end) {
    long hash = (end - start) * Xxh64.PRIME_1;
    for (int lane = 0; lane < INITIAL_LANES.length; lane += 2) {
      hash += mergedLanePair(key, start, end, lane);
    }
    return avalanche(hash);
  }

  /** A lane exchanges data with its neighbour only, so a pair at a time needs no array. */
  private long mergedLanePair(byte[] key, int start, int end, int lane) {
    long even = INITIAL_LANES[lane];
    long odd = INITIAL_LANES[lane + 1];
    int column = 8 * lane;
    int lastStripe = (end - start - 1) / STRIPE_SIZE;
    for (int stripe = 0; stripe <= lastStripe; stripe++) {
      boolean isLast = stripe == lastStripe;
      int inBlock = stripe % STRIPES_PER_BLOCK;
      int at = column + (isLast ? end - STRIPE_SIZE : start + stripe * STRIPE_SIZE);
      int secretAt = column + (isLast ? LAST_STRIPE_SECRET : 8 * inBlock);
      long first = int64(key, at);
      long second = int64(key, at + 8);
      even += second + productOfHalves(first ^ int64(seededSecret, secretAt));
      odd += first + productOfHalves(second ^ int64(seededSecret, secretAt + 8));
      if (inBlock == STRIPES_PER_BLOCK - 1 && !isLast) {
        even = scramble(even, column);
        odd = scramble(odd, column + 8);
      }
    }
    return foldedProduct(
        even ^ int64(seededSecret, MERGE_SECRET + column),
        odd ^ int64(seededSecret, MERGE_SECRET + column + 8));
  }

  private long scramble(long lane, int column) {
    return (lane ^ (lane >>> 47) ^ int64(seededSecret, SCRAMBLE_SECRET + column))
        * Integer.toUnsignedLong(Xxh32.PRIME_1);
  }

  private long mix16(byte[] key, int at, int secretAt) {
    return foldedProduct(
        int64(key, at) ^ (int64(SECRET, secretAt) + seed),
        int64(key, at + 8) ^ (int64(SECRET, secretAt + 8) - seed));
  }

  private static long secretPair(int at) {
    return int64(SECRET, at) ^ int64(SECRET, at + 8);
  }

  private static long productOfHalves(long value) {
    return (value & 0xffffffffL) * (value >>> 32);
  }

  /** The two halves of the unsigned 128-bit product, XORed. */
  private static long foldedProduct(long a, long b) {
    return (a * b) ^ (Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a));
  }

  private static long avalanche(long hash) {
    long mixed = (hash ^ (hash >>> 37)) * MIX_1;
    return mixed ^ (mixed >>> 32);
  }

  private static byte[] fromHex(String digits) {
    byte[] bytes = new byte[digits.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(digits, 2 * i, 2 * i + 2, 16);
    }
    return bytes;
  }
}
