package io.keyway;

import org.apache.kafka.common.Cluster;
import org.slf4j.LoggerFactory;

/** What a producer's partitioner keeps for one topic. */
final class TopicState {
  final Placement placement;
  final Mapping wholeKeys;
  final String topic;
  private volatile Partitions latest = new Partitions(Cluster.empty(), "");
  private volatile Partitions held = latest;

  /** Null once the hold has ended, so that keys do not move back if the clock steps back. */
  private volatile Hold hold;

  TopicState(String topic, Placement placement, Settings settings) {
    this.topic = topic;
    this.placement = placement;
    wholeKeys = placement.wholeKeys();
    hold = settings.get(Hold.OPTION).orElse(null);
  }

  /** Returns the partitions that a record may go to now. Allocates only after a metadata change. */
  Partitions partitionsIn(Cluster metadata) {
    Partitions partitions = latest;
    if (!partitions.isBuiltFrom(metadata)) {
      partitions = new Partitions(metadata, topic);
      latest = partitions;
    }
    Hold terms = hold;
    return terms == null ? partitions : underHold(terms, partitions, metadata);
  }

  private Partitions underHold(Hold terms, Partitions all, Cluster metadata) {
    if (System.currentTimeMillis() < terms.until) {
      Partitions first = held;
      if (!first.isBuiltFrom(metadata)) {
        first = all.first(terms.count);
        held = first;
      }
      return first;
    }
    hold = null;
    if (all.count <= terms.count) {
      LoggerFactory.getLogger(Hold.class)
          .warn(
              "topic {}: the hold has ended, but this producer sees no new partitions, so it keeps"
                  + " using the old partition count. If the growth was cancelled, remove the hold",
              topic);
    }
    return all;
  }
}
