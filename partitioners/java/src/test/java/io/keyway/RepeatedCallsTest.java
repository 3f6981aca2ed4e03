package io.keyway;

import static io.keyway.Fixtures.OTHER_TOPIC;
import static io.keyway.Fixtures.TOPIC;
import static io.keyway.Fixtures.cluster;
import static io.keyway.Fixtures.configured;
import static io.keyway.Fixtures.place;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.apache.kafka.common.Cluster;
import org.junit.jupiter.api.Test;

/** The calls that kafka-clients 3.x makes around a new batch. */
class RepeatedCallsTest {
  private final Cluster cluster = cluster(8);

  @Test
  void anAnswerIsRepeatedOnce() {
    BasePartitioner partitioner = configured(new RoundRobinPartitioner());
    partitioner.onNewBatch(TOPIC, cluster, place(partitioner, TOPIC, null, cluster));
    assertEquals(0, place(partitioner, TOPIC, null, cluster));
    // A record that names partition 0 opens the next batch.
    partitioner.onNewBatch(TOPIC, cluster, 0);
    assertEquals(1, place(partitioner, TOPIC, null, cluster));
  }

  @Test
  void anotherRecordsBatchIsNoReasonToRepeat() {
    BasePartitioner partitioner = configured(new RoundRobinPartitioner());
    assertEquals(0, place(partitioner, TOPIC, null, cluster));
    partitioner.onNewBatch(TOPIC, cluster, 5);
    assertEquals(1, place(partitioner, TOPIC, null, cluster));
    partitioner.onNewBatch(OTHER_TOPIC, cluster, 1);
    assertEquals(2, place(partitioner, TOPIC, null, cluster));
    partitioner.onNewBatch(TOPIC, cluster, 2);
    assertEquals(3, place(partitioner, TOPIC, "of another size", cluster));
  }

  @Test
  void aKeyNeverGetsAnotherKeysAnswer() {
    BasePartitioner partitioner =
        configured(new Murmur2Partitioner(), "keyway.spread=a@0;b@1", "keyway.pin=c@2;d@3");
    List<String> keys = List.of("a", "b", "c", "d");
    for (int partition = 0; partition < keys.size(); partition++) {
      assertEquals(partition, place(partitioner, TOPIC, keys.get(partition), cluster));
      partitioner.onNewBatch(TOPIC, cluster, partition);
    }
  }

  @Test
  void aKeyedRecordsBatchDoesNotRepeatAKeylessAnswer() {
    BasePartitioner partitioner =
        configured(new Murmur2Partitioner(), "keyway.bytes=1", "keyway.pin=0@0;1@1");
    Cluster two = cluster(2);
    for (int round = 0; round < 3; round++) {
      int keyless = place(partitioner, TOPIC, null, two);
      partitioner.onNewBatch(TOPIC, two, place(partitioner, TOPIC, "" + keyless, two));
      place(partitioner, TOPIC, "" + keyless, two);
      assertEquals(1 - keyless, place(partitioner, TOPIC, null, two));
    }
  }
}
