package io.keyway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.OptionalLong;

/** Small parsers for the text inside an option's value. */
final class OptionText {
  private static final int QUOTED_LENGTH = 60;

  private OptionText() {}

  /** Parses up to 64 bits. Unlike the JDK, it refuses a sign and non-ASCII digits. */
  static OptionalLong unsigned(String digits, int radix) {
    if (!digits.chars().allMatch(digit -> digit < 0x80 && Character.digit(digit, radix) >= 0)) {
      return OptionalLong.empty();
    }
    try {
      return OptionalLong.of(Long.parseUnsignedLong(digits, radix));
    } catch (NumberFormatException emptyOrTooLarge) {
      return OptionalLong.empty();
    }
  }

  /** Throws with the remedy, unless the text is a decimal number in [min, max]. */
  static int wholeNumber(String digits, int min, int max, String remedy) {
    long value = unsigned(digits, 10).orElse(-1);
    if (value < min || value > max) {
      throw new IllegalArgumentException(remedy);
    }
    return (int) value;
  }

  /** The text's UTF-8, with each %XX replaced by its byte. Throws on any other use of '%'. */
  static byte[] percentDecode(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int at = 0;
    for (int escape = text.indexOf('%'); escape >= 0; escape = text.indexOf('%', at)) {
      bytes.writeBytes(text.substring(at, escape).getBytes(UTF_8));
      at = escape + 3;
      OptionalLong value = unsigned(at > text.length() ? "" : text.substring(escape + 1, at), 16);
      if (value.isEmpty()) {
        throw new IllegalArgumentException(
            "'%' starts an escape of two hex digits: write %25 for a '%'");
      }
      bytes.write((int) value.getAsLong());
    }
    bytes.writeBytes(text.substring(at).getBytes(UTF_8));
    return bytes.toByteArray();
  }

  /** Quotes the text for a message, and cuts it short if it is long. */
  static String quoted(String text) {
    return '"' + (text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text)
        + '"';
  }
}
