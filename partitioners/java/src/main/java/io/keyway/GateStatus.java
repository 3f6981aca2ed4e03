package io.keyway;

import io.keyway.GateDecision.Cause;
import io.keyway.GateKeeper.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells which partitions wait and why: in the log, as metrics, and to a caller on any thread. */
final class GateStatus implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GrowthGate.class);
  private static final String GROUP = "keyway-gate-metrics";
  private static final Duration REPEAT = Duration.ofSeconds(30);

  private static final class Wait {
    static final Wait UNCHECKED = new Wait(Cause.NONE, "the partition has just been assigned");

    final Cause cause;
    final String reason;

    Wait(Cause cause, String reason) {
      this.cause = cause;
      this.reason = reason;
    }
  }

  private final Map<TopicPartition, Wait> waits = new ConcurrentHashMap<>();
  private final Map<String, Cause> saidCause = new ConcurrentHashMap<>();
  private final Map<String, Long> saidAt = new HashMap<>();
  private final Map<MetricName, Metric> gauges = new HashMap<>();
  private final Metrics registry;
  private final String clientId;

  GateStatus(Consumer<?, ?> consumer, String stateTopic) {
    clientId =
        consumer.metrics().keySet().stream()
            .map(name -> name.tags().get("client-id"))
            .filter(Objects::nonNull)
            .findAny()
            .orElse("unknown");
    registry =
        new Metrics(
            new MetricConfig(),
            new ArrayList<>(List.of(new JmxReporter())),
            Time.SYSTEM,
            new KafkaMetricsContext("kafka.consumer"));
    // Under the consumer's prefix, this would count as one more consumer with no client id.
    registry.removeMetric(registry.metricName("count", "kafka-metrics-count"));
    addGauge("waiting-partitions", "The partitions that the gate keeps paused", waits::size);
    for (Cause cause : List.of(Cause.UNSEALED, Cause.BEHIND, Cause.PAST_END, Cause.UNREADABLE)) {
      String name = cause.name().toLowerCase(Locale.ROOT).replace('_', '-');
      addGauge(
          "waiting-partitions-" + name,
          "The partitions that the gate keeps paused with the cause " + name,
          () -> waits.values().stream().filter(each -> each.cause == cause).count());
    }
    addGauge(
        "unreadable-topics",
        "The assigned topics whose growth state the gate cannot read",
        () -> saidCause.values().stream().filter(Cause.UNREADABLE::equals).count());
    LOG.info("consumer {} has a gate, which reads the state topic {}", clientId, stateTopic);
  }

  /** Returns a live view, from which the gate removes a partition to open it. */
  Set<TopicPartition> shut() {
    return waits.keySet();
  }

  void shut(Collection<TopicPartition> partitions) {
    partitions.forEach(each -> waits.put(each, Wait.UNCHECKED));
  }

  Map<TopicPartition, String> reasons() {
    Map<TopicPartition, String> reasons = new HashMap<>();
    waits.forEach((partition, wait) -> reasons.put(partition, wait.reason));
    return reasons;
  }

  Map<MetricName, Metric> metrics() {
    return gauges;
  }

  /** Forgets the topics that are no longer assigned. */
  void retain(Set<String> topics) {
    saidCause.keySet().retainAll(topics);
    saidAt.keySet().retainAll(topics);
  }

  /** Takes the verdict on a topic whose open partitions have been removed from {@link #shut()}. */
  void tell(String topic, Verdict verdict) {
    Cause cause = verdict.decision.cause;
    Wait latest = new Wait(cause, verdict.reason);
    waits.replaceAll((partition, wait) -> partition.topic().equals(topic) ? latest : wait);
    boolean isAnyShut = waits.containsValue(latest);
    long now = System.nanoTime();
    if (!isAnyShut && cause != Cause.UNREADABLE) {
      if (saidCause.remove(topic) != null) {
        LOG.info("topic {}: the gate is open", topic);
      }
    } else if (saidCause.put(topic, cause) != cause || now - saidAt.get(topic) > REPEAT.toNanos()) {
      saidAt.put(topic, now);
      String effect =
          isAnyShut
              ? "partitions from " + verdict.decision.openBelow + " up stay paused"
              : "a new partition would stay paused";
      LOG.warn("topic {}: {}, because {}", topic, effect, verdict.reason);
    }
  }

  @Override
  public void close() {
    waits.clear();
    saidCause.clear();
    registry.close();
  }

  private void addGauge(String name, String description, LongSupplier value) {
    MetricName named = new MetricName(name, GROUP, description, Map.of("client-id", clientId));
    registry.addMetric(named, (Measurable) (config, now) -> value.getAsLong());
    gauges.put(named, registry.metric(named));
  }
}
