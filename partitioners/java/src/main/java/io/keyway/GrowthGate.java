package io.keyway;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * A gate that stands beside a consumer. Call subscribe, poll, pause and resume on the gate, and
 * everything else on the consumer. Use the gate only from the consumer's thread. {@link
 * GatedConsumer} is the same gate in the form of a consumer, which is simpler to use.
 */
public final class GrowthGate<K, V> implements AutoCloseable {
  private final Consumer<K, V> consumer;
  private final Gate<K, V> gate;

  /**
   * @param config the consumer's config, as a Map or Properties. It may set keyway.gate.topic.
   */
  public GrowthGate(Consumer<K, V> consumer, Map<?, ?> config) {
    this.consumer = consumer;
    gate = new Gate<>(consumer, Gate.byName(config));
  }

  /** Joins the group. */
  public void subscribe(Collection<String> topics) {
    subscribe(topics, null);
  }

  /** Joins the group. The listener runs after the gate, so the listener's seeks take precedence. */
  public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
    gate.setSeesSeeks(listener == null);
    consumer.subscribe(topics, gate.listenerBefore(listener));
  }

  /** Works like the consumer's poll. It may take a few seconds longer while a broker is down. */
  public ConsumerRecords<K, V> poll(Duration timeout) {
    return gate.poll(timeout);
  }

  /** Works like the consumer's pause. The partitions stay paused when the gate opens. */
  public void pause(Collection<TopicPartition> partitions) {
    gate.pause(partitions);
  }

  /** Works like the consumer's resume, but does not open the gate. */
  public void resume(Collection<TopicPartition> partitions) {
    gate.resume(partitions);
  }

  /** Returns the assigned partitions that the gate is keeping paused. */
  public Set<TopicPartition> gated() {
    return Set.copyOf(gate.status.shut());
  }

  /** Closes the gate's own connection, and not the consumer. */
  @Override
  public void close() {
    gate.close();
  }
}
