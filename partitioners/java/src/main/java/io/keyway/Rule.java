package io.keyway;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The grammar of pin and spread: KEY[*]@PARTITIONS, with ';' between rules. */
final class Rule {
  private static final int MAX_RULES = 10_000;
  private static final int MAX_PARTITIONS = 2_000_000;

  /** The KEY as the user typed it, for messages. */
  final String written;

  final boolean isPrefix;
  final byte[] key;

  /** In the order written. */
  final int[] partitions;

  final int highest;

  private Rule(String text, int room) {
    int at = text.lastIndexOf('@');
    if (at < 0) {
      throw new IllegalArgumentException("write KEY@PARTITIONS, as in vip@3 or tenant-7/*@8-11");
    }
    written = text.substring(0, at);
    isPrefix = written.endsWith("*");
    key = OptionText.percentDecode(isPrefix ? text.substring(0, at - 1) : written);
    partitions = parsePartitions(text.substring(at + 1), room);
    highest = IntStream.of(partitions).max().getAsInt();
  }

  /** Throws IllegalArgumentException with the rule and the cause. */
  static List<Rule> parseAll(String text) {
    String[] pieces = text.split(";", -1);
    if (pieces.length > MAX_RULES) {
      throw new IllegalArgumentException("there are over " + MAX_RULES + " rules: use fewer");
    }
    List<Rule> rules = new ArrayList<>();
    Set<ByteBuffer> keys = new HashSet<>();
    Set<ByteBuffer> prefixes = new HashSet<>();
    int room = MAX_PARTITIONS;
    for (String piece : pieces) {
      try {
        Rule rule = new Rule(piece, room);
        if (!(rule.isPrefix ? prefixes : keys).add(ByteBuffer.wrap(rule.key))) {
          throw new IllegalArgumentException("an earlier rule has the same key: keep one of them");
        }
        room -= rule.partitions.length;
        rules.add(rule);
      } catch (IllegalArgumentException cause) {
        throw new IllegalArgumentException(
            "rule " + OptionText.quoted(piece) + ": " + cause.getMessage(), cause);
      }
    }
    return rules;
  }

  private static int[] parsePartitions(String text, int room) {
    IntStream.Builder partitions = IntStream.builder();
    BitSet listed = new BitSet();
    int left = room;
    for (String item : text.split("\\+", -1)) {
      int dash = item.indexOf('-');
      int first = parsePartition(dash < 0 ? item : item.substring(0, dash));
      int last = dash < 0 ? first : parsePartition(item.substring(dash + 1));
      if (last < first) {
        throw new IllegalArgumentException("write a range's lower partition first");
      }
      left -= last - first + 1;
      if (left < 0) {
        throw new IllegalArgumentException(
            "the rules list over " + MAX_PARTITIONS + " partitions in all: list fewer");
      }
      for (int partition = first; partition <= last; partition++) {
        if (listed.get(partition)) {
          throw new IllegalArgumentException(
              "it lists partition " + partition + " twice: list it once");
        }
        listed.set(partition);
        partitions.add(partition);
      }
    }
    return partitions.build().toArray();
  }

  private static int parsePartition(String digits) {
    return OptionText.wholeNumber(
        digits,
        0,
        MAX_PARTITIONS - 1,
        "write partitions as numbers below 2000000 or ranges, joined by '+', as in 0+4+8-11");
  }
}
