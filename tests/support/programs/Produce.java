import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** An ordinary producer, which knows of keyway only what its config says. */
final class Produce {
  private Produce() {}

  /** Sends one record for each key. The value is its index, padded to {@code valueSize}. */
  static void send(
      byte[][] keys, String topic, int valueSize, boolean awaitsEach, Map<String, String> config)
      throws ExecutionException, InterruptedException {
    ByteArraySerializer bytes = new ByteArraySerializer();
    List<Future<RecordMetadata>> deliveries = new ArrayList<>();
    try (var producer = new KafkaProducer<>(new HashMap<String, Object>(config), bytes, bytes)) {
      for (byte[] key : keys) {
        byte[] value = String.format("%0" + valueSize + "d", deliveries.size()).getBytes();
        deliveries.add(producer.send(new ProducerRecord<>(topic, key, value)));
        if (awaitsEach) {
          producer.flush();
        }
      }
    }
    for (Future<RecordMetadata> delivery : deliveries) {
      delivery.get();
    }
  }
}
