import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.utils.Utils;

/** Asks partitioners about keys with no broker, and writes a table as `keyway where` does. */
final class Place {
  private static final String TOPIC = "orders";
  private static final Node[] NODES = {new Node(0, "127.0.0.1", 0)};

  /** The largest cluster is cached, because two million partitions take seconds to build. */
  private Cluster largest = Cluster.empty();

  static Partitioner configured(Map<String, String> config) throws ClassNotFoundException {
    Partitioner partitioner = Utils.newInstance(config.get("partitioner.class"), Partitioner.class);
    partitioner.configure(config);
    return partitioner;
  }

  /** A column is a producer's config, or "reference", "argument" and "steps" for References. */
  void writeTable(byte[][] keys, int count, List<Map<String, String>> configs, Path output)
      throws IOException, ClassNotFoundException {
    List<ToIntFunction<byte[]>> columns = new ArrayList<>();
    Cluster cluster = clusterOf(count);
    for (Map<String, String> config : configs) {
      if (config.containsKey("reference")) {
        long argument = Long.parseUnsignedLong(config.getOrDefault("argument", "0"));
        String steps = config.getOrDefault("steps", "");
        columns.add(References.named(config.get("reference"), argument, steps, count));
      } else {
        Partitioner partitioner = configured(config);
        columns.add(key -> partitioner.partition(TOPIC, key, key, null, null, cluster));
      }
    }
    StringBuilder line = new StringBuilder();
    try (Writer writer = Files.newBufferedWriter(output, US_ASCII)) {
      for (byte[] key : keys) {
        line.setLength(0);
        for (ToIntFunction<byte[]> column : columns) {
          appendCell(line, column, key);
        }
        line.setCharAt(line.length() - 1, '\n');
        writer.append(line);
      }
    }
  }

  /** The producer fails a record on an exception, and on a negative partition. */
  private static void appendCell(StringBuilder line, ToIntFunction<byte[]> column, byte[] key) {
    int partition;
    try {
      partition = column.applyAsInt(key);
    } catch (KafkaException refusal) {
      partition = -1;
    }
    (partition < 0 ? line.append("none") : line.append(partition)).append('\t');
  }

  private Cluster clusterOf(int count) {
    int kept = largest.partitionsForTopic(TOPIC).size();
    if (count == kept) {
      return largest;
    }
    List<PartitionInfo> partitions =
        IntStream.range(0, count)
            .mapToObj(id -> new PartitionInfo(TOPIC, id, NODES[0], NODES, NODES))
            .toList();
    Cluster cluster = new Cluster("test", List.of(NODES), partitions, Set.of(), Set.of());
    if (count > kept) {
      largest = cluster;
    }
    return cluster;
  }
}
