package io.keyway;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

/** Takes the available partitions in turn. If none is available, it uses all partitions. */
final class Rotation implements Scatter {
  private final AtomicLong turn;

  Rotation(long firstTurn) {
    turn = new AtomicLong(firstTurn);
  }

  /** Starts at a random turn, so that producers that start together do not move in step. */
  static Rotation fromRandomStart() {
    return new Rotation(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
  }

  @Override
  public int next(long size, Partitions partitions) {
    return nextAmong(partitions.count, slot -> slot, partitions);
  }

  /** The next of the partitions that {@code partitionAt} gives for [0, slots). */
  int nextAmong(int slots, IntUnaryOperator partitionAt, Partitions partitions) {
    int first = (int) (turn.getAndIncrement() % slots);
    for (int skipped = 0; skipped < slots; skipped++) {
      int partition = partitionAt.applyAsInt((first + skipped) % slots);
      if (partitions.isAvailable(partition)) {
        // We consume the skipped turns, or this partition would also get their records.
        if (skipped > 0) {
          turn.addAndGet(skipped);
        }
        return partition;
      }
    }
    return partitionAt.applyAsInt(first);
  }
}
