package io.keyway;

/** Hashes bytes to a partition. It never learns of leaders: no key moves when a broker is down. */
interface Mapping {
  int partition(byte[] key, int start, int end, int count);
}
