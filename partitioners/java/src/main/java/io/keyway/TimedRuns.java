package io.keyway;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Keeps one random partition for a span of time, as librdkafka does. */
final class TimedRuns implements Scatter {
  private static final long SPAN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final LongSupplier nanoClock;
  private final RandomDraws draws = new RandomDraws();
  private int current = -1;
  private long drawnAt;

  TimedRuns(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  @Override
  public synchronized int next(long size, Partitions partitions) {
    long now = nanoClock.getAsLong();
    if (now - drawnAt >= SPAN_NANOS || !partitions.isAvailable(current)) {
      current = draws.next(size, partitions);
      drawnAt = now;
    }
    return current;
  }
}
