package io.keyway;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigException;

/** Refuses the consumer configs with which a gate could not keep order. */
final class GateConfig {
  static final String GATE = "keyway.gate";
  static final String STATE_TOPIC = "keyway.gate.topic";

  private GateConfig() {}

  static Map<String, Object> checked(Map<?, ?> given) {
    GatedCalls.requireKnownClient();
    Map<String, Object> config = Gate.byName(given);
    for (String name : config.keySet()) {
      boolean looksLikeOurs = name.startsWith(GATE + ".") || name.startsWith("keyway.state");
      if (looksLikeOurs && !name.equals(STATE_TOPIC)) {
        throw new ConfigException(
            name + " is not a property of keyway's gate. Its only property is " + STATE_TOPIC);
      }
    }
    if (text(config, "group.id", "").isEmpty()) {
      throw new ConfigException(
          "keyway's gate needs a group.id, because it opens when the group's committed offsets"
              + " reach the barrier. Set group.id and commit, or give this consumer no gate.");
    }
    if (text(config, STATE_TOPIC, "unset").isEmpty()) {
      throw new ConfigException(STATE_TOPIC + " is empty: name the state topic, or leave it unset");
    }
    if (!GatedCalls.IS_KAFKA_4
        && text(config, "group.protocol", "classic").equalsIgnoreCase("consumer")
        && text(config, "enable.auto.commit", "true").equalsIgnoreCase("true")) {
      throw new ConfigException(
          "with group.protocol=consumer, kafka-clients 3 can automatically commit records that are"
              + " not processed yet (KAFKA-18641), which would open keyway's gate too early. Use"
              + " kafka-clients 4, group.protocol=classic or enable.auto.commit=false.");
    }
    return config;
  }

  /** The property is easily misread as naming the topic to gate. */
  static void requireOtherTopics(Map<String, Object> config, Object subscription) {
    String named = text(config, STATE_TOPIC, "");
    if (subscription instanceof Collection && ((Collection<?>) subscription).contains(named)) {
      throw new ConfigException(
          (STATE_TOPIC + " is " + named + ", which this consumer subscribes to. The property names")
              + " the topic in which `keyway grow` records growths, so usually leave it unset.");
    }
  }

  private static String text(Map<String, Object> config, String name, String otherwise) {
    return Objects.toString(config.get(name), otherwise).trim();
  }
}
