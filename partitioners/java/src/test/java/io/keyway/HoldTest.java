package io.keyway;

import static io.keyway.Fixtures.OTHER_TOPIC;
import static io.keyway.Fixtures.TOPIC;
import static io.keyway.Fixtures.cluster;
import static io.keyway.Fixtures.configured;
import static io.keyway.Fixtures.place;
import static io.keyway.Fixtures.placeMany;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Cluster;
import org.junit.jupiter.api.Test;

class HoldTest {
  @Test
  void readsItsTimeInAnyZone() {
    for (String time :
        List.of(
            "2027-01-15T03:00:00Z", "2027-01-15T04:30+01:30", "2027-01-14T22:00:00.0009-05:00")) {
      assertEquals(1_799_982_000_000L, Hold.OPTION.parse("12@" + time).until, time);
    }
  }

  @Test
  void placesItsTopicAsOnTheOldCountUntilItsTime() {
    String property = "keyway.topic." + TOPIC + ".hold=12@";
    BasePartitioner held = configured(new Murmur2Partitioner(), property + "2100-01-01T00:00Z");
    BasePartitioner over = configured(new Murmur2Partitioner(), property + "2020-01-01T00:00Z");
    Cluster grown = cluster(16);
    for (int number = 0; number < 1000; number++) {
      String key = "key-" + number;
      int before = BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), 12);
      int after = BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), 16);
      assertEquals(before, place(held, TOPIC, key, grown));
      assertEquals(after, place(held, OTHER_TOPIC, key, grown));
      assertEquals(after, place(over, TOPIC, key, grown));
      assertEquals(before, place(over, TOPIC, key, cluster(12)));
    }
  }

  @Test
  void keepsKeylessRecordsOffTheNewPartitions() {
    BasePartitioner held =
        configured(new RoundRobinPartitioner(), "keyway.hold=3@2100-01-01T00:00Z");
    assertEquals(List.of(0, 2, 0, 2), placeMany(held, TOPIC, null, cluster(5, 1), 4));
  }
}
