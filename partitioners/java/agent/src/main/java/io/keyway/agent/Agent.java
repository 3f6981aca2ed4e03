package io.keyway.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** The entry point of -javaagent:keyway-agent.jar. It rewrites Kafka's consumers as they load. */
public final class Agent implements ClassFileTransformer {
  private Agent() {}

  /** Runs before the program's main method. An exception from it stops the JVM. */
  public static void premain(String options, Instrumentation jvm) {
    if (options != null && !options.isEmpty()) {
      throw new IllegalArgumentException(
          "keyway's agent takes no options: set keyway.gate=true in each consumer's config");
    }
    // This is only a warning, because Spring Boot does take its properties from there.
    if (System.getProperty("keyway.gate") != null) {
      System.err.println(
          "keyway's agent ignores -Dkeyway.gate: set keyway.gate=true in each consumer's config");
    }
    for (Class<?> loaded : jvm.getAllLoadedClasses()) {
      if (isConsumer(loaded.getName().replace('.', '/'))) {
        throw new IllegalStateException(
            (loaded.getName() + " was loaded before keyway's agent started, so it cannot be gated.")
                + " Put -javaagent:keyway-agent.jar before the other agents.");
      }
    }
    jvm.addTransformer(new Agent());
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] classFile) {
    if (name == null || !isConsumer(name)) {
      return null;
    }
    try {
      return ConsumerRewriter.rewrite(classFile);
    } catch (RuntimeException | LinkageError failure) {
      System.err.println(
          ("keyway's agent cannot rewrite " + name + " (" + failure + "), so that class will not")
              + " load. Upgrade keyway, or remove the agent.");
      // The JVM ignores a transformer's exception, and would run the consumer without its gate.
      return new byte[1];
    }
  }

  /** A library that shades kafka-clients gives these classes a prefix of its own. */
  private static boolean isConsumer(String name) {
    return name.endsWith("clients/consumer/KafkaConsumer")
        || name.endsWith("clients/consumer/KafkaShareConsumer");
  }
}
