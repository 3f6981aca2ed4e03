package io.keyway;

import java.util.concurrent.ThreadLocalRandom;

/** Draws evenly among the available partitions, or among all if none is. */
final class RandomDraws implements Scatter {
  @Override
  public int next(long size, Partitions partitions) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int chosen = random.nextInt(partitions.count);
    if (partitions.isAvailable(chosen)) {
      return chosen;
    }
    // Reservoir sampling.
    int available = 0;
    for (int partition = 0; partition < partitions.count; partition++) {
      if (partitions.isAvailable(partition) && random.nextInt(++available) == 0) {
        chosen = partition;
      }
    }
    return chosen;
  }
}
