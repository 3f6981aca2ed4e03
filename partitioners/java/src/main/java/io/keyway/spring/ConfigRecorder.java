package io.keyway.spring;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;

/**
 * Tells the gate the config with which a consumer was really created. A listener can override any
 * property of its factory, even the cluster, and Spring shows a post-processor none of that. This
 * class intercepts nothing. It is public only because Kafka instantiates it.
 */
public final class ConfigRecorder<K, V> implements ConsumerInterceptor<K, V> {
  private static final ThreadLocal<Map<String, ?>> LATEST = new ThreadLocal<>();

  /** Returns the config of the consumer that this thread has just created. */
  static Map<String, ?> take() {
    Map<String, ?> config = LATEST.get();
    LATEST.remove();
    if (config == null) {
      throw new ConfigException(
          "keyway's gate cannot see this consumer's config, because its interceptor.classes were"
              + (" replaced. Add " + ConfigRecorder.class.getName() + " to them."));
    }
    return config;
  }

  @Override
  public void configure(Map<String, ?> config) {
    LATEST.set(config);
  }

  @Override
  public ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records) {
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {
    LATEST.remove();
  }
}
