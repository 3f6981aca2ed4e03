package io.keyway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The steps of elastic, which choose the keys that a growth moves. See docs/balancing.md. */
final class Steps {
  static final Option<Steps> OPTION = Option.text("steps", Steps::new).perTopic();

  private static final int SLOT_BITS = 16;
  private static final int MAX_SIZE = 65_536;
  private static final int MAX_STEPS = 64;
  private static final String REMEDY = ": copy the whole value again from keyway plan or grow";

  private final String function;
  private final int base;
  private final Step[] steps;

  private Steps(String text) {
    require(text.length() <= MAX_SIZE, "it has over 65536 characters");
    require(
        text.startsWith("v1."),
        "it does not start with v1, so it is damaged or needs a later keyway");
    int mark = text.lastIndexOf('_');
    require(
        mark >= 0 && text.substring(mark + 1).equals(checksumOf(text.substring(0, mark))),
        "its checksum does not match, so it is damaged or was cut short");
    String[] parts = text.substring(3, mark).split("_", -1);
    require(parts.length >= 2 && parts.length <= MAX_STEPS + 1, "it must have from 1 to 64 steps");
    String[] heading = halvesOf(parts[0], '.');
    function = heading[0];
    base = number(heading[1]);
    steps = new Step[parts.length - 1];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = new Step(parts[i + 1], i == 0 ? base : steps[i - 1].to);
    }
  }

  /** Throws IllegalArgumentException if the steps were made for another base or function. */
  void requireMadeFor(int givenBase, HashFunction givenFunction) {
    if (givenBase != base || !Option.spelling(givenFunction).equals(function)) {
      throw new IllegalArgumentException(
          "these steps are for base=" + base + " and function=" + function
              + ": set those values, or use the steps that were made for this topic");
    }
  }

  /** {@code home} is the word's partition at the lower of the count and the base. */
  int place(long word, int home, int count) {
    int reached = base;
    int partition = home;
    for (Step step : steps) {
      if (count <= step.from) {
        break;
      }
      partition = jump(word, partition, reached, step.from);
      int target = step.targetOf(word, partition);
      partition = target < count ? target : partition;
      reached = step.to;
    }
    return jump(word, partition, reached, count);
  }

  static int jump(long word, int partition, int reached, int higher) {
    if (higher <= reached) {
      return partition;
    }
    int jumped = Buckets.jumpBack(word, higher);
    return Buckets.choose(jumped, reached, partition, jumped);
  }

  private static String checksumOf(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return String.format("%08x", Crc32.hash(bytes, 0, bytes.length, 0));
  }

  private static void require(boolean holds, String cause) {
    if (!holds) {
      throw new IllegalArgumentException(cause + REMEDY);
    }
  }

  private static int number(String digits) {
    return OptionText.wholeNumber(digits, 0, 2_000_000, "a number in it is damaged" + REMEDY);
  }

  private static String[] halvesOf(String text, char separator) {
    int mark = text.indexOf(separator);
    require(mark >= 0, "a step in it is damaged");
    return new String[] {text.substring(0, mark), text.substring(mark + 1)};
  }

  private static final class Step {
    final int from;
    final int to;

    /** Each has a move's source partition above the bits of its first or last slot. */
    private final long[] starts;

    private final long[] ends;
    private final int[] targets;

    Step(String text, int leastFrom) {
      String[] pieces = text.split("\\.", -1);
      String[] counts = halvesOf(pieces[0], '-');
      from = number(counts[0]);
      to = number(counts[1]);
      require(from >= leastFrom && to > from, "its steps do not rise from its base");
      starts = new long[pieces.length - 1];
      ends = new long[starts.length];
      targets = new int[starts.length];
      for (int i = 0; i < starts.length; i++) {
        parseMove(pieces[i + 1], i);
      }
    }

    int targetOf(long word, int source) {
      long drawn = Buckets.firstDraw((long) from << 32 ^ word);
      long slot = (long) source << SLOT_BITS | drawn >>> (Long.SIZE - SLOT_BITS);
      int found = Arrays.binarySearch(starts, slot);
      int move = found >= 0 ? found : -found - 2;
      return move >= 0 && slot <= ends[move] ? targets[move] : source;
    }

    private void parseMove(String text, int index) {
      String[] sourceAndRest = halvesOf(text, 's');
      String[] slotsAndTarget = halvesOf(sourceAndRest[1], 'p');
      String[] slots = slotsAndTarget[0].split("-", 2);
      long source = number(sourceAndRest[0]);
      int first = number(slots[0]);
      int last = number(slots[slots.length - 1]);
      targets[index] = number(slotsAndTarget[1]);
      starts[index] = source << SLOT_BITS | first;
      ends[index] = source << SLOT_BITS | last;
      require(targets[index] >= from, "it would move keys between old partitions");
      require(
          source < from && targets[index] < to, "a step in it names a partition outside that step");
      require(
          first <= last && last < 1 << SLOT_BITS && (index == 0 || starts[index] > ends[index - 1]),
          "its slots overlap, or are out of range or out of order");
    }
  }
}
