package io.keyway;

/** One way to choose a partition. Any thread may call it. */
interface Route {
  /**
   * Throws KafkaException, with the cause, if the record can go nowhere.
   *
   * @param key null if the record has none
   * @param size the bytes of key and value
   */
  int partition(byte[] key, long size, Partitions partitions);

  /** Whether the route takes records while the topic has this many partitions. */
  default boolean applies(int count) {
    return true;
  }

  /** Whether asking again about the same record may give another partition. */
  default boolean scatters() {
    return false;
  }
}
