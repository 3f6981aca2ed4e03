import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/** Prints each property of kafka-clients, with tabs between its client, name, type and default. */
public final class ClientProperties {
  private ClientProperties() {}

  public static void main(String[] words) {
    Map<String, ConfigDef> clients =
        Map.of(
            "admin", AdminClientConfig.configDef(),
            "producer", ProducerConfig.configDef(),
            "consumer", ConsumerConfig.configDef());
    clients.forEach(
        (client, definitions) -> {
          for (ConfigDef.ConfigKey key : definitions.configKeys().values()) {
            String value =
                key.hasDefault() ? ConfigDef.convertToString(key.defaultValue, key.type) : null;
            System.out.println(
                String.join("\t", client, key.name, key.type.name(), value == null ? "" : value));
          }
        });
  }
}
