package io.keyway;

/** A route that does not look at the key. */
interface Scatter extends Route {
  int next(long size, Partitions partitions);

  @Override
  default int partition(byte[] key, long size, Partitions partitions) {
    return next(size, partitions);
  }

  @Override
  default boolean scatters() {
    return true;
  }
}
