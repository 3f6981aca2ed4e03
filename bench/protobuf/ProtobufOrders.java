import com.google.protobuf.Timestamp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Writes and searches partition 0 of a topic with the classes that protoc generates. The arguments
 * are "write BROKERS TOPIC COUNT", or "customer.id" or "status" and then "BROKERS TOPIC VALUE".
 */
final class ProtobufOrders {
  /** This is Confluent's prefix, with the schema id 1 and the first message. */
  private static final byte[] PREFIX = {0, 0, 0, 0, 1, 0};

  private ProtobufOrders() {}

  public static void main(String[] words) throws IOException {
    if (words[0].equals("write")) {
      write(words[1], words[2], Long.parseLong(words[3]));
    } else if (words[0].equals("status")) {
      OrderProto.Order.Status wanted = OrderProto.Order.Status.valueOf(words[3]);
      System.out.println(count(words[1], words[2], order -> order.getStatus() == wanted));
    } else {
      System.out.println(
          count(words[1], words[2], order -> order.getCustomer().getId().equals(words[3])));
    }
  }

  private static byte[] valueOf(long n) {
    OrderProto.Order.Builder order =
        OrderProto.Order.newBuilder()
            .setId(n)
            .setReference(new UUID(0xabcdef0000004000L, n).toString())
            .setCents(125 * n - 1000)
            .setPlaced(Timestamp.newBuilder().setSeconds(1_772_323_200 + n))
            .setStatusValue((int) (n % 3));
    order.getCustomerBuilder().setId("customer-" + n % 1000).setCity("city-" + n % 50);
    for (long item = n; item < n + 2; item++) {
      order.addItemsBuilder().setSku("sku-" + item).setWeight(item / 10f);
    }
    byte[] body = order.build().toByteArray();
    return ByteBuffer.allocate(PREFIX.length + body.length).put(PREFIX).put(body).array();
  }

  private static void write(String brokers, String topic, long count) {
    Map<String, Object> config = Map.of("bootstrap.servers", brokers, "batch.size", 1 << 17);
    ByteArraySerializer bytes = new ByteArraySerializer();
    try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(config, bytes, bytes)) {
      for (long n = 0; n < count; n++) {
        producer.send(new ProducerRecord<>(topic, 0, null, valueOf(n)));
      }
    }
  }

  /** It starts at offset 1, because the record that created the topic is not an order. */
  private static long count(String brokers, String topic, Predicate<OrderProto.Order> test)
      throws IOException {
    Map<String, Object> config =
        Map.of("bootstrap.servers", brokers, "max.poll.records", 10_000, "receive.buffer.bytes", -1);
    TopicPartition partition = new TopicPartition(topic, 0);
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    long matches = 0;
    try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(config, bytes, bytes)) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 1);
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < end) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          int size = record.value().length - PREFIX.length;
          if (test.test(OrderProto.Order.parser().parseFrom(record.value(), PREFIX.length, size))) {
            matches++;
          }
        }
      }
    }
    return matches;
  }
}
