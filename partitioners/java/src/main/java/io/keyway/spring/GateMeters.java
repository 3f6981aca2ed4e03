package io.keyway.spring;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;

/**
 * Gives Micrometer the sum of each metric over the application's gates. Spring binds a consumer's
 * metrics before a post-processor wraps it, and so it never sees the gate's.
 */
final class GateMeters implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    for (String cause : List.of("unsealed", "behind", "past-end", "unreadable")) {
      Gauge.builder("keyway.gate.waiting.partitions", () -> sum("waiting-partitions-" + cause))
          .description("The partitions that gates keep paused")
          .tag("cause", cause)
          .register(registry);
    }
    Gauge.builder("keyway.gate.unreadable.topics", () -> sum("unreadable-topics"))
        .description("The assigned topics whose growth state a gate cannot read")
        .register(registry);
  }

  private static double sum(String name) {
    return KeywayGate.consumers().stream()
        .flatMap(consumer -> consumer.metrics().values().stream())
        .filter(metric -> metric.metricName().group().equals("keyway-gate-metrics"))
        .filter(metric -> metric.metricName().name().equals(name))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .sum();
  }
}
