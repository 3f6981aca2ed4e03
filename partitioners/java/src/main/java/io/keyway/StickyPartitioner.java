package io.keyway;

import java.util.List;

/** Fills a batch on one partition and then moves to the next, whatever the keys. */
public final class StickyPartitioner extends BasePartitioner {
  /** The producer calls this, and then {@code configure}. */
  public StickyPartitioner() {
    super("sticky", List.of(StickyRuns.BYTES, StickyRuns.RECORDS));
  }

  @Override
  Placement place(Settings settings) {
    return Placement.ignoringKeys(StickyRuns.from(settings));
  }
}
