package io.keyway;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

/** Takes the available partitions in turn. With none available, all of them count. */
final class Rotation implements Scatter {
  private final AtomicLong turn;

  Rotation(long firstTurn) {
    turn = new AtomicLong(firstTurn);
  }

  /** So that producers started together do not move in step. */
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
        // Skipped turns are used up, or this partition would get their records too.
        if (skipped > 0) {
          turn.addAndGet(skipped);
        }
        return partition;
      }
    }
    return partitionAt.applyAsInt(first);
  }
}
