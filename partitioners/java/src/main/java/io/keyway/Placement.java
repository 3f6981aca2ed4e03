package io.keyway;

/** A partitioner as configured for one topic of one producer. Any thread may call it. */
interface Placement {
  /** {@code key} is null if the record has none. */
  Route routeOf(byte[] key);

  /** What places every key that is not empty, by all its bytes; or null if there is no such. */
  default Mapping wholeKeys() {
    return null;
  }

  static Placement ignoringKeys(Scatter route) {
    return key -> route;
  }
}
