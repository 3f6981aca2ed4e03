package io.keyway;

import java.util.Arrays;

/** The part of a key that is hashed: the range first, then up to the delimiter. */
final class KeyPart {
  static final Option<byte[]> DELIMITER = Option.text("delimiter", OptionText::percentDecode);
  static final Option<Range> RANGE = Option.text("range", Range::parse);

  private final Range range;
  private final byte[] delimiter;

  KeyPart(Settings settings) {
    range = settings.get(RANGE).orElse(new Range(0, Integer.MAX_VALUE));
    delimiter = settings.get(DELIMITER).orElse(null);
  }

  boolean isWholeKey() {
    return range.start == 0 && range.end == Integer.MAX_VALUE && delimiter == null;
  }

  int start(byte[] key) {
    return Math.min(range.start, key.length);
  }

  int end(byte[] key) {
    int end =
        range.end < 0
            ? Math.max(key.length + range.end, start(key))
            : Math.min(range.end, key.length);
    if (delimiter == null) {
      return end;
    }
    for (int at = start(key); at <= end - delimiter.length; at++) {
      if (key[at] == delimiter[0]
          && Arrays.equals(key, at, at + delimiter.length, delimiter, 0, delimiter.length)) {
        return at;
      }
    }
    return end;
  }

  private static final class Range {
    private static final int MAX_OFFSET = 1 << 30;
    private static final String REMEDY =
        "write START..END or START.., as in 0..8 or 0..-8, with offsets up to " + MAX_OFFSET;

    final int start;
    final int end; // If it is negative, it counts from the key's end.

    Range(int start, int end) {
      this.start = start;
      this.end = end;
    }

    static Range parse(String text) {
      int dots = text.indexOf("..");
      int start = offset(dots < 0 ? "" : text.substring(0, dots));
      if (text.startsWith("-", dots + 2)) {
        int dropped = OptionText.wholeNumber(text.substring(dots + 3), 1, MAX_OFFSET, REMEDY);
        return new Range(start, -dropped);
      }
      int end = dots + 2 < text.length() ? offset(text.substring(dots + 2)) : Integer.MAX_VALUE;
      if (end <= start) {
        throw new IllegalArgumentException(
            "the range is empty: END is exclusive, so make it greater than START");
      }
      return new Range(start, end);
    }

    private static int offset(String digits) {
      return OptionText.wholeNumber(digits, 0, MAX_OFFSET, REMEDY);
    }
  }
}
