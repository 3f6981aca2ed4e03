package io.keyway;

/** A partitioner as configured for one topic of one producer. Any thread may call it. */
interface Placement {
  /** {@code key} is null if the record has none. */
  Route routeOf(byte[] key, int count);

  /** Returns the mapping that hashes every non-empty key whole, or null if options prevent that. */
  default Mapping wholeKeys() {
    return null;
  }

  static Placement ignoringKeys(Scatter route) {
    return (key, count) -> route;
  }
}
