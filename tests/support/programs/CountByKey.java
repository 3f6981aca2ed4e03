import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;

/** A Streams application with a changelog. It takes its name, a topic, a directory and properties. */
final class CountByKey {
  private CountByKey() {}

  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(arguments[1], Consumed.with(Serdes.String(), Serdes.String()))
        .groupByKey()
        .count(Materialized.<String, Long>as(Stores.inMemoryKeyValueStore("counts")));
    run(builder, arguments[0], arguments[2], arguments);
  }

  /** Each of the arguments that has an equals sign is a property. */
  static void run(StreamsBuilder builder, String name, String directory, String[] arguments) {
    Properties config = new Properties();
    config.put("application.id", name);
    config.put("state.dir", directory);
    for (String each : arguments) {
      String[] sides = each.split("=", 2);
      if (sides.length == 2) {
        config.put(sides[0], sides[1]);
      }
    }
    new KafkaStreams(builder.build(), config).start();
  }
}
