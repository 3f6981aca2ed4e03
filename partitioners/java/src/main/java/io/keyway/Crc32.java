package io.keyway;

/** zlib's {@code crc32(running, key)}. The JDK's class takes no running value, and allocates. */
final class Crc32 {
  private static final int REFLECTED_POLYNOMIAL = 0xedb88320;

  /** Entry {@code 256 * n + b} is the remainder of byte b followed by n zero bytes. */
  private static final int[] TABLES = new int[8 * 256];

  static {
    for (int value = 0; value < 256; value++) {
      int remainder = value;
      for (int table = 0; table < 8; table++) {
        for (int bit = 0; bit < 8; bit++) {
          remainder = (remainder >>> 1) ^ ((remainder & 1) * REFLECTED_POLYNOMIAL);
        }
        TABLES[256 * table + value] = remainder;
      }
    }
  }

  private Crc32() {}

  static int hash(byte[] key, int start, int end, int running) {
    int state = ~running;
    int at = start;
    for (; at <= end - 8; at += 8) {
      int later = remainderOf(LittleEndian.int32(key, at + 4), 0);
      state = later ^ remainderOf(LittleEndian.int32(key, at) ^ state, 4);
    }
    for (; at < end; at++) {
      state = TABLES[(state ^ key[at]) & 0xff] ^ (state >>> 8);
    }
    return ~state;
  }

  private static int remainderOf(int word, int bytesAfter) {
    int table = 256 * bytesAfter;
    return (TABLES[table + 768 + (word & 0xff)] ^ TABLES[table + 512 + ((word >>> 8) & 0xff)])
        ^ (TABLES[table + 256 + ((word >>> 16) & 0xff)] ^ TABLES[table + (word >>> 24)]);
  }
}
