package traffic;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;

/** A consumer's log, as tests/support/traffic.py lays it out. */
public final class TrafficLog {
  private final LongBuffer log;
  private int count;

  TrafficLog(Path path) throws IOException {
    try (var file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      log =
          file.map(FileChannel.MapMode.READ_WRITE, 0, file.size())
              .order(ByteOrder.nativeOrder())
              .asLongBuffer();
    }
  }

  /** A slow process takes a millisecond for each record, however many threads it has. */
  public synchronized void process(String value) {
    if (log.get(1) != 0) {
      LockSupport.parkNanos(1_000_000);
    }
    log.put(2 + 2 * count, System.nanoTime());
    log.put(3 + 2 * count, Long.parseLong(value));
    log.put(0, ++count);
  }
}
