package io.keyway;

import java.util.BitSet;
import java.util.List;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;

/** A topic's partitions as one metadata response describes them. Immutable. */
final class Partitions {
  final int count;
  private final Cluster cluster;
  private final BitSet leaderless = new BitSet();

  Partitions(Cluster cluster, String topic) {
    List<PartitionInfo> source = cluster.partitionsForTopic(topic);
    this.cluster = cluster;
    count = source.size();
    // The list is in no particular order.
    for (PartitionInfo partition : source) {
      if (partition.leader() == null) {
        leaderless.set(partition.partition());
      }
    }
  }

  private Partitions(Partitions all, int count) {
    cluster = all.cluster;
    this.count = count;
    leaderless.or(all.leaderless);
  }

  /** Returns a view in which the topic has at most {@code most} partitions. */
  Partitions first(int most) {
    return most < count ? new Partitions(this, most) : this;
  }

  /** The producer creates a new Cluster whenever its metadata changes. */
  boolean isBuiltFrom(Cluster metadata) {
    return metadata == cluster;
  }

  boolean isAvailable(int partition) {
    return partition >= 0 && partition < count && !leaderless.get(partition);
  }
}
