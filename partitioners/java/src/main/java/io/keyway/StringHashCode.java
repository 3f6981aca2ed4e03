package io.keyway;

/** {@code new String(key, UTF_8).hashCode()}, malformed bytes included, without the string. */
final class StringHashCode {
  private static final int REPLACEMENT_CHARACTER = 0xfffd;

  private StringHashCode() {}

  static int hash(byte[] key, int start, int end, int initial) {
    int hash = initial;
    int at = start;
    while (at < end) {
      int lead = key[at++] & 0xff;
      if (lead < 0xc2 || lead > 0xf4) {
        hash = 31 * hash + (lead < 0x80 ? lead : REPLACEMENT_CHARACTER);
        continue;
      }
      // Java replaces the longest start of a valid sequence with one U+FFFD. Unlike Unicode's
      // advice, it takes an encoded surrogate as such a start.
      int missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
      int codePoint = lead & (0x3f >> missing);
      int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
      int highest = lead == 0xf4 ? 0x8f : 0xbf;
      while (missing > 0 && at < end && (key[at] & 0xff) >= lowest && (key[at] & 0xff) <= highest) {
        codePoint = codePoint << 6 | (key[at++] & 0x3f);
        missing--;
        lowest = 0x80;
        highest = 0xbf;
      }
      hash = append(hash, missing == 0 ? codePoint : REPLACEMENT_CHARACTER);
    }
    return hash;
  }

  private static int append(int hash, int codePoint) {
    if (Character.isBmpCodePoint(codePoint)) {
      return 31 * hash
          + (Character.isSurrogate((char) codePoint) ? REPLACEMENT_CHARACTER : codePoint);
    }
    return 31 * (31 * hash + Character.highSurrogate(codePoint))
        + Character.lowSurrogate(codePoint);
  }
}
