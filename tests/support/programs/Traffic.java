import io.keyway.GrowthGate;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Java clients of tests/support/traffic.py, which has their arguments and the log's layout. */
final class Traffic {
  private Traffic() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>();
    Map<String, Object> config = new HashMap<>();
    for (String each : arguments) {
      String[] sides = each.split("=", 2);
      if (sides.length == 1) {
        words.add(each);
      } else {
        config.put(sides[0], sides[1]);
      }
    }
    if (words.get(0).equals("consume")) {
      consume(words, config);
    } else {
      produce(words, config);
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

  private static ConsumerRebalanceListener rewinderOf(KafkaConsumer<?, ?> consumer) {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> consumer.seek(partition, 0));
      }

      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    };
  }

  private static void consume(List<String> words, Map<String, Object> config)
      throws IOException, InterruptedException {
    FileChannel file =
        FileChannel.open(Path.of(words.get(2)), StandardOpenOption.READ, StandardOpenOption.WRITE);
    LongBuffer log =
        file.map(FileChannel.MapMode.READ_WRITE, 0, file.size())
            .order(ByteOrder.nativeOrder())
            .asLongBuffer();
    var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    var gate = "true".equals(config.get("keyway.gate")) ? new GrowthGate<>(consumer, config) : null;
    List<String> topics = List.of(words.get(1).split(","));
    if (gate == null) {
      consumer.subscribe(topics);
    } else if (config.containsKey("seeks")) {
      gate.subscribe(topics, rewinderOf(consumer));
    } else {
      gate.subscribe(topics);
    }
    boolean commits = "false".equals(config.get("enable.auto.commit"));
    Duration timeout = Duration.ofMillis(100);
    for (int count = 0; ; ) {
      try {
        for (var record : gate == null ? consumer.poll(timeout) : gate.poll(timeout)) {
          if (log.get(1) != 0) {
            Thread.sleep(1);
          }
          log.put(2 + 2 * count, System.nanoTime());
          log.put(3 + 2 * count, Long.parseLong(record.value()));
          log.put(0, ++count);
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
