package io.keyway;

import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Stands in for the producer's built-in placement on topics that the config does not name, since a
 * partitioner cannot hand a record back.
 */
final class DefaultPlacement implements Supplier<Placement> {
  private final int batchSize;
  private final boolean ignoresKeys;

  DefaultPlacement(Map<String, ?> properties) {
    Object size = read(properties, ProducerConfig.BATCH_SIZE_CONFIG, ConfigDef.Type.INT);
    batchSize = size == null ? StickyRuns.DEFAULT_BYTES : (Integer) size;
    // Clients before 3.3 lack this setting, and go on hashing keys whatever it says.
    String ignoreKeys = ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG;
    ignoresKeys =
        ProducerConfig.configNames().contains(ignoreKeys)
            && Boolean.TRUE.equals(read(properties, ignoreKeys, ConfigDef.Type.BOOLEAN));
  }

  @Override
  public Placement get() {
    StickyRuns runs = new StickyRuns(batchSize);
    return ignoresKeys
        ? Placement.ignoringKeys(runs)
        : new KeyedPlacement(new Settings(), Murmur2::partition, runs, false);
  }

  private static Object read(Map<String, ?> properties, String name, ConfigDef.Type type) {
    return ConfigDef.parseType(name, properties.get(name), type);
  }
}
