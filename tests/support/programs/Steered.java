import io.keyway.GatedConsumer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import traffic.TrafficArguments;

/**
 * A consumer that makes one call for each line of input, and answers with one line. Its arguments
 * are "create", "wrap" or "new", its topic, and its config.
 */
final class Steered {
  private final String topic;
  private final Map<String, Object> config;
  private final Consumer<String, String> consumer;
  private final Map<TopicPartition, OffsetAndMetadata> processed = new HashMap<>();
  private KafkaProducer<String, String> producer;

  private Steered(TrafficArguments arguments) {
    topic = arguments.topics();
    config = arguments.config;
    StringDeserializer text = new StringDeserializer();
    consumer =
        switch (arguments.words.get(0)) {
          case "create" -> GatedConsumer.create(config, text, text);
          case "wrap" -> GatedConsumer.wrap(new KafkaConsumer<>(config, text, text), config);
          default -> new KafkaConsumer<>(config, text, text);
        };
  }

  public static void main(String[] words) throws IOException {
    Steered steered = new Steered(new TrafficArguments(words));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        System.out.println(steered.call(List.of(line.split(" "))));
      } catch (RuntimeException | ReflectiveOperationException | JMException failure) {
        System.out.println("!" + failure);
      }
    }
  }

  private Object call(List<String> words) throws ReflectiveOperationException, JMException {
    List<TopicPartition> named =
        words.stream()
            .filter(each -> each.matches("\\d+"))
            .map(each -> new TopicPartition(topic, Integer.parseInt(each)))
            .toList();
    switch (words.get(0)) {
      case "names" -> consumer.subscribe(List.of(topic));
      case "pattern" -> consumer.subscribe(Pattern.compile(topic + ".*"));
      case "committing-listener" -> consumer.subscribe(Pattern.compile(topic), committer());
      case "broker-pattern" -> {
        Class<?> kind = Class.forName("org.apache.kafka.clients.consumer.SubscriptionPattern");
        Object pattern = kind.getConstructor(String.class).newInstance(topic + ".*");
        Consumer.class.getMethod("subscribe", kind).invoke(consumer, pattern);
      }
      case "assign" -> consumer.assign(named);
      case "unsubscribe" -> consumer.unsubscribe();
      case "pause" -> consumer.pause(named);
      case "resume" -> consumer.resume(named);
      case "seek-to-1" -> named.forEach(each -> consumer.seek(each, 1));
      case "seek-to-beginning" -> consumer.seekToBeginning(named);
      case "commit" -> consumer.commitSync(processed);
      case "send-offsets" -> sendOffsets();
      case "commit-transaction" -> producer.commitTransaction();
      case "abort-transaction" -> producer.abortTransaction();
      case "close" -> consumer.close();
      default -> {
        return ask(words, named);
      }
    }
    return "";
  }

  private Object ask(List<String> words, List<TopicPartition> named)
      throws ReflectiveOperationException, JMException {
    return switch (words.get(0)) {
      case "poll" -> valuesOf(consumer.poll(Duration.ofMillis(200)));
      case "old-poll" -> valuesOf(pollWithLong());
      case "poll-until-woken" -> {
        CompletableFuture.delayedExecutor(1200, TimeUnit.MILLISECONDS).execute(consumer::wakeup);
        yield valuesOf(consumer.poll(Duration.ofMillis(Long.MAX_VALUE)));
      }
      case "position" -> consumer.position(named.get(0));
      case "paused" -> numbersOf(consumer.paused());
      case "assignment" -> numbersOf(consumer.assignment());
      case "waiting" -> ((GatedConsumer<?, ?>) consumer).waiting();
      case "metric" ->
          consumer.metrics().values().stream()
              .filter(each -> each.metricName().name().equals(words.get(1)))
              .map(each -> each.metricValue())
              .toList();
      case "mbean" -> {
        String id = "kafka.consumer:type=keyway-gate-metrics,client-id=" + config.get("client.id");
        yield ManagementFactory.getPlatformMBeanServer()
            .getAttribute(new ObjectName(id), words.get(1));
      }
      default -> throw new IllegalArgumentException(words.get(0));
    };
  }

  @SuppressWarnings("unchecked")
  private ConsumerRecords<String, String> pollWithLong() throws ReflectiveOperationException {
    return (ConsumerRecords<String, String>)
        Consumer.class.getMethod("poll", long.class).invoke(consumer, 200L);
  }

  private List<String> valuesOf(ConsumerRecords<String, String> records) {
    List<String> values = new ArrayList<>();
    for (var record : records) {
      values.add(record.value());
      processed.put(
          new TopicPartition(topic, record.partition()),
          new OffsetAndMetadata(record.offset() + 1));
    }
    return values;
  }

  private static List<Integer> numbersOf(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::partition).sorted().toList();
  }

  private void sendOffsets() {
    if (producer == null) {
      Map<String, Object> own = new HashMap<>(config);
      own.put("transactional.id", topic);
      producer = new KafkaProducer<>(own, new StringSerializer(), new StringSerializer());
      producer.initTransactions();
    }
    producer.beginTransaction();
    producer.sendOffsetsToTransaction(processed, consumer.groupMetadata());
  }

  /** Resumes everything and commits each starting position, as frameworks do. */
  private ConsumerRebalanceListener committer() {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        consumer.resume(partitions);
        for (TopicPartition each : partitions) {
          consumer.commitSync(Map.of(each, new OffsetAndMetadata(consumer.position(each))));
        }
      }

      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    };
  }
}
