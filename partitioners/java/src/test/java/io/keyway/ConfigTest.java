package io.keyway;

import static io.keyway.Fixtures.OTHER_TOPIC;
import static io.keyway.Fixtures.TOPIC;
import static io.keyway.Fixtures.cluster;
import static io.keyway.Fixtures.configured;
import static io.keyway.Fixtures.place;
import static io.keyway.Fixtures.placeMany;
import static io.keyway.Fixtures.runLengths;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TT0124 goes to partition 9 of 15 under crc32, and to 10 under murmur2. */
class ConfigTest {
  private static final String KEY = "TT0124";
  private final Cluster cluster = cluster(15);

  @Test
  void aTopicsOptionWinsAndAListedTopicTakesTheCommonOnes() {
    BasePartitioner partitioner =
        configured(
            new HashPartitioner(),
            "keyway.function=crc32",
            "keyway.topics=payments",
            "keyway.topic.orders.function=murmur2");
    assertEquals(10, place(partitioner, TOPIC, KEY, cluster));
    assertEquals(9, place(partitioner, OTHER_TOPIC, KEY, cluster));
  }

  @Test
  void anUnnamedTopicFollowsTheProducersOwnSettings() {
    BasePartitioner partitioner =
        configured(
            new Murmur2Partitioner(), "keyway.topics=orders", "keyway.pin=*@0", "batch.size=3");
    assertEquals(0, place(partitioner, TOPIC, KEY, cluster));
    assertEquals(10, place(partitioner, OTHER_TOPIC, KEY, cluster));
    assertEquals(List.of(3, 3), runLengths(placeMany(partitioner, OTHER_TOPIC, null, cluster, 6)));
  }

  @Test
  void onlyAnUnnamedTopicHeedsIgnoreKeys() {
    BasePartitioner partitioner =
        configured(
            new Murmur2Partitioner(),
            "keyway.topics=orders",
            "partitioner.ignore.keys=true",
            "batch.size=12");
    assertEquals(List.of(10, 10, 10), placeMany(partitioner, TOPIC, KEY, cluster, 3));
    assertEquals(List.of(2, 2), runLengths(placeMany(partitioner, OTHER_TOPIC, KEY, cluster, 4)));
  }

  @Test
  void twoProducersKeepTheirOwnOptions() {
    BasePartitioner first = configured(new HashPartitioner(), "keyway.client=librdkafka");
    BasePartitioner second = configured(new HashPartitioner(), "keyway.client=java");
    assertEquals(9, place(first, TOPIC, KEY, cluster));
    assertEquals(10, place(second, TOPIC, KEY, cluster));
  }

  @Test
  void aValueMayBeANumberAndTheTopicsAList() {
    BasePartitioner partitioner = new ElasticPartitioner();
    partitioner.configure(
        Map.of(
            "keyway.topics", List.of(TOPIC, OTHER_TOPIC),
            "keyway.function", "crc32",
            "keyway.topic.orders.base", 15,
            "keyway.topic.payments.base", 15L));
    assertEquals(9, place(partitioner, OTHER_TOPIC, KEY, cluster));
  }

  @Test
  void otherTypesOfValueAreRefused() {
    for (Object value : new Object[] {null, new byte[] {'/'}, List.of("/")}) {
      Map<String, Object> config = Collections.singletonMap("keyway.delimiter", value);
      assertThrows(ConfigException.class, () -> new Murmur2Partitioner().configure(config));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "keyway.function=crc32 | set keyway.topic.TOPIC.base",
        "keyway.function=crc32 keyway.base=3 | set keyway.topic.TOPIC.base instead",
        "keyway.topic.a.base=3 | set keyway.function",
        "keyway.function=crc32 keyway.topic.a.base=3 keyway.topics=b.c | set keyway.topic.b.c.base",
        "keyway.topic.a.bsae=3 | did you mean base?",
        "keyway.topcs=a | did you mean topics?",
        "keyway.topic.a.base=3 keyway.function=crc32 keyway.pin=k@0 keyway.topic.a.spread=k@1"
            + " | topic a: pin and spread both name"
      })
  void elasticRefusesWithTheRemedy(String properties, String remedy) {
    ConfigException failure =
        assertThrows(
            ConfigException.class,
            () -> configured(new ElasticPartitioner(), properties.split(" ")));
    assertTrue(failure.getMessage().contains(remedy), failure.getMessage());
  }
}
