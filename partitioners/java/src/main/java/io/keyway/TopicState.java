package io.keyway;

import java.util.List;
import org.apache.kafka.common.PartitionInfo;

/** What a producer's partitioner keeps for one topic. */
final class TopicState {
  final Placement placement;
  private volatile Partitions latest = new Partitions(List.of());

  TopicState(Placement placement) {
    this.placement = placement;
  }

  /** Allocates only when the metadata has changed. */
  Partitions partitionsOf(List<PartitionInfo> metadata) {
    Partitions partitions = latest;
    if (!partitions.isBuiltFrom(metadata)) {
      partitions = new Partitions(metadata);
      latest = partitions;
    }
    return partitions;
  }
}
