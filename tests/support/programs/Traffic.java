import io.keyway.GatedConsumer;
import io.keyway.GrowthGate;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import traffic.TrafficArguments;
import traffic.TrafficLog;

/** The Java clients of tests/support/traffic.py, which has their arguments and the log's layout. */
final class Traffic {
  private Traffic() {}

  public static void main(String[] words) throws IOException, InterruptedException {
    TrafficArguments arguments = new TrafficArguments(words);
    if (arguments.words.get(0).equals("consume")) {
      consume(arguments);
    } else {
      produce(arguments.words, arguments.config);
    }
  }

  private static void produce(List<String> words, Map<String, Object> config)
      throws InterruptedException {
    long[] numbers = words.stream().skip(2).mapToLong(Long::parseLong).toArray();
    long first = numbers[0];
    long end = numbers[1];
    long stride = Long.parseLong((String) config.remove("stride"));
    AtomicInteger failures = new AtomicInteger();
    long start = System.currentTimeMillis();
    StringSerializer text = new StringSerializer();
    try (var producer = new KafkaProducer<>(config, text, text)) {
      for (long number = first; number < end; number += stride) {
        producer.send(
            new ProducerRecord<>(words.get(1), "key-" + number % numbers[2], "" + number),
            (place, failure) -> {
              if (failure != null && failures.getAndIncrement() == 0) {
                failure.printStackTrace();
              }
            });
        if ((number - first) % 1000 == 0) {
          long due = start + numbers[3] * (number - first) / (end - first);
          Thread.sleep(Math.max(due - System.currentTimeMillis(), 0));
        }
      }
    }
    System.exit(Math.min(failures.get(), 1));
  }

  private static ConsumerRebalanceListener rewinderOf(Consumer<?, ?> consumer) {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> consumer.seek(partition, 0));
      }

      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    };
  }

  /** The system property "gate" is "growth", "wrapper" or "agent". */
  private static void consume(TrafficArguments arguments) throws IOException {
    Map<String, Object> config = arguments.config;
    TrafficLog log = arguments.openLog();
    boolean isGated = "true".equals(config.get("keyway.gate"));
    String kind = isGated ? System.getProperty("gate", "growth") : "none";
    StringDeserializer text = new StringDeserializer();
    Consumer<String, String> consumer =
        kind.equals("wrapper")
            ? GatedConsumer.create(config, text, text)
            : new KafkaConsumer<>(config, text, text);
    var gate = kind.equals("growth") ? new GrowthGate<>(consumer, config) : null;
    List<String> topics = List.of(arguments.topics().split(","));
    if (gate != null) {
      gate.subscribe(topics, config.containsKey("seeks") ? rewinderOf(consumer) : null);
    } else if (config.containsKey("seeks")) {
      consumer.subscribe(topics, rewinderOf(consumer));
    } else {
      consumer.subscribe(topics);
    }
    boolean commits = "false".equals(config.get("enable.auto.commit"));
    Duration timeout = Duration.ofMillis(100);
    while (true) {
      try {
        for (var record : gate == null ? consumer.poll(timeout) : gate.poll(timeout)) {
          log.process(record.value());
          if (commits) {
            TopicPartition source = new TopicPartition(record.topic(), record.partition());
            consumer.commitSync(Map.of(source, new OffsetAndMetadata(record.offset() + 1)));
          }
        }
      } catch (KafkaException failure) {
        System.err.println(failure);
      }
    }
  }
}
