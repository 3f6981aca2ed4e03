package io.keyway;

import java.util.Arrays;

/** A hash table from bytes to routes. Unlike a HashMap, it looks up without allocating a key. */
final class RouteTable {
  private final byte[][] keys;
  private final Route[] routes;

  /** Holds up to {@code capacity} entries, and is then at most half full. */
  RouteTable(int capacity) {
    int slots = 4 * Integer.highestOneBit(Math.max(capacity, 1));
    keys = new byte[slots][];
    routes = new Route[slots];
  }

  /** Returns false if the key is taken. */
  boolean add(byte[] key, Route route) {
    int slot = slotOf(key, key.length);
    if (keys[slot] != null) {
      return false;
    }
    keys[slot] = key;
    routes[slot] = route;
    return true;
  }

  /** The route of the first {@code length} bytes, or null. */
  Route get(byte[] key, int length) {
    return routes[slotOf(key, length)];
  }

  private int slotOf(byte[] key, int length) {
    int mask = keys.length - 1;
    int slot = (int) Xxh3.UNSEEDED.hash(key, 0, length) & mask;
    while (keys[slot] != null && !Arrays.equals(keys[slot], 0, keys[slot].length, key, 0, length)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
