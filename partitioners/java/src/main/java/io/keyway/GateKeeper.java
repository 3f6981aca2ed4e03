package io.keyway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.keyway.GrowthHistory.Growth;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the state of growths, and judges a group's progress. All of it throws KafkaException. */
final class GateKeeper implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Consumer<?, ?> member;
  private final TopicPartition state;
  private final Consumer<byte[], byte[]> side;
  private final Map<String, GrowthHistory> histories = new HashMap<>();
  private long first;
  private long next;

  GateKeeper(Consumer<?, ?> member, Map<String, Object> config) {
    this.member = member;
    Map<String, Object> own = new HashMap<>(config);
    state = new TopicPartition(own.getOrDefault("keyway.gate.topic", "_keyway-growth") + "", 0);
    own.keySet().removeIf(name -> name.matches("(group|keyway|interceptor|key|value)\\..*"));
    own.computeIfPresent("client.id", (name, id) -> id + "-gate");
    own.put("enable.auto.commit", false);
    own.put("allow.auto.create.topics", false);
    own.put("isolation.level", "read_uncommitted");
    own.put("auto.offset.reset", "earliest");
    own.put("fetch.min.bytes", 1);
    own.put("fetch.max.wait.ms", 10);
    side = new KafkaConsumer<>(own, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** A state topic that does not exist holds no growth. */
  void readToEnd() {
    long end = 0;
    if (countPartitions(state.topic()) > 0) {
      side.assign(List.of(state));
      end = side.endOffsets(List.of(state), PATIENCE).get(state);
    } else {
      side.unsubscribe();
    }
    long start = end > next ? side.beginningOffsets(List.of(state), PATIENCE).get(state) : first;
    // A late broker's answer must not open a gate, and neither must a deletion.
    if (end < next || (next > 0 && start > first)) {
      throw new KafkaException(state.topic() + " has lost records that were read");
    }
    first = start;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (next < end) {
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException("no record of " + state.topic() + " came in time");
      }
      side.seek(state, Math.max(next, start));
      for (ConsumerRecord<byte[], byte[]> record : side.poll(Duration.ofSeconds(1))) {
        if (record.key() != null && record.value() != null) {
          historyOf(new String(record.key(), UTF_8))
              .apply(record.offset(), new String(record.value(), UTF_8));
        }
      }
      next = side.position(state, PATIENCE);
    }
  }

  /** As last read. */
  List<Growth> growthsOf(String topic) {
    return historyOf(topic).growths();
  }

  /** For each old partition that has any, the offsets that the group has yet to commit. */
  Map<TopicPartition, Long> offsetsToGo(String topic, Growth sealed) {
    Set<TopicPartition> old =
        IntStream.range(0, Math.min(sealed.from, countPartitions(topic)))
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .collect(toSet());
    if (old.isEmpty()) {
      throw new TimeoutException("the broker does not know topic " + topic);
    }
    if (sealed.reachable == null) {
      long[] lowered = sealed.barrier.clone();
      side.endOffsets(old, PATIENCE)
          .forEach((at, end) -> lowered[at.partition()] = Math.min(lowered[at.partition()], end));
      sealed.reachable = lowered;
    }
    Map<TopicPartition, OffsetAndMetadata> committed = member.committed(old, PATIENCE);
    Map<TopicPartition, Long> left = new HashMap<>(side.beginningOffsets(old, PATIENCE));
    left.replaceAll(
        (at, start) ->
            sealed.reachable[at.partition()] - Math.max(start, offsetOf(committed.get(at))));
    left.values().removeIf(offsets -> offsets <= 0);
    return left;
  }

  /** -1 if there is none. */
  static long offsetOf(OffsetAndMetadata commit) {
    return commit == null ? -1 : commit.offset();
  }

  @Override
  public void close() {
    side.close();
  }

  private GrowthHistory historyOf(String topic) {
    return histories.computeIfAbsent(topic, unused -> new GrowthHistory());
  }

  private int countPartitions(String topic) {
    List<?> partitions = side.partitionsFor(topic, PATIENCE);
    return partitions == null ? 0 : partitions.size();
  }
}
