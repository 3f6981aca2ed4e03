package io.keyway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reads the state topic, and throws KafkaException if it cannot. A fenced broker keeps answering
 * with what it last knew. docs/gates.md explains how readAfresh avoids such answers.
 */
final class StateTopic implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MOST_BROKERS_ASKED = 3;

  private static final class LostRecords extends KafkaException {
    private static final long serialVersionUID = 1;

    LostRecords(String topic) {
      super(topic + " has lost records that were read from it earlier");
    }
  }

  private final Map<String, Object> config;
  private final TopicPartition state;
  private final Map<String, GrowthHistory> histories = new HashMap<>();
  private Consumer<byte[], byte[]> side;

  /** The second consumer's only bootstrap server, or null to use the configured servers. */
  private String leader;

  private long first;
  private long next;

  StateTopic(Map<String, Object> memberConfig) {
    config = new HashMap<>(memberConfig);
    Object name = config.getOrDefault(GateConfig.STATE_TOPIC, "_keyway-growth");
    state = new TopicPartition(String.valueOf(name).trim(), 0);
    config.keySet().removeIf(each -> each.matches("(group|keyway|interceptor|key|value)\\..*"));
    config.computeIfPresent("client.id", (unused, id) -> id + "-gate");
    config.put("enable.auto.commit", false);
    config.put("allow.auto.create.topics", false);
    config.put("isolation.level", "read_uncommitted");
    config.put("auto.offset.reset", "earliest");
    config.put("fetch.min.bytes", 1);
    config.put("fetch.max.wait.ms", 10);
    // An admin client refuses this timeout if it is below request.timeout.ms. We do not need it,
    // because every call passes its own timeout.
    config.remove("default.api.timeout.ms");
  }

  String name() {
    return state.topic();
  }

  /** Returns the topic's history as of the last read. */
  GrowthHistory historyOf(String topic) {
    return histories.computeIfAbsent(topic, unused -> new GrowthHistory());
  }

  /** Returns the connection of the last read. */
  Consumer<?, ?> connection() {
    return side();
  }

  /** Reads over the current connection, whose broker may be out of date. */
  void readToEnd() {
    List<?> partitions = side().partitionsFor(name(), PATIENCE);
    catchUp(partitions != null && !partitions.isEmpty());
  }

  /**
   * Reads over new connections. Returns a partition count for each topic: the state includes every
   * growth up to that count. The count is below the needed count if no broker that was asked lists
   * that many partitions.
   */
  Map<String, Integer> readAfresh(Map<String, Integer> needed) {
    close();
    leader = null;
    for (int asked = 1; ; ++asked) {
      Map<String, Integer> counts = new HashMap<>();
      Set<String> leaders = new HashSet<>();
      // A new admin client picks its broker at random.
      Admin admin = Admin.create(config);
      try {
        for (String topic : needed.keySet()) {
          var answers = describe(admin, List.copyOf(new HashSet<>(List.of(topic, name()))));
          TopicDescription described = orNull(answers.get(topic));
          counts.put(topic, described == null ? 0 : described.partitions().size());
          leaders.add(leaderOf(orNull(answers.get(name()))));
        }
      } finally {
        admin.close(Duration.ZERO);
      }
      boolean isLast = asked == MOST_BROKERS_ASKED;
      if (isLast && leaders.size() > 1) {
        throw new KafkaException("brokers disagree on the leader of " + name());
      }
      if (leaders.size() == 1 && (isLast || covers(counts, needed))) {
        try {
          readFrom(leaders.iterator().next());
          return counts;
        } catch (LostRecords perhapsOnlyToThatBroker) {
          if (isLast) {
            throw perhapsOnlyToThatBroker;
          }
        }
      }
    }
  }

  /** Returns the topic's id, or null if the topic does not exist. */
  String askTopicId(String topic) {
    Admin admin = Admin.create(configFor(leader));
    try {
      TopicDescription described = orNull(describe(admin, List.of(topic)).get(topic));
      return described == null || described.topicId() == null ? null : described.topicId() + "";
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  static boolean covers(Map<String, Integer> counts, Map<String, Integer> needed) {
    return needed.entrySet().stream()
        .allMatch(topic -> counts.getOrDefault(topic.getKey(), 0) >= topic.getValue());
  }

  @Override
  @SuppressWarnings("deprecation") // What replaces close(Duration) is not in kafka-clients 3.
  public void close() {
    Consumer<?, ?> closing = side;
    side = null;
    if (closing != null) {
      closing.close(Duration.ofMillis(200));
    }
  }

  /** The consumer connects to the leader first, and never returns to an earlier leader epoch. */
  private void readFrom(String address) {
    close();
    leader = address;
    catchUp(address != null);
  }

  private void catchUp(boolean exists) {
    long end = 0;
    if (exists) {
      side().assign(List.of(state));
      end = side.endOffsets(List.of(state), PATIENCE).get(state);
    } else if (side != null) {
      side.unsubscribe();
    }
    long start = end > next ? side.beginningOffsets(List.of(state), PATIENCE).get(state) : first;
    // Neither an out-of-date broker nor a deletion of records may open a gate.
    if (end < next || (next > 0 && start > first)) {
      throw new LostRecords(name());
    }
    first = start;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (next < end) {
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException("timed out reading " + name());
      }
      side.seek(state, Math.max(next, start));
      for (ConsumerRecord<byte[], byte[]> record : side.poll(Duration.ofSeconds(1))) {
        if (record.key() != null && record.value() != null) {
          historyOf(new String(record.key(), UTF_8))
              .apply(record.offset(), new String(record.value(), UTF_8));
        }
        next = record.offset() + 1;
      }
      next = side.position(state, PATIENCE);
    }
  }

  private Consumer<byte[], byte[]> side() {
    if (side == null) {
      var bytes = new ByteArrayDeserializer();
      side = new KafkaConsumer<>(configFor(leader), bytes, bytes);
    }
    return side;
  }

  private Map<String, Object> configFor(String server) {
    Map<String, Object> own = new HashMap<>(config);
    if (server != null) {
      own.put("bootstrap.servers", server);
    }
    return own;
  }

  /** Returns the leader's address, or null if the state topic does not exist. */
  private String leaderOf(TopicDescription described) {
    if (described == null) {
      return null;
    }
    Node node = described.partitions().isEmpty() ? null : described.partitions().get(0).leader();
    if (node == null || node.isEmpty()) {
      throw new KafkaException(name() + " has no leader");
    }
    return (node.host().contains(":") ? "[" + node.host() + "]" : node.host()) + ":" + node.port();
  }

  /** One broker answers for all the topics. */
  @SuppressWarnings("unchecked")
  private static Map<String, KafkaFuture<TopicDescription>> describe(
      Admin admin, List<String> topics) {
    var options = new DescribeTopicsOptions().timeoutMs((int) PATIENCE.toMillis());
    DescribeTopicsResult result = admin.describeTopics(topics, options);
    try {
      return result.topicNameValues();
    } catch (NoSuchMethodError beforeKafka31) {
      try {
        return (Map<String, KafkaFuture<TopicDescription>>)
            DescribeTopicsResult.class.getMethod("values").invoke(result);
      } catch (ReflectiveOperationException failure) {
        throw new KafkaException(failure);
      }
    }
  }

  /** Waits for the answer. Returns null if the topic does not exist. */
  private static TopicDescription orNull(KafkaFuture<TopicDescription> answer) {
    try {
      return answer.get();
    } catch (InterruptedException interrupted) {
      throw new InterruptException(interrupted);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof UnknownTopicOrPartitionException) {
        return null;
      }
      throw new KafkaException(failure.getCause());
    }
  }
}
