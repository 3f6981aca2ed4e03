package io.keyway;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One topic's growths, built from its records as docs/growth-protocol.md describes. */
final class GrowthHistory {
  private static final Set<String> PHASES =
      Set.of("pending", "adding", "added", "sealed", "aborted", "released");

  /** One growth that was not aborted. */
  static final class Growth {
    final long recordOffset;
    final int from;

    /** The barrier is null until the growth is sealed. */
    final long[] barrier;

    /** The id is null unless the record has a valid topic id. */
    final String topicId;

    boolean isReleased;

    /** Throws IllegalArgumentException if the record is damaged. */
    private Growth(long recordOffset, Map<String, String> fields) {
      this.recordOffset = recordOffset;
      String phase = fields.getOrDefault("phase", "");
      long first = numberIn(fields.get("from"));
      long to = numberIn(fields.get("to"));
      long[] offsets = offsetsIn(fields.getOrDefault("barrier", ""));
      boolean isSealed = phase.equals("sealed");
      if (!PHASES.contains(phase)
          || first < 1
          || to <= first
          || to > Integer.MAX_VALUE
          || (isSealed && offsets.length != first)) {
        throw new IllegalArgumentException();
      }
      from = (int) first;
      barrier = isSealed ? offsets : null;
      topicId = isId(fields.get("id")) ? fields.get("id") : null;
    }

    /** Returns true if the topic was recreated: both ids are known, and they differ. */
    boolean isOfAnother(String currentId) {
      return topicId != null && isId(currentId) && !topicId.equals(currentId);
    }
  }

  private final List<Growth> growths = new ArrayList<>();
  private long head = -1;
  private String fault;

  void apply(long offset, String record) {
    if (!record.startsWith("v=") || fault != null) {
      return;
    }
    Map<String, String> fields = new HashMap<>();
    for (String field : record.split(" ")) {
      String[] sides = field.split("=", 2);
      fields.putIfAbsent(sides[0], sides.length == 2 ? sides[1] : "");
    }
    if (!fields.get("v").equals("1")) {
      fault =
          ("the record at offset " + offset)
              + " was written by a later version of keyway: upgrade keyway";
      return;
    }
    try {
      Growth growth = new Growth(offset, fields);
      if (numberIn(fields.get("follows")) == head || head < 0) {
        head = offset;
        accept(growth, fields.get("phase"));
      }
    } catch (IllegalArgumentException damage) {
      fault = "the record at offset " + offset + " is damaged";
    }
  }

  /** Returns the growths by partition count, up to the first record that could not be parsed. */
  List<Growth> growths() {
    return growths;
  }

  /** Returns the reason why a record could not be parsed, or null. */
  String fault() {
    return fault;
  }

  private void accept(Growth growth, String phase) {
    growths.removeIf(earlier -> earlier.from >= growth.from);
    if (!"aborted".equals(phase)) {
      growths.add(growth);
    }
    if ("released".equals(phase)) {
      growths.forEach(each -> each.isReleased = true);
    }
  }

  /** A broker that has no id gives all zeros. */
  private static boolean isId(String text) {
    return text != null && text.matches("[A-Za-z0-9_-]{22}") && !text.matches("A+");
  }

  /** Long.parseLong alone would take a plus sign, and other scripts' digits. */
  private static long numberIn(String text) {
    if (text == null || !text.matches("-?[0-9]+")) {
      throw new NumberFormatException();
    }
    return Long.parseLong(text);
  }

  private static long[] offsetsIn(String text) {
    if (text.isEmpty()) {
      return new long[0];
    }
    String listed = text.endsWith(",") ? text.substring(0, text.length() - 1) : text;
    return Arrays.stream(listed.split(",", -1)).mapToLong(GrowthHistory::numberIn).toArray();
  }
}
