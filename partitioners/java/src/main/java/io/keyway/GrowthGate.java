package io.keyway;

import static java.util.stream.Collectors.toSet;

import io.keyway.GateDecision.Cause;
import io.keyway.GateKeeper.Verdict;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the partitions that {@code keyway grow} adds paused until the group has committed up to the
 * barrier, which is where the old records end. Call subscribe, poll, pause and resume on the gate,
 * and everything else on the consumer. Use the gate only from the consumer's thread.
 */
public final class GrowthGate<K, V> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GrowthGate.class);
  private static final Duration BUSY = Duration.ofMillis(500);
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final Consumer<K, V> consumer;
  private final GateKeeper keeper;
  private final boolean resetsToEnd;
  private final Set<TopicPartition> shut = new HashSet<>();
  private final Set<TopicPartition> pausedByProgram = new HashSet<>();
  private final Set<TopicPartition> unplaced = new HashSet<>();
  private final Set<TopicPartition> rewoundInDoubt = new HashSet<>();
  private final Map<TopicPartition, Long> deliveredUpTo = new HashMap<>();
  private final Map<String, Long> saidAt = new HashMap<>();
  private final Map<String, Cause> saidCause = new HashMap<>();
  private boolean programMaySeek;
  private boolean isWaiting;
  private long nextLook = System.nanoTime();

  /**
   * @param config the consumer's config, as a Map or Properties. It may set keyway.gate.topic.
   */
  public GrowthGate(Consumer<K, V> consumer, Map<?, ?> config) {
    Map<String, Object> named = new HashMap<>();
    config.forEach((name, value) -> named.put(name.toString(), value));
    this.consumer = consumer;
    resetsToEnd = "latest".equals(named.getOrDefault("auto.offset.reset", "latest"));
    keeper = new GateKeeper(consumer, named);
  }

  /** Joins the group. */
  public void subscribe(Collection<String> topics) {
    subscribe(topics, null);
  }

  /** Joins the group. The listener runs after the gate, so the listener's seeks take precedence. */
  public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
    programMaySeek = listener != null;
    consumer.subscribe(topics, new Listener(listener));
  }

  /** Works like the consumer's poll. It may take a few seconds longer while a broker is down. */
  public ConsumerRecords<K, V> poll(Duration timeout) {
    for (Duration left = timeout; ; ) {
      long start = System.nanoTime();
      if (!unplaced.isEmpty() || start - nextLook >= 0) {
        look();
      }
      if (!shut.isEmpty()) {
        shut.retainAll(consumer.assignment());
        consumer.pause(shut);
      }
      ConsumerRecords<K, V> records = consumer.poll(left.compareTo(BUSY) < 0 ? left : BUSY);
      for (TopicPartition partition : records.partitions()) {
        List<ConsumerRecord<K, V>> own = records.records(partition);
        deliveredUpTo.put(partition, own.get(own.size() - 1).offset() + 1);
      }
      left = left.minusNanos(System.nanoTime() - start);
      if (!records.isEmpty() || left.isNegative()) {
        return records;
      }
    }
  }

  /** Works like the consumer's pause. The partitions stay paused when the gate opens. */
  public void pause(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    pausedByProgram.addAll(partitions);
  }

  /** Works like the consumer's resume, but does not open the gate. */
  public void resume(Collection<TopicPartition> partitions) {
    pausedByProgram.removeAll(partitions);
    consumer.resume(partitions.stream().filter(each -> !shut.contains(each)).collect(toSet()));
  }

  /** Returns the assigned partitions that the gate is keeping paused. */
  public Set<TopicPartition> gated() {
    return Set.copyOf(shut);
  }

  /** Closes the gate's own connection, and not the consumer. */
  @Override
  public void close() {
    keeper.close();
  }

  private void look() {
    Map<String, Integer> assigned = new HashMap<>();
    for (TopicPartition partition : consumer.assignment()) {
      assigned.merge(partition.topic(), partition.partition() + 1, Math::max);
    }
    if (!assigned.isEmpty()) {
      keeper.readState(assigned, isWaiting);
    }
    isWaiting = false;
    assigned.forEach(
        (topic, count) -> {
          Verdict verdict = keeper.judge(topic, count);
          place(topic, verdict.decision);
          GateKeeper.attempt(() -> commitIdle(topic, verdict.decision.toGo.keySet()));
          open(topic, verdict);
          isWaiting |= verdict.awaitsGrowth;
        });
    isWaiting |= !shut.isEmpty();
    nextLook = System.nanoTime() + (isWaiting ? BUSY : QUIET).toNanos();
  }

  /**
   * Sets the start position of newly assigned partitions. This must happen before the consumer's
   * own offset reset, which an automatic commit would make final. So a failure to get the committed
   * offsets is thrown to the caller, and the next poll tries again.
   */
  private void place(String topic, GateDecision decision) {
    boolean isStateKnown = decision.cause != Cause.UNREADABLE;
    unplaced.retainAll(consumer.assignment());
    Set<TopicPartition> asked = partitionsOf(topic, unplaced);
    Map<TopicPartition, OffsetAndMetadata> committed =
        asked.isEmpty() ? Map.of() : consumer.committed(asked);
    for (TopicPartition partition : asked) {
      if (committed.get(partition) == null && partition.partition() >= decision.rewindFrom) {
        consumer.seekToBeginning(List.of(partition));
        if (!isStateKnown && resetsToEnd && !programMaySeek) {
          rewoundInDoubt.add(partition);
        }
      }
    }
    unplaced.removeAll(asked);
    for (TopicPartition partition : partitionsOf(topic, rewoundInDoubt)) {
      if (isStateKnown
          && rewoundInDoubt.remove(partition)
          && partition.partition() < decision.rewindFrom) {
        consumer.seekToEnd(List.of(partition));
      }
    }
  }

  /** Commits past trailing transaction markers, which the program itself never receives. */
  private void commitIdle(String topic, Set<Integer> behind) {
    Set<TopicPartition> own = partitionsOf(topic, consumer.assignment());
    own.removeIf(partition -> !behind.contains(partition.partition()) || shut.contains(partition));
    if (own.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(own, StateTopic.PATIENCE);
    for (TopicPartition partition : own) {
      OffsetAndMetadata commit = committed.get(partition);
      long offset = commit == null ? -1 : commit.offset();
      long position = consumer.position(partition, StateTopic.PATIENCE);
      if (offset < position && offset >= deliveredUpTo.getOrDefault(partition, -1L)) {
        var moved = new OffsetAndMetadata(position, commit == null ? "" : commit.metadata());
        consumer.commitAsync(Map.of(partition, moved), (offsets, triedAgainLater) -> {});
      }
    }
  }

  private void open(String topic, Verdict verdict) {
    int openBelow = verdict.decision.openBelow;
    Set<TopicPartition> opened = partitionsOf(topic, shut);
    boolean isAnyShut = opened.removeIf(partition -> partition.partition() >= openBelow);
    shut.removeAll(opened);
    // Once a partition is being read, a seek to its end would skip records.
    rewoundInDoubt.removeAll(opened);
    opened.removeAll(pausedByProgram);
    opened.retainAll(consumer.assignment());
    consumer.resume(opened);
    Cause cause = verdict.decision.cause;
    long now = System.nanoTime();
    if (!isAnyShut && cause != Cause.UNREADABLE) {
      if (saidCause.remove(topic) != null) {
        LOG.info("topic {}: the gate is open", topic);
      }
    } else if (saidCause.put(topic, cause) != cause || now - saidAt.get(topic) > 30e9) {
      saidAt.put(topic, now);
      String effect =
          isAnyShut
              ? "partitions from " + openBelow + " up stay paused"
              : "a new partition would stay paused";
      LOG.warn("topic {}: {}, because {}", topic, effect, verdict.reason);
    }
  }

  private static Set<TopicPartition> partitionsOf(String topic, Set<TopicPartition> all) {
    Set<TopicPartition> own = new HashSet<>(all);
    own.removeIf(partition -> !partition.topic().equals(topic));
    return own;
  }

  private final class Listener implements ConsumerRebalanceListener {
    private final List<ConsumerRebalanceListener> programs;

    Listener(ConsumerRebalanceListener program) {
      programs = program == null ? Collections.emptyList() : List.of(program);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      consumer.pause(partitions);
      shut.addAll(partitions);
      unplaced.addAll(partitions);
      try {
        look();
      } finally {
        programs.forEach(program -> program.onPartitionsAssigned(partitions));
        consumer.pause(shut);
      }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      forget(partitions);
      programs.forEach(program -> program.onPartitionsRevoked(partitions));
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      forget(partitions);
      programs.forEach(program -> program.onPartitionsLost(partitions));
    }

    private void forget(Collection<TopicPartition> partitions) {
      for (Set<TopicPartition> each :
          List.of(shut, pausedByProgram, unplaced, rewoundInDoubt, deliveredUpTo.keySet())) {
        each.removeAll(partitions);
      }
    }
  }
}
