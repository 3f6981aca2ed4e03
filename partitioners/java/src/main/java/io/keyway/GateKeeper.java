package io.keyway;

import static io.keyway.StateTopic.PATIENCE;
import static io.keyway.StateTopic.covers;
import static java.util.stream.Collectors.toSet;

import io.keyway.GateDecision.Cause;
import io.keyway.GateDecision.Facts;
import io.keyway.GrowthHistory.Growth;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.WakeupException;

/** Queries the cluster for a GateDecision's facts. A fact that cannot be fetched stays unknown. */
final class GateKeeper implements AutoCloseable {
  /** What a gate found out about one topic. */
  static final class Verdict {
    GateDecision decision;

    /** Says why the other partitions stay paused. */
    String reason;

    boolean awaitsGrowth;
  }

  private static final class TopicMemory {
    final Facts facts = new Facts();

    /** The state topic offset of the sealed growth for which the end offsets were fetched. */
    long endsAskedFor = -1;

    /** End offsets that lower a barrier are never refreshed, or the group might never catch up. */
    boolean keepsEnds;
  }

  private final Consumer<?, ?> member;
  private final StateTopic state;
  private final Map<String, TopicMemory> memories = new HashMap<>();

  /** The state includes every growth up to these counts. The map is empty after a failure. */
  private Map<String, Integer> known = Map.of();

  private Map<String, Integer> sought = Map.of();
  private String failure;
  private long connectedAt = System.nanoTime();
  private long retryAfterMillis;

  GateKeeper(Consumer<?, ?> member, Map<String, Object> config) {
    this.member = member;
    state = new StateTopic(config);
  }

  String stateTopic() {
    return state.name();
  }

  /**
   * Reads the state, and replaces the connection at intervals. Its broker may have been fenced
   * since we connected, and a fenced broker would never show us the seal.
   *
   * @param assigned for each topic, one more than its highest assigned partition
   */
  void readState(Map<String, Integer> assigned, boolean isWaiting) {
    long ageMillis = Duration.ofNanos(System.nanoTime() - connectedAt).toMillis();
    boolean isDue =
        covers(known, assigned)
            ? ageMillis > (isWaiting ? 20_000 : 300_000)
            : !covers(sought, assigned) || ageMillis > retryAfterMillis;
    if (!isDue && (known.isEmpty() || attempt(state::readToEnd) == null)) {
      return;
    }
    known = Map.of();
    KafkaException unreadable = attempt(() -> known = state.readAfresh(assigned));
    failure =
        unreadable == null
            ? "the brokers that the gate asked do not list the assigned partitions"
            : unreadable.getMessage();
    sought = assigned;
    connectedAt = System.nanoTime();
    retryAfterMillis =
        covers(known, assigned) ? 0 : Math.min(Math.max(2 * retryAfterMillis, 250), 5000);
    for (TopicMemory memory : memories.values()) {
      if (!memory.keepsEnds) {
        memory.endsAskedFor = -1;
      }
    }
  }

  Verdict judge(String topic, int assigned) {
    GrowthHistory history = state.historyOf(topic);
    Facts facts = memories.computeIfAbsent(topic, unused -> new TopicMemory()).facts;
    facts.count = covers(known, Map.of(topic, assigned)) ? known.get(topic) : 0;
    facts.commits = facts.starts = Map.of();
    // Most decisions need no offsets. Fetching them can only open more partitions.
    GateDecision decision = new GateDecision(history, facts);
    boolean isUnreadable = decision.cause == Cause.UNREADABLE;
    KafkaException unknown = null;
    if (!decision.toGo.isEmpty() || (isUnreadable && decision.openBelow < assigned)) {
      unknown = attempt(() -> askProgress(topic, assigned, facts));
      decision = new GateDecision(history, facts);
    }
    if (unknown == null && !isUnreadable && !decision.toGo.isEmpty()) {
      askEnds(topic, decision.awaited);
      decision = new GateDecision(history, facts);
    }
    facts.passed = decision.passed;
    if (!isUnreadable) {
      facts.wasOpen = decision.openBelow;
    }
    Verdict verdict = new Verdict();
    verdict.decision = decision;
    verdict.reason =
        unknown == null || isUnreadable
            ? reasonFor(history, decision)
            : "the gate cannot check the group's progress: " + unknown;
    verdict.awaitsGrowth = decision.awaited != null && decision.awaited.from <= facts.count;
    return verdict;
  }

