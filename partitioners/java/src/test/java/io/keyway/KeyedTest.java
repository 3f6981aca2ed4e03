package io.keyway;

import static io.keyway.Fixtures.TOPIC;
import static io.keyway.Fixtures.cluster;
import static io.keyway.Fixtures.configured;
import static io.keyway.Fixtures.place;
import static io.keyway.Fixtures.placeMany;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedTest {
  /** Values that users of those clients have published, and keys that hash to INT32_MIN. */
  @ParameterizedTest
  @CsvSource({
    "crc32, TT0124, 15, 9",
    "murmur2, TT0124, 15, 10",
    "crc32, 354afe16-939a-4ea8-8e17-8bb0840b6886, 10, 9",
    "murmur2, 354afe16-939a-4ea8-8e17-8bb0840b6886, 10, 4",
    "fnv1a, 1468509572224, 50, 48",
    "fnv1a-abs, ybqvwmba, 7, 2",
    "fnv1a-mask, ybqvwmba, 7, 0",
    "hashcode-rem-abs, polygenelubricants, 7, 2",
    "hashcode-floormod, polygenelubricants, 7, 5",
    "hashcode-abs, polygenelubricants, 8, 0"
  })
  void knownKeys(String function, String key, int count, int partition) {
    BasePartitioner partitioner = configured(new HashPartitioner(), "keyway.function=" + function);
    assertEquals(partition, place(partitioner, TOPIC, key, cluster(count)));
  }

  @Test
  void jumpFollowsThePaperWhereGuavaOverflows() {
    assertEquals(3, Buckets.jump(0xecdfbf4e666313abL, 100));
  }

  @Test
  void aLostLeaderMovesNoKey() {
    BasePartitioner partitioner = configured(new Murmur2Partitioner(), "keyway.pin=vip@3");
    assertEquals(10, place(partitioner, TOPIC, "TT0124", cluster(15, 3, 10)));
    assertEquals(3, place(partitioner, TOPIC, "vip", cluster(15, 3, 10)));
  }

  @Test
  void aNullKeyMatchesNoRuleAndMayBeHashedAsNoBytes() {
    BasePartitioner partitioner =
        configured(
            new HashPartitioner(),
            "keyway.function=murmur2",
            "keyway.null-keys=hashed",
            "keyway.pin=*@0");
    int partition = Utils.toPositive(Utils.murmur2(new byte[0])) % 100;
    assertEquals(
        List.of(partition, partition), placeMany(partitioner, TOPIC, null, cluster(100), 2));
  }

  @ParameterizedTest
  @CsvSource({
    "keyway.function=hashcode-abs, 7, use function=hashcode-rem-abs",
    "keyway.spread=poly*@0+7, 7, 'names partition 7, but there are only 7'",
    "keyway.map=jump, 0, no partition of topic orders"
  })
  void aRecordThatCanGoNowhereFails(String property, int count, String cause) {
    BasePartitioner partitioner = configured(new HashPartitioner(), property);
    KafkaException failure =
        assertThrows(
            KafkaException.class,
            () -> place(partitioner, TOPIC, "polygenelubricants", cluster(count)));
    assertTrue(failure.getMessage().contains(cause), failure.getMessage());
  }

  @ParameterizedTest
  @ValueSource(strings = {"xxh3", "xxh64", "xxh32", "murmur2", "crc32", "fnv1a", "hashcode-mask"})
  void keyedRecordsAllocateNothing(String function) {
    BasePartitioner partitioner =
        configured(
            new HashPartitioner(),
            "keyway.function=" + function,
            "keyway.delimiter=/",
            "keyway.pin=p*@200-299",
            "keyway.spread=s@200-299");
    Cluster cluster = cluster(300);
    byte[][] keys = {{'a', '/', 'b'}, {'p', '1'}, {'s'}, new byte[300]};
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long thread = Thread.currentThread().getId();
    int records = 20_000;
    long allocated = 0;
    // The first pass loads classes.
    for (int pass = 0; pass < 2; pass++) {
      long before = threads.getThreadAllocatedBytes(thread);
      for (int i = 0; i < records; i++) {
        partitioner.partition(TOPIC, null, keys[i % keys.length], null, null, cluster);
      }
      allocated = threads.getThreadAllocatedBytes(thread) - before;
    }
    // One object for each record of any one key would come to four bytes a record or more.
    assertTrue(allocated < records, allocated + " bytes");
  }
}
