package io.keyway.agent;

import java.io.IOException;
import java.io.InputStream;

/**
 * Loads the gate's classes from the folder gate/ of the agent's jar. They must link against the
 * consumer's own kafka-clients, which in a Spring Boot jar or a Flink job is not on the class path.
 */
final class GateLoader extends ClassLoader {
  GateLoader(ClassLoader kafkaClients) {
    super("keyway-gate", kafkaClients);
  }

  /** The agent's classes come first, because the program may have another version of keyway. */
  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("io.keyway.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    String path = "/gate/" + name.replace('.', '/') + ".class";
    try (InputStream file = GateLoader.class.getResourceAsStream(path)) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = file.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException failure) {
      throw new ClassNotFoundException(name, failure);
    }
  }
}
