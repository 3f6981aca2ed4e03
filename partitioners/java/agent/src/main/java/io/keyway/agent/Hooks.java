package io.keyway.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** What the rewritten consumers call. It is public only for them. */
public final class Hooks {
  static final String GATE = "keyway.gate";

  /**
   * Confluent's 7.x and 8.x are Apache's 3.x and 4.x. A jar that was repacked may have lost its
   * version, and the gate then goes by the methods of Consumer, which it checks in any case.
   */
  private static final String KNOWN_VERSIONS = "[34]\\..*|[78]\\..*-(ccs|ce)|unknown";

  private static final ClassValue<ClassLoader> GATE_LOADERS =
      new ClassValue<>() {
        @Override
        protected ClassLoader computeValue(Class<?> kafkaConsumer) {
          return new GateLoader(kafkaConsumer.getClassLoader());
        }
      };

  private Hooks() {}

  /** Returns a GatedConsumer with that config, or null if the config does not ask for one. */
  public static Object gatedOrNull(
      Class<?> kafkaConsumer, Map<?, ?> config, Object keys, Object values) throws Throwable {
    if (!asksForGate(config)) {
      return null;
    }
    if (config.containsKey("config.storage.topic")) {
      throw new IllegalArgumentException(
          "keyway.gate in a Connect worker's config reaches only the worker's own consumers. To"
              + " gate the sinks, set consumer.keyway.gate=true instead.");
    }
    String version = versionOf(kafkaConsumer);
    if (!version.matches(KNOWN_VERSIONS)) {
      throw refusal("its kafka-clients is version " + version + ", not 3.x or 4.x");
    }
    ClassLoader loader = GATE_LOADERS.get(kafkaConsumer);
    try {
      Class<?> deserializer =
          loader.loadClass("org.apache.kafka.common.serialization.Deserializer");
      return loader
          .loadClass("io.keyway.GatedConsumer")
          .getMethod("create", Map.class, deserializer, deserializer)
          .invoke(null, config, keys, values);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    } catch (ReflectiveOperationException missing) {
      throw refusal("the agent does not know its kafka-clients (" + missing + ")");
    }
  }

  /** Throws if the config asks for a gate. */
  public static void refuseIfAsked(Map<?, ?> config, String obstacle) {
    if (asksForGate(config)) {
      throw refusal(obstacle);
    }
  }

  private static String versionOf(Class<?> kafkaConsumer) throws IOException {
    Properties build = new Properties();
    try (InputStream file = kafkaConsumer.getResourceAsStream("/kafka/kafka-version.properties")) {
      if (file != null) {
        build.load(file);
      }
    }
    return build.getProperty("version", "unknown").trim();
  }

  private static IllegalStateException refusal(String obstacle) {
    return new IllegalStateException(
        ("this consumer has keyway.gate=true, but keyway's agent cannot gate it, because ")
            + (obstacle + ". Use a KafkaConsumer of Apache's kafka-clients 3.x or 4.x, or remove")
            + " the property and grow its topics with `keyway grow --drain`.");
  }

  private static boolean asksForGate(Map<?, ?> config) {
    String value = String.valueOf(config.get(GATE)).trim().toLowerCase(Locale.ROOT);
    if (!value.equals("true") && !value.equals("false")) {
      throw new IllegalArgumentException(GATE + " is '" + value + "': set it to true or false");
    }
    return value.equals("true");
  }
}
