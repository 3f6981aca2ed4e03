package io.keyway;

import java.util.function.IntUnaryOperator;
import org.apache.kafka.common.KafkaException;

/** Sends the records that match one pin or spread rule to that rule's partitions. */
final class RuleRoute implements Route {
  private final Rule rule;
  private final boolean spreads;
  private final boolean hasHold;

  /** There is one for each entry. */
  private final int[] highestSoFar;

  private final Rotation rotation = Rotation.fromRandomStart();
  private final IntUnaryOperator partitionAt;

  RuleRoute(Rule rule, boolean spreads, boolean hasHold) {
    this.rule = rule;
    this.spreads = spreads;
    this.hasHold = hasHold;
    highestSoFar = rule.partitions.clone();
    for (int i = 1; i < highestSoFar.length; i++) {
      highestSoFar[i] = Math.max(highestSoFar[i], highestSoFar[i - 1]);
    }
    partitionAt = slot -> rule.partitions[slot];
  }

  /** With a hold, a rule gives way to the next rule or the hash until its first entry exists. */
  @Override
  public boolean applies(int count) {
    return !hasHold || rule.partitions[0] < count;
  }

  @Override
  public int partition(byte[] key, long size, Partitions partitions) {
    // If we used only the partitions that exist, the key would move when the other partitions are
    // added. Only a hold makes that move happen in all producers at once.
    if (rule.highest >= partitions.count && !hasHold) {
      throw new KafkaException(
          "the " + (spreads ? "spread" : "pin") + " rule for " + OptionText.quoted(rule.written)
              + " names partition " + rule.highest + ", but there are only " + partitions.count
              + " partitions: correct the rule, or add partitions");
    }
    int slots = entriesAt(partitions.count);
    return spreads
        ? rotation.nextAmong(slots, partitionAt, partitions)
        : rule.partitions[Buckets.jumpBack(Xxh3.UNSEEDED.hash(key, 0, key.length), slots)];
  }

  @Override
  public boolean scatters() {
    return spreads;
  }

  /** Returns how many of the leading entries exist. */
  private int entriesAt(int count) {
    int low = rule.highest < count ? highestSoFar.length : 0;
    for (int high = highestSoFar.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (highestSoFar[middle] < count) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
