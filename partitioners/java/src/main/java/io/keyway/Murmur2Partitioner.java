package io.keyway;

/** Places keys exactly as Kafka's Java producer does, but can hash a part of a key, or pin it. */
public final class Murmur2Partitioner extends BasePartitioner {
  /** The producer calls this, and then {@code configure}. */
  public Murmur2Partitioner() {
    super("murmur2", KeyedPlacement.options());
  }

  @Override
  Placement place(Settings settings) {
    return new KeyedPlacement(settings, Murmur2::partition);
  }
}
