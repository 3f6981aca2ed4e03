package io.keyway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;

/** Clusters, configs and calls, as a producer would make them. */
final class Fixtures {
  static final String TOPIC = "orders";
  static final String OTHER_TOPIC = "payments";
  private static final Node[] NODES = {new Node(0, "127.0.0.1", 0)};

  private Fixtures() {}

  /** Both topics, with their partitions listed backwards, as a broker is free to. */
  static Cluster cluster(int count, Integer... leaderless) {
    List<PartitionInfo> partitions = new ArrayList<>();
    for (String topic : List.of(TOPIC, OTHER_TOPIC)) {
      for (int id = count - 1; id >= 0; id--) {
        Node leader = List.of(leaderless).contains(id) ? null : NODES[0];
        partitions.add(new PartitionInfo(topic, id, leader, NODES, NODES));
      }
    }
    return new Cluster("test", List.of(NODES), partitions, Set.of(), Set.of());
  }

  /** Each property is NAME=VALUE. */
  static BasePartitioner configured(BasePartitioner partitioner, String... properties) {
    Map<String, String> config = new HashMap<>();
    for (String property : properties) {
      String[] sides = property.split("=", 2);
      config.put(sides[0], sides[1]);
    }
    partitioner.configure(config);
    return partitioner;
  }

  static int place(BasePartitioner partitioner, String topic, String key, Cluster cluster) {
    byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
    return partitioner.partition(topic, key, keyBytes, null, null, cluster);
  }

  /** The partitions of that many records with no value, so that a keyless one counts as a byte. */
  static List<Integer> placeMany(
      BasePartitioner partitioner, String topic, String key, Cluster cluster, int records) {
    List<Integer> partitions = new ArrayList<>();
    for (int i = 0; i < records; i++) {
      partitions.add(place(partitioner, topic, key, cluster));
    }
    return partitions;
  }

  /** The length of each run of equal neighbours. */
  static List<Integer> runLengths(List<Integer> partitions) {
    List<Integer> lengths = new ArrayList<>();
    int start = 0;
    for (int at = 1; at <= partitions.size(); at++) {
      if (at == partitions.size() || !partitions.get(at).equals(partitions.get(start))) {
        lengths.add(at - start);
        start = at;
      }
    }
    return lengths;
  }
}
