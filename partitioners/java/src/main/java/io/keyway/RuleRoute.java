package io.keyway;

import java.util.function.IntUnaryOperator;
import org.apache.kafka.common.KafkaException;

/** Sends the records that match one pin or spread rule to that rule's partitions. */
final class RuleRoute implements Route {
  private final Rule rule;
  private final boolean spreads;
  private final Rotation rotation = Rotation.fromRandomStart();
  private final IntUnaryOperator partitionAt;

  RuleRoute(Rule rule, boolean spreads) {
    this.rule = rule;
    this.spreads = spreads;
    partitionAt = slot -> rule.partitions[slot];
  }

  @Override
  public int partition(byte[] key, long size, Partitions partitions) {
    // We fail the record. If we used only the partitions that exist, the key would move when the
    // other partitions are added.
    if (rule.highest >= partitions.count) {
      throw new KafkaException(
          "the " + (spreads ? "spread" : "pin") + " rule for " + OptionText.quoted(rule.written)
              + " names partition " + rule.highest + ", but there are only " + partitions.count
              + " partitions: correct the rule, or add partitions");
    }
    int slots = rule.partitions.length;
    return spreads
        ? rotation.nextAmong(slots, partitionAt, partitions)
        : rule.partitions[Buckets.jumpBack(Xxh3.UNSEEDED.hash(key, 0, key.length), slots)];
  }

  @Override
  public boolean scatters() {
    return spreads;
  }
}
