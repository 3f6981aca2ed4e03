package io.keyway;

import static java.util.stream.Collectors.toSet;

import io.keyway.GateDecision.Cause;
import io.keyway.GateKeeper.Verdict;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Pauses, positions and resumes one consumer's partitions as its GateKeeper decides. It is the core
 * of GrowthGate and of GatedConsumer. Only {@link #status} may be used from another thread.
 */
final class Gate<K, V> implements AutoCloseable {
  private static final Duration BUSY = Duration.ofMillis(500);
  private static final Duration QUIET = Duration.ofSeconds(10);

  final GateStatus status;

  private final Consumer<K, V> consumer;
  private final GateKeeper keeper;
  private final Set<TopicPartition> owned = new HashSet<>();
  private final Set<TopicPartition> shut;
  private final Set<TopicPartition> pausedByProgram = new HashSet<>();
  private final Set<TopicPartition> unplaced = new HashSet<>();
  private final Set<TopicPartition> rewoundInDoubt = new HashSet<>();
  private final Map<TopicPartition, Long> deliveredUpTo = new HashMap<>();
  private final boolean resetsToEnd;
  private boolean seesSeeks = true;
  private boolean isWaiting;
  private long nextLook = System.nanoTime();

  Gate(Consumer<K, V> consumer, Map<String, Object> config) {
    this.consumer = consumer;
    resetsToEnd = "latest".equals(config.getOrDefault("auto.offset.reset", "latest"));
    keeper = new GateKeeper(consumer, config);
    status = new GateStatus(consumer, keeper.stateTopic());
    shut = status.shut();
  }

  static Map<String, Object> byName(Map<?, ?> config) {
    Map<String, Object> named = new HashMap<>();
    config.forEach((name, value) -> named.put(name.toString(), value));
    return named;
  }

  /** Returns the listener to subscribe with. The program's own, which may be null, runs second. */
  ConsumerRebalanceListener listenerBefore(ConsumerRebalanceListener program) {
    return new Listener(program);
  }

  /** Call this after the program has assigned partitions itself, or has unsubscribed. */
  void followAssignment() {
    Set<TopicPartition> assignment = consumer.assignment();
    forget(without(owned, assignment));
    adopt(without(assignment, owned));
  }

  ConsumerRecords<K, V> poll(Duration timeout) {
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
      // Any other empty result says that a position has passed transaction markers.
      if (records != ConsumerRecords.<K, V>empty()) {
        for (TopicPartition partition : records.partitions()) {
          List<ConsumerRecord<K, V>> own = records.records(partition);
          if (!own.isEmpty()) {
            deliveredUpTo.put(partition, own.get(own.size() - 1).offset() + 1);
          }
        }
        return records;
      }
      left = left.minusNanos(System.nanoTime() - start);
      if (left.isNegative()) {
        return records;
      }
    }
  }

  void pause(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    pausedByProgram.addAll(partitions);
  }

  void resume(Collection<TopicPartition> partitions) {
    pausedByProgram.removeAll(partitions);
    consumer.resume(without(partitions, shut));
  }

  /** Returns what would be paused without the gate. */
  Set<TopicPartition> pausedByProgram() {
    return without(consumer.paused(), without(shut, pausedByProgram));
  }

  /** The gate leaves a position alone once the program has chosen it. */
  void noteSeek(Collection<TopicPartition> partitions) {
    unplaced.removeAll(partitions);
    rewoundInDoubt.removeAll(partitions);
  }

  /** Says whether the program calls {@link #noteSeek} for all of its seeks. */
  void setSeesSeeks(boolean seesSeeks) {
    this.seesSeeks = seesSeeks;
  }

  /** Call this before the consumer is asked for a position, which makes it reset its offsets. */
  void placeAll() {
    if (!unplaced.isEmpty()) {
      look();
    }
  }

  @Override
  public void close() {
    status.close();
    keeper.close();
  }

  private void adopt(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    owned.addAll(partitions);
    unplaced.addAll(partitions);
    status.shut(partitions);
  }

  private void forget(Collection<TopicPartition> partitions) {
    for (Set<TopicPartition> each :
        List.of(owned, shut, pausedByProgram, unplaced, rewoundInDoubt, deliveredUpTo.keySet())) {
      each.removeAll(partitions);
    }
  }

  private void look() {
    forget(without(owned, consumer.assignment()));
    Map<String, Integer> assigned = new HashMap<>();
    for (TopicPartition partition : owned) {
      assigned.merge(partition.topic(), partition.partition() + 1, Math::max);
    }
    if (!assigned.isEmpty()) {
      keeper.readState(assigned, isWaiting);
    }
    Map<String, Verdict> verdicts = new HashMap<>();
    assigned.forEach((topic, count) -> verdicts.put(topic, keeper.judge(topic, count)));
    // Every topic is placed first, because commitIdle asks for positions.
    verdicts.forEach((topic, verdict) -> place(topic, verdict.decision));
    isWaiting = false;
    status.retain(assigned.keySet());
    verdicts.forEach(
        (topic, verdict) -> {
          GateKeeper.attempt(() -> commitIdle(topic, verdict.decision.toGo.keySet()));
          open(topic, verdict.decision.openBelow);
          status.tell(topic, verdict);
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
    Set<TopicPartition> asked = partitionsOf(topic, unplaced);
    asked.removeIf(partition -> partition.partition() < decision.rewindFrom);
    Map<TopicPartition, OffsetAndMetadata> committed =
        asked.isEmpty() ? Map.of() : consumer.committed(asked);
    for (TopicPartition partition : asked) {
      if (committed.get(partition) == null) {
        consumer.seekToBeginning(List.of(partition));
        if (!isStateKnown && resetsToEnd && seesSeeks) {
          rewoundInDoubt.add(partition);
        }
      }
    }
    unplaced.removeAll(partitionsOf(topic, unplaced));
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
    Set<TopicPartition> own = partitionsOf(topic, owned);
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

  private void open(String topic, int openBelow) {
    Set<TopicPartition> opened = partitionsOf(topic, shut);
    opened.removeIf(partition -> partition.partition() >= openBelow);
    if (opened.isEmpty()) {
      return;
    }
    consumer.resume(without(opened, pausedByProgram));
    shut.removeAll(opened);
    // Once a partition is being read, a seek to its end would skip records.
    rewoundInDoubt.removeAll(opened);
  }

  private static Set<TopicPartition> partitionsOf(String topic, Set<TopicPartition> all) {
    Set<TopicPartition> own = new HashSet<>(all);
    own.removeIf(partition -> !partition.topic().equals(topic));
    return own;
  }

  private static Set<TopicPartition> without(
      Collection<TopicPartition> all, Set<TopicPartition> some) {
    return all.stream().filter(each -> !some.contains(each)).collect(toSet());
  }

  private final class Listener implements ConsumerRebalanceListener {
    private final ConsumerRebalanceListener program;

    Listener(ConsumerRebalanceListener program) {
      this.program = program;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      adopt(partitions);
      try {
        look();
      } finally {
        if (program != null) {
          program.onPartitionsAssigned(partitions);
        }
        consumer.pause(shut);
      }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      giveUp(partitions, ConsumerRebalanceListener::onPartitionsRevoked);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      giveUp(partitions, ConsumerRebalanceListener::onPartitionsLost);
    }

    private void giveUp(
        Collection<TopicPartition> partitions,
        BiConsumer<ConsumerRebalanceListener, Collection<TopicPartition>> callback) {
      try {
        if (program != null) {
          callback.accept(program, partitions);
        }
      } finally {
        forget(partitions);
      }
    }
  }
}
