package io.keyway;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/** One topic's records in the state topic, folded as docs/growth-protocol.md says. */
final class GrowthHistory {
  /** One growth that was not aborted. */
  static final class Growth {
    final int from;

    /** Null until it is sealed. */
    final long[] barrier;

    boolean isReleased;

    /** The barrier, or the partitions' ends where those were lower when the gate first looked. */
    long[] reachable;

    boolean isPassed;

    private Growth(Map<String, String> fields) {
      from = Integer.parseInt(fields.get("from"));
      barrier =
          "sealed".equals(fields.get("phase"))
              ? Arrays.stream(fields.getOrDefault("barrier", "").split(","))
                  .mapToLong(Long::parseLong)
                  .toArray()
              : null;
      if (from < 1 || (barrier != null && barrier.length != from)) {
        throw new NumberFormatException();
      }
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
      fields.put(sides[0], sides[sides.length - 1]);
    }
    if (!fields.get("v").equals("1")) {
      fault = "the record at offset " + offset + " is of a later version: upgrade keyway";
      return;
    }
    try {
      Growth growth = new Growth(fields);
      if (Long.parseLong(fields.get("follows")) == head || head < 0) {
        head = offset;
        accept(growth, fields.get("phase"));
      }
    } catch (NumberFormatException damage) {
      fault = "the record at offset " + offset + " is damaged";
    }
  }

  /** By rising count. Throws KafkaException if a record could not be understood. */
  List<Growth> growths() {
    if (fault != null) {
      throw new KafkaException(fault);
    }
    return growths;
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
}
