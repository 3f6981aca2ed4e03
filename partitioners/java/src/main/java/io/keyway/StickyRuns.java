package io.keyway;

/** Gives each available partition an equal run of bytes in turn, so that batches fill. */
final class StickyRuns implements Scatter {
  static final int DEFAULT_BYTES = 16384;
  static final Option<Integer> BYTES = Option.integer("bytes", 1, 1 << 30);

  /** Checked so that one config suits every language, but unused: Java always tells the size. */
  static final Option<Integer> RECORDS = Option.integer("records", 1, 1 << 30);

  private final int limit;
  private final Rotation rotation = Rotation.fromRandomStart();
  private int current = -1;
  private long used;

  StickyRuns(int limit) {
    this.limit = limit;
  }

  static StickyRuns from(Settings settings) {
    return new StickyRuns(settings.get(BYTES).orElse(DEFAULT_BYTES));
  }

  @Override
  public synchronized int next(long size, Partitions partitions) {
    if (used >= limit || !partitions.isAvailable(current)) {
      current = rotation.next(size, partitions);
      used = 0;
    }
    // Records of no bytes must still end a run.
    used += Math.max(size, 1);
    return current;
  }
}
