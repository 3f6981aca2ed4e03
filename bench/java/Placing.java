package bench;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import io.keyway.ElasticPartitioner;
import io.keyway.Murmur2Partitioner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One keyed record. Each side finds the topic's count in the metadata, as it must in a producer. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Placing {
  private static final Hasher32 MURMUR3 = Hashing.murmur3_32();
  private static final ConsistentBucketHasher JUMP_BACK = ConsistentHashing.jumpBackHashSplitMix64();

  @Param({"8", "36", "128"})
  public int length;

  @Param({"48"})
  public int count;

  /** There are more keys than a branch predictor can learn. */
  private final byte[][] keys = new byte[1 << 16][];

  private final Partitioner murmur2 = new Murmur2Partitioner();
  private final Partitioner elastic = new ElasticPartitioner();
  private String topic = "orders";
  private Cluster cluster;
  private int next;

  @Setup
  public void prepare() {
    Random random = new Random(1);
    for (int at = 0; at < keys.length; at++) {
      keys[at] = new byte[length];
      random.nextBytes(keys[at]);
    }
    Node[] nodes = {new Node(0, "127.0.0.1", 0)};
    List<PartitionInfo> partitions = new ArrayList<>();
    while (partitions.size() < count) {
      partitions.add(new PartitionInfo(topic, partitions.size(), nodes[0], nodes, nodes));
    }
    cluster = new Cluster("bench", List.of(nodes), partitions, Set.of(), Set.of());
    murmur2.configure(Map.of());
    elastic.configure(Map.of("keyway.topic.orders.base", 8, "keyway.function", "murmur2"));
  }

  @Benchmark
  public int murmur2() {
    return murmur2.partition(topic, null, nextKey(), null, null, cluster);
  }

  /** What KafkaProducer.partition() does for a key. */
  @Benchmark
  public int kafkaClients() {
    return BuiltInPartitioner.partitionForKey(nextKey(), cluster.partitionsForTopic(topic).size());
  }

  @Benchmark
  public int elastic() {
    return elastic.partition(topic, null, nextKey(), null, null, cluster);
  }

  @Benchmark
  public int hash4j() {
    return JUMP_BACK.getBucket(
        MURMUR3.hashBytesToInt(nextKey()), cluster.partitionsForTopic(topic).size());
  }

  private byte[] nextKey() {
    return keys[next++ & (keys.length - 1)];
  }
}
