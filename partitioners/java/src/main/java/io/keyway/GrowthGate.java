package io.keyway;

import static java.util.stream.Collectors.toSet;

import io.keyway.GrowthHistory.Growth;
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
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the partitions that {@code keyway grow} adds paused until the group has committed all that
 * came before them. Subscribe, poll, pause and resume through it, and do the rest on the consumer.
 * For the consumer's own thread.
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
  private final Map<String, Integer> knownOpenBelow = new HashMap<>();
  private final Map<String, Integer> firstAdded = new HashMap<>();
  private final Map<String, Long> saidAt = new HashMap<>();
  private boolean programMaySeek;
  private long nextLook = System.nanoTime();

  /**
   * @param config the consumer's own, as a Map or Properties, perhaps with keyway.gate.topic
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

  /** The listener is told of partitions after the gate, so that its seeks hold. */
  public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
    programMaySeek = listener != null;
    consumer.subscribe(topics, new Listener(listener));
  }

  /** As the consumer's. It may take some seconds longer while a broker does not answer. */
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

  /** As the consumer's, and it outlasts the gate's opening. */
  public void pause(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    pausedByProgram.addAll(partitions);
  }

  /** As the consumer's, but it does not open the gate. */
  public void resume(Collection<TopicPartition> partitions) {
    pausedByProgram.removeAll(partitions);
    consumer.resume(partitions.stream().filter(each -> !shut.contains(each)).collect(toSet()));
  }

  /** The assigned partitions that wait. */
  public Set<TopicPartition> gated() {
    return Set.copyOf(shut);
  }

  /** Closes the gate's own connection, and not the consumer. */
  @Override
  public void close() {
    keeper.close();
  }

  private void look() {
    Set<String> topics = consumer.assignment().stream().map(TopicPartition::topic).collect(toSet());
    boolean isBusy = false;
    KafkaException unreadable = attempt(keeper::readToEnd);
    for (String topic : topics) {
      KafkaException fault = unreadable != null ? unreadable : attempt(() -> noteAdded(topic));
      place(topic, fault == null);
      String[] reason = {null};
      if (fault == null) {
        fault = attempt(() -> reason[0] = judge(topic));
      }
      isBusy |= reason[0] != null;
      open(topic, fault == null ? reason[0] : "the state of growths is unknown: " + fault);
    }
    nextLook = System.nanoTime() + (isBusy || !shut.isEmpty() ? BUSY : QUIET).toNanos();
  }

  /**
   * It must come before the consumer's own reset, which an automatic commit would make final. So a
   * failure to get the commits goes to the caller, and the next poll tries again.
   */
  private void place(String topic, boolean isStateKnown) {
    unplaced.retainAll(consumer.assignment());
    Set<TopicPartition> asked = partitionsOf(topic, unplaced);
    Map<TopicPartition, OffsetAndMetadata> committed =
        asked.isEmpty() ? Map.of() : consumer.committed(asked);
    for (TopicPartition partition : asked) {
      boolean isInDoubt =
          !isStateKnown && partition.partition() >= knownOpenBelow.getOrDefault(topic, 0);
      if (committed.get(partition) == null && (isInDoubt || wasAdded(partition))) {
        consumer.seekToBeginning(List.of(partition));
        if (isInDoubt && resetsToEnd && !programMaySeek) {
          rewoundInDoubt.add(partition);
        }
      }
    }
    unplaced.removeAll(asked);
    for (TopicPartition partition : partitionsOf(topic, rewoundInDoubt)) {
      if (isStateKnown && rewoundInDoubt.remove(partition) && !wasAdded(partition)) {
        consumer.seekToEnd(List.of(partition));
      }
    }
  }

  private void noteAdded(String topic) {
    List<Growth> growths = keeper.growthsOf(topic);
    firstAdded.put(topic, growths.isEmpty() ? Integer.MAX_VALUE : growths.get(0).from);
  }

  /** By the state as it was last known. */
  private boolean wasAdded(TopicPartition partition) {
    return partition.partition() >= firstAdded.getOrDefault(partition.topic(), Integer.MAX_VALUE);
  }

  /** Returns why some partitions are shut, or null. */
  private String judge(String topic) {
    for (Growth growth : keeper.growthsOf(topic)) {
      if (growth.isReleased || growth.isPassed) {
        continue;
      }
      knownOpenBelow.put(topic, growth.from);
      if (growth.barrier == null) {
        return "the growth from " + growth.from + " partitions is not sealed yet";
      }
      Map<TopicPartition, Long> left = keeper.offsetsToGo(topic, growth);
      if (!left.isEmpty()) {
        commitIdle(left.keySet());
        return "the group has yet to commit offsets from before the growth: " + left;
      }
      growth.isPassed = true;
    }
    for (TopicPartition partition : partitionsOf(topic, consumer.assignment())) {
      knownOpenBelow.merge(topic, partition.partition() + 1, Math::max);
    }
    return null;
  }

  /** A program that commits after its records never commits past the markers that follow them. */
  private void commitIdle(Set<TopicPartition> behind) {
    Set<TopicPartition> own = new HashSet<>(behind);
    own.retainAll(consumer.assignment());
    own.removeAll(shut);
    Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(own, GateKeeper.PATIENCE);
    for (TopicPartition partition : own) {
      OffsetAndMetadata commit = committed.get(partition);
      long offset = GateKeeper.offsetOf(commit);
      long position = consumer.position(partition, GateKeeper.PATIENCE);
      if (offset < position && offset >= deliveredUpTo.getOrDefault(partition, -1L)) {
        var moved = new OffsetAndMetadata(position, commit == null ? "" : commit.metadata());
        consumer.commitAsync(Map.of(partition, moved), (offsets, triedAgainLater) -> {});
      }
    }
  }

  private void open(String topic, String reason) {
    int openBelow = knownOpenBelow.getOrDefault(topic, 0);
    Set<TopicPartition> opened = partitionsOf(topic, shut);
    boolean isAnyShut = opened.removeIf(partition -> partition.partition() >= openBelow);
    shut.removeAll(opened);
    opened.removeAll(pausedByProgram);
    opened.retainAll(consumer.assignment());
    consumer.resume(opened);
    long now = System.nanoTime();
    if (!isAnyShut && saidAt.remove(topic) != null) {
      LOG.info("topic {}: the gate is open", topic);
    } else if (isAnyShut && now - saidAt.getOrDefault(topic, now - Long.MAX_VALUE) > 30e9) {
      saidAt.put(topic, now);
      LOG.warn("topic {}: partitions from {} up wait, as {}", topic, openBelow, reason);
    }
  }

  private static Set<TopicPartition> partitionsOf(String topic, Set<TopicPartition> all) {
    Set<TopicPartition> own = new HashSet<>(all);
    own.removeIf(partition -> !partition.topic().equals(topic));
    return own;
  }

  /** Returns the cluster's failure, if any. */
  private static KafkaException attempt(Runnable step) {
    try {
      step.run();
      return null;
    } catch (WakeupException | InterruptException meantForTheCaller) {
      throw meantForTheCaller;
    } catch (KafkaException failure) {
      return failure;
    }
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
