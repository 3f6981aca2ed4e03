package io.keyway.spring;

import io.keyway.GatedConsumer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ConsumerPostProcessor;

/** Gives a gate to the consumers of a Spring Kafka consumer factory. */
public final class KeywayGate {
  static final String GATE = "keyway.gate";
  private static final String INTERCEPTORS = "interceptor.classes";
  private static final Set<Consumer<?, ?>> CREATED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private KeywayGate() {}

  /**
   * Makes each consumer that the factory creates from now on a {@link GatedConsumer}, unless that
   * consumer's config has {@code keyway.gate=false}. Returns the factory.
   */
  public static <K, V, F extends ConsumerFactory<K, V>> F addTo(F factory) {
    if (has(factory)) {
      return factory;
    }
    factory.addPostProcessor(new Wrapper<>());
    if (!has(factory)) {
      throw new IllegalArgumentException(
          (factory.getClass().getName() + " ignores post-processors, so keyway cannot gate it.")
              + " Wrap its consumers with GatedConsumer.wrap, or use keyway's agent.");
    }
    Map<String, Object> config = factory.getConfigurationProperties();
    Object listed = config.getOrDefault(INTERCEPTORS, "");
    List<Object> interceptors =
        new ArrayList<>((List<?>) ConfigDef.parseType(INTERCEPTORS, listed, ConfigDef.Type.LIST));
    if (!interceptors.contains(ConfigRecorder.class.getName())) {
      interceptors.add(ConfigRecorder.class.getName());
    }
    factory.updateConfigs(
        Map.of(INTERCEPTORS, interceptors, GATE, config.getOrDefault(GATE, "true")));
    return factory;
  }

  /** Returns the consumers that are still in use, including those that the agent has gated. */
  static List<Consumer<?, ?>> consumers() {
    synchronized (CREATED) {
      return List.copyOf(CREATED);
    }
  }

  static boolean isTrue(Object gateProperty) {
    return gateProperty != null
        && (Boolean) ConfigDef.parseType(GATE, gateProperty, ConfigDef.Type.BOOLEAN);
  }

  private static boolean has(ConsumerFactory<?, ?> factory) {
    return factory.getPostProcessors().stream().anyMatch(Wrapper.class::isInstance);
  }

  private static final class Wrapper<K, V> implements ConsumerPostProcessor<K, V> {
    @Override
    public Consumer<K, V> apply(Consumer<K, V> consumer) {
      try {
        Map<String, ?> config = ConfigRecorder.take();
        Consumer<K, V> result =
            isTrue(config.get(GATE)) ? GatedConsumer.wrap(consumer, config) : consumer;
        CREATED.add(result);
        return result;
      } catch (RuntimeException refusal) {
        consumer.close();
        throw refusal;
      }
    }
  }
}
