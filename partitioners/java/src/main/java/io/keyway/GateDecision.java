package io.keyway;

import io.keyway.GrowthHistory.Growth;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Which partitions a gate opens. partitioners/conformance/README.md has the rules, and the cases
 * that every gate passes.
 */
final class GateDecision {
  /** What a gate knows of one topic. An offset that is not known is left out. */
  static final class Facts {
    /** The history is at least as new as this many partitions. 0 if it cannot be read now. */
    int count;

    Map<Integer, Long> commits = Map.of();
    Map<Integer, Long> starts = Map.of();
    Map<Integer, Long> ends = Map.of();

    /** Null if it is not known. */
    String topicId;

    /** The decision's openBelow, when the state was last readable. */
    int wasOpen;

    /** From the last decision. */
    long passed = -1;
  }

  enum Cause {
    NONE,
    UNSEALED,
    BEHIND,
    PAST_END,
    UNREADABLE
  }

  int openBelow;

  /** From here up, a partition with no commit starts at its beginning. */
  int rewindFrom;

  Cause cause = Cause.NONE;

  /** The record offset of the last growth whose barrier is passed. */
  long passed;

  /** The first growth that the group has not passed, or null. */
  Growth awaited;

  /** For each old partition that has any, the offsets that the group has yet to commit. */
  final SortedMap<Integer, Long> toGo = new TreeMap<>();

  GateDecision(GrowthHistory history, Facts facts) {
    openBelow = facts.count;
    passed = facts.passed;
    rewindFrom = history.growths().isEmpty() ? Integer.MAX_VALUE : history.growths().get(0).from;
    if (history.fault() == null) {
      findAwaited(history, facts);
    }
    if (history.fault() != null || facts.count == 0) {
      cause = Cause.UNREADABLE;
      openBelow = Math.max(partitionsReadBefore(facts), facts.wasOpen);
      rewindFrom = Math.min(rewindFrom, Math.max(facts.wasOpen, 1));
    }
    if (awaited != null) {
      openBelow = Math.min(openBelow, awaited.from);
    }
  }

  private void findAwaited(GrowthHistory history, Facts facts) {
    for (Growth growth : history.growths()) {
      if (growth.isReleased) {
        continue;
      }
      if (growth.barrier == null) {
        cause = Cause.UNSEALED;
      } else if (growth.recordOffset > facts.passed) {
        measureDistance(growth, facts);
      }
      if (cause != Cause.NONE) {
        awaited = growth;
        return;
      }
      passed = Math.max(passed, growth.recordOffset);
    }
  }

  private void measureDistance(Growth sealed, Facts facts) {
    boolean mayLower = sealed.isOfAnother(facts.topicId);
    for (int at = 0; at < sealed.from; ++at) {
      long end = facts.ends.getOrDefault(at, Long.MAX_VALUE);
      long barrier = mayLower ? Math.min(sealed.barrier[at], end) : sealed.barrier[at];
      long reached =
          Math.max(facts.commits.getOrDefault(at, 0L), facts.starts.getOrDefault(at, 0L));
      if (reached < barrier) {
        toGo.put(at, barrier - reached);
        cause = end < barrier || cause == Cause.PAST_END ? Cause.PAST_END : Cause.BEHIND;
      }
    }
  }

  /** A gate let the group read its highest such partition, so every lower one was open too. */
  private static int partitionsReadBefore(Facts facts) {
    return facts.starts.entrySet().stream()
        .filter(start -> facts.commits.getOrDefault(start.getKey(), -1L) > start.getValue())
        .mapToInt(start -> start.getKey() + 1)
        .max()
        .orElse(1);
  }
}
