package io.keyway.spring;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Spring Boot loads this class. It changes no consumer unless keyway.gate is true. */
@Configuration(proxyBeanMethods = false)
final class GateAutoConfiguration {
  private static final String SPRING_KAFKA = "org.springframework.kafka.core.ConsumerFactory";

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = SPRING_KAFKA)
  static final class Gates {
    @Bean
    static FactoryFinder keywayFactoryFinder(Environment environment) {
      return new FactoryFinder(environment);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = {SPRING_KAFKA, "io.micrometer.core.instrument.MeterRegistry"})
  @ConditionalOnProperty(name = KeywayGate.GATE, havingValue = "true")
  static final class Meters {
    @Bean
    GateMeters keywayGateMeters() {
      return new GateMeters();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingClass(SPRING_KAFKA)
  @ConditionalOnProperty(name = KeywayGate.GATE, havingValue = "true")
  static final class NothingToGate {
    NothingToGate() {
      throw new IllegalStateException(
          "keyway.gate=true gates Spring Kafka's consumers, but this application has no Spring"
              + " Kafka. Remove the property, and use GatedConsumer or keyway's agent.");
    }
  }
}
