package io.keyway;

/** The values of the function option: a hash, and how its sign is dropped. */
enum HashFunction {
  XXH3(seed -> new Xxh3(seed)::hash),
  XXH64(seed -> (key, start, end) -> Xxh64.hash(key, start, end, seed)),
  XXH32(Xxh32::hash, Sign.UNSIGNED, 0),
  MURMUR2(Murmur2::hash, Sign.MASKED, Murmur2.KAFKA_SEED),
  MURMUR2_MASK(Murmur2::hash, Sign.MASKED, Murmur2.KAFKA_SEED),
  KAFKAJS_LEGACY(KafkajsLegacy::hash, Sign.MASKED, Murmur2.KAFKA_SEED),
  CRC32(Crc32::hash, Sign.UNSIGNED, 0),
  CRC32_UNSIGNED(Crc32::hash, Sign.UNSIGNED, 0),
  FNV1A(Fnv1a::hash, Sign.MAGNITUDE, Fnv1a.OFFSET_BASIS),
  FNV1A_ABS(Fnv1a::hash, Sign.MAGNITUDE, Fnv1a.OFFSET_BASIS),
  FNV1A_MASK(Fnv1a::hash, Sign.MASKED, Fnv1a.OFFSET_BASIS),
  FNV1A_UNSIGNED(Fnv1a::hash, Sign.UNSIGNED, Fnv1a.OFFSET_BASIS),
  HASHCODE_MASK(StringHashCode::hash, Sign.MASKED, 0),
  HASHCODE_REM_ABS(StringHashCode::hash, Sign.MAGNITUDE, 0),
  HASHCODE_ABS(StringHashCode::hash, Sign.MAGNITUDE, 0),
  HASHCODE_FLOORMOD(StringHashCode::hash, Sign.UNSIGNED, 0),
  MURMUR2_UNSIGNED(Murmur2::hash, Sign.UNSIGNED, Murmur2.KAFKA_SEED),
  PHASH2(WriterHashes::phash2, Sign.UNSIGNED, WriterHashes.PHASH2_SEED),
  MAXWELL_MURMUR3(WriterHashes::murmur3, Sign.MAGNITUDE, WriterHashes.MAXWELL_SEED),
  SPRING_LONG(WriterHashes::foldedBytes, Sign.MASKED_MAGNITUDE, 0),
  SPRING_UUID(WriterHashes::foldedDigits, Sign.MASKED_MAGNITUDE, 0),
  SEAHASH(seed -> (key, start, end) -> WriterHashes.seahash(key, start, end, seed));

  /** From bytes to an unsigned 64-bit word. */
  interface Words {
    long of(byte[] key, int start, int end);
  }

  private interface Seeded {
    Words with(long seed);
  }

  private interface Hash32 {
    int hash(byte[] key, int start, int end, int seed);
  }

  private enum Sign {
    UNSIGNED,
    MASKED,
    MAGNITUDE,
    MASKED_MAGNITUDE;

    long drop(int hash) {
      if (this == MASKED) {
        return hash & Integer.MAX_VALUE;
      }
      if (this == MASKED_MAGNITUDE) {
        return Math.abs(hash) & Integer.MAX_VALUE;
      }
      return this == UNSIGNED ? Integer.toUnsignedLong(hash) : Math.abs((long) hash);
    }
  }

  private final Seeded seeded;
  private final long defaultSeed;
  private final long maxSeed;

  HashFunction(Seeded seeded) {
    this.seeded = seeded;
    defaultSeed = 0;
    maxSeed = 0xffffffffffffffffL;
  }

  HashFunction(Hash32 hash, Sign sign, int defaultSeed) {
    seeded = seed -> (key, start, end) -> sign.drop(hash.hash(key, start, end, (int) seed));
    this.defaultSeed = Integer.toUnsignedLong(defaultSeed);
    maxSeed = 0xffffffffL;
  }

  /** Returns the partition that this function gives a word without elastic. */
  int homeOf(long word, int count) {
    return this == HASHCODE_FLOORMOD ? Math.floorMod((int) word, count) : Buckets.modulo(word, count);
  }

  /** Returns true if a word has 32 bits, and its remainder is its partition. */
  boolean hasNarrowWords() {
    return maxSeed > 0 && this != HASHCODE_FLOORMOD;
  }

  Words words() {
    return words(defaultSeed);
  }

  /** Throws IllegalArgumentException if the seed is wider than the hash. */
  Words words(long seed) {
    if (Long.compareUnsigned(seed, maxSeed) > 0) {
      throw new IllegalArgumentException(
          "seed=" + Long.toUnsignedString(seed) + " does not fit " + Option.spelling(this)
              + ": give at most " + maxSeed);
    }
    return seeded.with(seed);
  }
}
