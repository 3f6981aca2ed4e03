import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;

/**
 * Looks each event's value up in a table, through a repartition topic, and writes "hit" or "miss".
 * It takes its name, the topics of the events, the table and the results, a directory and
 * properties.
 */
final class JoinByValue {
  private JoinByValue() {}

  public static void main(String[] arguments) {
    var text = Serdes.String();
    StreamsBuilder builder = new StreamsBuilder();
    var table =
        builder.table(
            arguments[2],
            Consumed.with(text, text),
            Materialized.as(Stores.inMemoryKeyValueStore("table")));
    builder.stream(arguments[1], Consumed.with(text, text))
        .selectKey((key, value) -> value)
        .leftJoin(
            table,
            (event, row) -> row == null ? "miss" : "hit",
            Joined.with(text, text, text, "by-value"))
        .to(arguments[3], Produced.with(text, text));
    CountByKey.run(builder, arguments[0], arguments[4], arguments);
  }
}