  @Override
  public void close() {
    state.close();
  }

  /** Returns the cluster's failure, if any. */
  static KafkaException attempt(Runnable step) {
    try {
      step.run();
      return null;
    } catch (WakeupException | InterruptException meantForTheCaller) {
      throw meantForTheCaller;
    } catch (KafkaException failure) {
      return failure;
    }
  }

  /** Asks about all partitions, because a commit on another member's partition can open ours. */
  private void askProgress(String topic, int assigned, Facts facts) {
    // The member's own requests for offsets would wait behind its fetches.
    Consumer<?, ?> side = state.connection();
    List<PartitionInfo> listed = partitionsOf(side, topic);
    Set<TopicPartition> all =
        IntStream.range(0, Math.max(Math.max(assigned, facts.count), listed.size()))
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .collect(toSet());
    Map<Integer, Long> commits = new HashMap<>();
    member
        .committed(all, PATIENCE)
        .forEach(
            (partition, commit) -> {
              if (commit != null) {
                commits.put(partition.partition(), commit.offset());
              }
            });
    facts.commits = commits;
    facts.starts = byNumber(side.beginningOffsets(withLeaders(listed), PATIENCE));
  }

  private void askEnds(String topic, Growth sealed) {
    TopicMemory memory = memories.get(topic);
    if (memory.endsAskedFor == sealed.recordOffset) {
      return;
    }
    Facts facts = memory.facts;
    memory.endsAskedFor = sealed.recordOffset;
    facts.ends = Map.of();
    facts.topicId = null;
    attempt(
        () -> {
          Consumer<?, ?> side = state.connection();
          facts.ends = byNumber(side.endOffsets(withLeaders(partitionsOf(side, topic)), PATIENCE));
          if (sealed.topicId != null
              && IntStream.range(0, sealed.from)
                  .anyMatch(at -> facts.ends.getOrDefault(at, -1L) < sealed.barrier[at])) {
            facts.topicId = state.askTopicId(topic);
          }
        });
    memory.keepsEnds =
        sealed.isOfAnother(facts.topicId)
            && IntStream.range(0, sealed.from).allMatch(facts.ends::containsKey);
  }

  private String reasonFor(GrowthHistory history, GateDecision decision) {
    switch (decision.cause) {
      case UNREADABLE:
        return ("the gate cannot read the state topic " + state.name() + ": ")
            + (history.fault() != null ? history.fault() : failure);
      case UNSEALED:
        return "the growth from " + decision.awaited.from + " partitions is not sealed yet";
      case PAST_END:
        return ("the barrier of the growth from " + decision.awaited.from + " partitions is past")
            + " a partition's log end offset. If the topic was deleted and recreated, run"
            + " `keyway grow --release`";
      case BEHIND:
        long offsets = decision.toGo.values().stream().mapToLong(Long::longValue).sum();
        return ("the group has yet to commit " + offsets + " offsets to reach the barrier of the")
            + (" growth from " + decision.awaited.from + " partitions. It is furthest behind on")
            + " partition "
            + Collections.max(decision.toGo.entrySet(), Map.Entry.comparingByValue()).getKey();
      default:
        return null;
    }
  }

  private static List<PartitionInfo> partitionsOf(Consumer<?, ?> client, String topic) {
    List<PartitionInfo> listed = client.partitionsFor(topic, PATIENCE);
    return listed == null ? List.of() : listed;
  }

  /** One partition with no leader would keep a request for offsets waiting until it times out. */
  private static Set<TopicPartition> withLeaders(List<PartitionInfo> partitions) {
    return partitions.stream()
        .filter(each -> each.leader() != null && !each.leader().isEmpty())
        .map(each -> new TopicPartition(each.topic(), each.partition()))
        .collect(toSet());
  }

  private static Map<Integer, Long> byNumber(Map<TopicPartition, Long> offsets) {
    Map<Integer, Long> numbered = new HashMap<>();
    offsets.forEach(
        (partition, offset) -> {
          if (offset != null && offset >= 0) {
            numbered.put(partition.partition(), offset);
          }
        });
    return numbered;
  }
}
