package io.keyway;

/** Gives each available partition an equal run of bytes in turn, so that batches fill. */
final class StickyRuns implements Scatter {
  static final int DEFAULT_BYTES = 16384;
  static final Option<Integer> BYTES = Option.integer("bytes", 1, 1 << 30);

  /**
   * Java always knows a record's size, so this option has no effect. It is accepted so that one
   * config works in every language.
   */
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
    // An empty record counts as one byte, so that a run of them still ends.
    used += Math.max(size, 1);
    return current;
  }
}
