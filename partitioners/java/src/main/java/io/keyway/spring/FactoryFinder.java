package io.keyway.spring;

import static io.keyway.spring.KeywayGate.GATE;

import java.util.Map;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;
import org.springframework.kafka.config.AbstractKafkaListenerContainerFactory;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;

/**
 * Gates every consumer factory if the application has keyway.gate=true, and otherwise only those
 * whose own config has it. A factory counts if it is a bean, or if a container factory has it.
 */
final class FactoryFinder implements BeanPostProcessor {
  private static final String STATE_TOPIC = "keyway.gate.topic";

  private final boolean gatesAll;
  private final String stateTopic;

  FactoryFinder(Environment environment) {
    gatesAll = environment.getProperty(GATE, Boolean.class, false);
    stateTopic = environment.getProperty(STATE_TOPIC);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof ConsumerFactory) {
      visit((ConsumerFactory<?, ?>) bean);
    } else if (bean instanceof AbstractKafkaListenerContainerFactory) {
      visit(((AbstractKafkaListenerContainerFactory<?, ?, ?>) bean).getConsumerFactory());
    }
    return bean;
  }

  private <K, V> void visit(ConsumerFactory<K, V> factory) {
    // Other factories may refuse to show their config.
    boolean asks =
        factory instanceof DefaultKafkaConsumerFactory
            && KeywayGate.isTrue(factory.getConfigurationProperties().get(GATE));
    if (factory == null || !(gatesAll || asks)) {
      return;
    }
    KeywayGate.addTo(factory);
    if (stateTopic != null && !factory.getConfigurationProperties().containsKey(STATE_TOPIC)) {
      factory.updateConfigs(Map.of(STATE_TOPIC, stateTopic));
    }
  }
}
