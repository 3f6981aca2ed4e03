package io.keyway;

import static io.keyway.Fixtures.OTHER_TOPIC;
import static io.keyway.Fixtures.TOPIC;
import static io.keyway.Fixtures.cluster;
import static io.keyway.Fixtures.configured;
import static io.keyway.Fixtures.place;
import static io.keyway.Fixtures.placeMany;
import static io.keyway.Fixtures.runLengths;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeylessTest {
  @Test
  void roundRobinCountsPerTopicFromZero() {
    BasePartitioner partitioner = configured(new RoundRobinPartitioner());
    assertEquals(List.of(0, 1), placeMany(partitioner, TOPIC, "key", cluster(3), 2));
    assertEquals(List.of(0, 1), placeMany(partitioner, OTHER_TOPIC, null, cluster(3), 2));
    assertEquals(List.of(2, 3, 0), placeMany(partitioner, TOPIC, null, cluster(4), 3));
  }

  @Test
  void roundRobinSkipsLeaderlessPartitionsUnlessAllAre() {
    BasePartitioner partitioner = configured(new RoundRobinPartitioner());
    assertEquals(List.of(0, 3, 0, 3), placeMany(partitioner, TOPIC, null, cluster(4, 1, 2), 4));
    assertEquals(List.of(0, 1, 0, 1), placeMany(partitioner, TOPIC, null, cluster(2, 0, 1), 4));
  }

  @ParameterizedTest
  @CsvSource({"keyway.bytes=5, 5", "keyway.client=java, 16384", "keyway.client=franz-go, 65536"})
  void stickyRunsLastTheirBytes(String property, int bytes) {
    BasePartitioner partitioner = configured(new HashPartitioner(), property);
    List<Integer> partitions = placeMany(partitioner, TOPIC, null, cluster(3), 2 * bytes + 1);
    assertEquals(List.of(bytes, bytes, 1), runLengths(partitions));
    assertEquals(Set.of(0, 1, 2), new HashSet<>(partitions));
  }

  @Test
  void stickyLeavesAPartitionThatLosesItsLeader() {
    BasePartitioner partitioner = configured(new StickyPartitioner());
    int first = place(partitioner, TOPIC, null, cluster(4));
    assertEquals((first + 1) % 4, place(partitioner, TOPIC, null, cluster(4, first)));
  }

  @Test
  void randomDrawsEvenlyAmongTheAvailable() {
    BasePartitioner partitioner = configured(new HashPartitioner(), "keyway.client=sarama");
    List<Integer> partitions = placeMany(partitioner, TOPIC, null, cluster(5, 1, 2), 9000);
    assertEquals(Set.of(0, 3, 4), new HashSet<>(partitions));
    for (int partition : List.of(0, 3, 4)) {
      // Seven standard deviations.
      assertEquals(3000, Collections.frequency(partitions, partition), 315);
    }
  }

  @Test
  void timedDrawsAgainAfterTenMilliseconds() {
    AtomicLong nanos = new AtomicLong(-5);
    TimedRuns runs = new TimedRuns(nanos::get);
    Partitions partitions = new Partitions(cluster(4), TOPIC);
    Set<Integer> drawn = new HashSet<>();
    for (int span = 0; span < 200; span++) {
      int partition = runs.next(1, partitions);
      drawn.add(partition);
      nanos.addAndGet(9_999_999);
      assertEquals(partition, runs.next(1, partitions));
      nanos.incrementAndGet();
    }
    assertEquals(Set.of(0, 1, 2, 3), drawn);
  }

  @Test
  void spreadTakesTheAvailablePartitionsOfItsRule() {
    BasePartitioner partitioner = configured(new Murmur2Partitioner(), "keyway.spread=hot@1+4-5");
    List<Integer> partitions = placeMany(partitioner, TOPIC, "hot", cluster(6, 4), 10);
    assertEquals(5, Collections.frequency(partitions, 1));
    assertEquals(5, Collections.frequency(partitions, 5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"keyway.null-keys=round-robin", "keyway.bytes=10"})
  void threadsThatAskTwiceShareThePartitionsEvenly(String property) throws Exception {
    BasePartitioner partitioner = configured(new HashPartitioner(), property);
    Cluster cluster = cluster(4);
    Callable<List<Integer>> sender =
        () -> {
          List<Integer> partitions = new ArrayList<>();
          for (int i = 0; i < 20_000; i++) {
            partitioner.onNewBatch(TOPIC, cluster, place(partitioner, TOPIC, null, cluster));
            partitions.add(place(partitioner, TOPIC, null, cluster));
          }
          return partitions;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Integer> all = new ArrayList<>();
    for (Future<List<Integer>> sent : threads.invokeAll(Collections.nCopies(4, sender))) {
      all.addAll(sent.get());
    }
    threads.shutdown();
    for (int partition = 0; partition < 4; partition++) {
      assertEquals(20_000, Collections.frequency(all, partition));
    }
  }
}
