package io.keyway;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Unaligned little-endian reads, each a single load. */
final class LittleEndian {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  static int int32(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  static long uint32(byte[] bytes, int at) {
    return Integer.toUnsignedLong(int32(bytes, at));
  }

  static long int64(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** The 1 to 3 bytes from {@code at} up to {@code end}. */
  static int tail(byte[] bytes, int at, int end) {
    int size = end - at;
    if (end >= 4) {
      return int32(bytes, end - 4) >>> (32 - 8 * size);
    }
    int overlapping =
        (bytes[at] & 0xff) | (bytes[at + size / 2] & 0xff) << 8 | (bytes[end - 1] & 0xff) << 16;
    return overlapping & ((1 << (8 * size)) - 1);
  }
}
