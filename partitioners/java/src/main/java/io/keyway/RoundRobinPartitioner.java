package io.keyway;

import java.util.List;

/** Sends each record to the next available partition, whatever its key. */
public final class RoundRobinPartitioner extends BasePartitioner {
  /** The producer calls this, and then {@code configure}. */
  public RoundRobinPartitioner() {
    super("round-robin", List.of());
  }

  @Override
  Placement place(Settings settings) {
    return Placement.ignoringKeys(new Rotation(0));
  }
}
