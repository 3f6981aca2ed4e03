package io.keyway;

/** Maps from an unsigned 64-bit word to a bucket in [0, buckets). */
final class Buckets {
  private static final long SPLIT_MIX_INCREMENT = 0x9e3779b97f4a7c15L;

  private Buckets() {}

  static int modulo(long word, int buckets) {
    if (word >>> 31 == 0) {
      return (int) word % buckets;
    }
    // Long.remainderUnsigned goes through BigInteger on Java 11.
    long remainder = ((word >>> 1) % buckets) * 2 + (word & 1);
    return (int) (remainder >= buckets ? remainder - buckets : remainder);
  }

  /**
   * Returns the remainder of a 32-bit word, following Lemire, Kaser and Kurz, "Faster Remainder by
   * Direct Computation" (2019). {@code inverse} is 2^64 / buckets, rounded up.
   */
  static int remainder(long word, int buckets, long inverse) {
    long fraction = inverse * word;
    return (int) (Math.multiplyHigh(fraction, buckets) + ((fraction >> 63) & buckets));
  }

  /**
   * Returns value &lt; limit ? ifBelow : ifNot without a branch. Value and limit must not be
   * negative.
   */
  static int choose(int value, int limit, int ifBelow, int ifNot) {
    return ifNot ^ ((ifBelow ^ ifNot) & ((value - limit) >> 31));
  }

  /** Lamping and Veach, "A Fast, Minimal Memory, Consistent Hash Algorithm" (2014). */
  static int jump(long word, int buckets) {
    long state = word;
    long bucket = 0;
    for (long next = 0; next < buckets; ) {
      bucket = next;
      state = state * 2862933555777941757L + 1;
      next = (long) ((bucket + 1) * (0x1p31 / ((state >>> 33) + 1)));
    }
    return (int) bucket;
  }

  /**
   * Ertl, "JumpBackHash: Say Goodbye to the Modulo Operation to Distribute Keys Uniformly to
   * Buckets" (2024), drawing from SplitMix64 in the order that hash4j does.
   */
  static int jumpBack(long word, int buckets) {
    long state = word + SPLIT_MIX_INCREMENT;
    long first = splitMix(state);
    int mask = (int) (0xffffffffL >>> Integer.numberOfLeadingZeros(buckets - 1));
    // Bit q is set if the word ever jumps into [q, 2q).
    int ranges = (int) (first ^ (first >>> 32)) & mask;
    int bucket = lastJumpIn(ranges, first);
    while (bucket >= buckets) {
      state += SPLIT_MIX_INCREMENT;
      bucket = redraw(state, ranges, first, mask, buckets);
    }
    return bucket;
  }

  /** Returns the first number that SplitMix64 draws from this seed. */
  static long firstDraw(long seed) {
    return splitMix(seed + SPLIT_MIX_INCREMENT);
  }

  /** Only the top range reaches past the count: a jump lands inside it, before it, or past it. */
  private static int redraw(long state, int ranges, long first, int mask, int buckets) {
    long draws = splitMix(state);
    int low = (int) draws & mask;
    int bucket = choose(low, buckets, low, (int) (draws >>> 32) & mask);
    int belowTop = mask >>> 1;
    return choose(belowTop, bucket, bucket, lastJumpIn(ranges & belowTop, first));
  }

  private static int lastJumpIn(int ranges, long draws) {
    int belowHighest = (int) ((long) Integer.MAX_VALUE >>> Integer.numberOfLeadingZeros(ranges));
    // A shift counts modulo 64, so an odd number of ranges picks the high half.
    int draw = (int) (draws >>> (Integer.bitCount(ranges) << 5));
    return ranges ^ ((ranges ^ draw) & belowHighest);
  }

  private static long splitMix(long state) {
    long mixed = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
