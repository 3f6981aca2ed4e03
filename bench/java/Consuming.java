import io.keyway.GatedConsumer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Prints the records a second of a plain consumer and of a gated one, a line for each round. The
 * arguments are "wrapper" or "agent", the brokers, the topic, its records, and the rounds.
 */
final class Consuming {
  /** A round is as long as the gate's interval, so that each round pays for one of its checks. */
  private static final long ROUND_NANOS = Duration.ofSeconds(10).toNanos();

  private Consuming() {}

  public static void main(String[] words) {
    long records = Long.parseLong(words[3]);
    List<Consumer<byte[], byte[]>> consumers =
        List.of(join("plain", words[1], words[2]), join(words[0], words[1], words[2]));
    // The first round warms the JVM up.
    for (int round = 0; round <= Integer.parseInt(words[4]); ++round) {
      long[] nanos = new long[2];
      int passes = 0;
      for (; nanos[0] + nanos[1] < ROUND_NANOS; ++passes) {
        int first = (round + passes) % 2;
        for (int turn : new int[] {first, 1 - first}) {
          nanos[turn] += timeOnePass(consumers.get(turn), records);
        }
      }
      if (round > 0) {
        double read = 1e9 * passes * records;
        System.out.println(read / nanos[0] + " " + read / nanos[1]);
      }
    }
    consumers.forEach(Consumer::close);
  }

  private static Consumer<byte[], byte[]> join(String kind, String brokers, String topic) {
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", brokers);
    config.put("group.id", UUID.randomUUID().toString());
    config.put("auto.offset.reset", "earliest");
    // A pass must not start behind the long fetch with which the last pass ended.
    config.put("fetch.max.wait.ms", 5);
    if (kind.equals("agent")) {
      config.put("keyway.gate", "true");
    }
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    Consumer<byte[], byte[]> consumer =
        kind.equals("wrapper")
            ? GatedConsumer.create(config, bytes, bytes)
            : new KafkaConsumer<>(config, bytes, bytes);
    boolean isGated =
        consumer.metrics().keySet().stream().anyMatch(name -> name.group().startsWith("keyway"));
    if (isGated == kind.equals("plain")) {
      throw new IllegalStateException("the " + kind + " consumer is not what it should be");
    }
    consumer.subscribe(List.of(topic));
    while (consumer.assignment().isEmpty()) {
      consumer.poll(Duration.ofMillis(100));
    }
    return consumer;
  }

  private static long timeOnePass(Consumer<byte[], byte[]> consumer, long records) {
    long start = System.nanoTime();
    consumer.seekToBeginning(consumer.assignment());
    for (long left = records; left > 0; ) {
      left -= consumer.poll(Duration.ofSeconds(1)).count();
    }
    return System.nanoTime() - start;
  }
}
