package io.keyway;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hold option, which makes all producers of a growing topic change over at one time. */
final class Hold {
  static final Option<Hold> OPTION = Option.text("hold", Hold::new);

  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
              + "(?:Z|([+-])([01]\\d|2[0-3]):([0-5]\\d))");
  private static final String TIME_REMEDY =
      "give a time with its zone, as in 2027-01-15T03:00:00Z or 2027-01-15T04:00:00+01:00";

  final int count;

  /** Milliseconds since 1970. */
  final long until;

  private Hold(String text) {
    int mark = text.indexOf('@');
    count =
        OptionText.wholeNumber(
            text.substring(0, Math.max(mark, 0)),
            1,
            2_000_000,
            "write COUNT@TIME, as in 12@2027-01-15T03:00:00Z, with a count from 1 to 2000000");
    until = parseTime(text.substring(mark + 1));
  }

  private static long parseTime(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(TIME_REMEDY);
    }
    long local;
    try {
      local = LocalDateTime.parse(parts.group(1)).toInstant(ZoneOffset.UTC).toEpochMilli();
    } catch (DateTimeException noSuchTime) {
      throw new IllegalArgumentException(TIME_REMEDY, noSuchTime);
    }
    if (parts.group(2) == null) {
      return local;
    }
    long minutes = 60 * Long.parseLong(parts.group(3)) + Long.parseLong(parts.group(4));
    return local - (parts.group(2).equals("-") ? -60_000 : 60_000) * minutes;
  }
}
