package io.keyway;

/** The values of the null-keys option. */
enum NullKeys {
  STICKY,
  ROUND_ROBIN,
  RANDOM,
  TIMED,
  HASHED;

  private static final byte[] NO_BYTES = {};

  Route route(Mapping mapping, int stickyBytes) {
    switch (this) {
      case ROUND_ROBIN:
        return Rotation.fromRandomStart();
      case RANDOM:
        return new RandomDraws();
      case TIMED:
        return new TimedRuns(System::nanoTime);
      case HASHED:
        return (key, size, partitions) -> mapping.partition(NO_BYTES, 0, 0, partitions.count);
      default:
        return new StickyRuns(stickyBytes);
    }
  }
}
