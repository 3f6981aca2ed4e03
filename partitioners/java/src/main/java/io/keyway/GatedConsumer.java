package io.keyway;

import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * A consumer that keeps the partitions that {@code keyway grow} adds paused until its group has
 * committed up to the barrier, which is where the old records end. Use it as any other consumer.
 * {@link #paused} returns only the program's own pauses, and {@link #metrics} includes the gate's.
 *
 * <p>Each method that makes one takes the consumer's config as a Map or Properties, and throws
 * {@link ConfigException} if a gate could not keep order with that config.
 */
public interface GatedConsumer<K, V> extends Consumer<K, V> {
  /** Takes the place of {@code new KafkaConsumer<>(config)}. */
  static <K, V> GatedConsumer<K, V> create(Map<?, ?> config) {
    return create(config, null, null);
  }

  /** Takes the place of {@code new KafkaConsumer<>(config, keys, values)}. */
  static <K, V> GatedConsumer<K, V> create(
      Map<?, ?> config, Deserializer<K> keys, Deserializer<V> values) {
    Map<String, Object> named = GateConfig.checked(config);
    // Otherwise keyway's agent would add a second gate, and so would a Spring consumer factory.
    named.put(GateConfig.GATE, "false");
    return GatedCalls.proxyOf(new KafkaConsumer<>(named, keys, values), named);
  }

  /** Gates a consumer that has not subscribed yet. From then on, use only the result. */
  static <K, V> GatedConsumer<K, V> wrap(Consumer<K, V> consumer, Map<?, ?> config) {
    Map<String, Object> named = GateConfig.checked(config);
    if (!consumer.subscription().isEmpty() || !consumer.assignment().isEmpty()) {
      throw new IllegalStateException(
          "the consumer is already subscribed or assigned: wrap it first, and subscribe on the"
              + " wrapper");
    }
    return GatedCalls.proxyOf(consumer, named);
  }

  /**
   * Returns the assigned partitions that the gate is keeping paused, each with the reason in words.
   * Any thread may call this.
   */
  Map<TopicPartition, String> waiting();
}
