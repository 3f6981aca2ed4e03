package io.keyway;

import io.keyway.GrowthHistory.Growth;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Decides which partitions a gate opens. partitioners/conformance/gates.md has the rules, and the
 * cases that every gate must pass.
 */
final class GateDecision {
  /** What a gate knows of one topic. An offset that is not known is left out. */
  static final class Facts {
    /** The history includes every growth up to this count. It is 0 if the state is unreadable. */
    int count;

    Map<Integer, Long> commits = Map.of();
    Map<Integer, Long> starts = Map.of();
    Map<Integer, Long> ends = Map.of();

    /** Null if it is not known. */
    String topicId;

    /** The decision's openBelow, when the state was last readable. */
    int wasOpen;

    /** The value of {@code passed} in the previous decision. */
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

  /** From this partition up, a partition with no committed offset starts at its beginning. */
  int rewindFrom;

  Cause cause = Cause.NONE;

  /** The state topic offset of the last growth whose barrier the group has reached. */
  long passed;

  /** The first growth that the group has not passed, or null. */
  Growth awaited;

  /** The offsets left to commit on each old partition that has not reached the barrier. */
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

  /** If the group has read from a partition, a gate opened it, and every lower partition too. */
  private static int partitionsReadBefore(Facts facts) {
    return facts.starts.entrySet().stream()
        .filter(start -> facts.commits.getOrDefault(start.getKey(), -1L) > start.getValue())
        .mapToInt(start -> start.getKey() + 1)
        .max()
        .orElse(1);
  }
}
