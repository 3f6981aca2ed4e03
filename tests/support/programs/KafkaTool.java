import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import traffic.TrafficArguments;
import traffic.TrafficLog;

/**
 * Runs Kafka's own console consumer, or its Connect worker with its file sink, as a consumer of
 * tests/support/traffic.py. Both print each record, and only their standard output is replaced.
 */
final class KafkaTool {
  private KafkaTool() {}

  private static final class LoggedLines extends OutputStream {
    private final TrafficLog log;
    private final StringBuilder line = new StringBuilder();

    LoggedLines(TrafficLog log) {
      this.log = log;
    }

    @Override
    public void write(int character) {
      if (character == '\n') {
        log.process(line.toString());
        line.setLength(0);
      } else {
        line.append((char) character);
      }
    }
  }

  public static void main(String[] words) throws IOException, ReflectiveOperationException {
    TrafficArguments arguments = new TrafficArguments(words);
    System.setOut(new PrintStream(new LoggedLines(arguments.openLog())));
    if (System.getProperty("tool").equals("console")) {
      run("org.apache.kafka.tools.consumer.ConsoleConsumer", consoleFlags(arguments));
    } else {
      run("org.apache.kafka.connect.cli.ConnectStandalone", connectFiles(arguments));
    }
  }

  private static void run(String main, List<String> flags) throws ReflectiveOperationException {
    Object array = flags.toArray(new String[0]);
    Class.forName(main).getMethod("main", String[].class).invoke(null, array);
  }

  private static List<String> consoleFlags(TrafficArguments arguments) {
    List<String> flags = new ArrayList<>(List.of("--topic", arguments.topics()));
    flags.addAll(List.of("--bootstrap-server", "" + arguments.config.remove("bootstrap.servers")));
    flags.addAll(List.of("--group", "" + arguments.config.remove("group.id")));
    arguments.config.forEach(
        (name, value) -> flags.addAll(List.of("--consumer-property", name + "=" + value)));
    return flags;
  }

  private static List<String> connectFiles(TrafficArguments arguments) throws IOException {
    String prefix = arguments.words.get(2);
    Map<String, Object> worker = new HashMap<>();
    // Connect commits by itself, after it has flushed the sink.
    arguments.config.remove("enable.auto.commit");
    arguments.config.forEach((name, value) -> worker.put("consumer." + name, value));
    worker.put("bootstrap.servers", arguments.config.get("bootstrap.servers"));
    worker.put("listeners", "http://127.0.0.1:0");
    worker.put("plugin.discovery", "service_load");
    worker.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    worker.put("value.converter", "org.apache.kafka.connect.storage.StringConverter");
    worker.put("offset.storage.file.filename", prefix + ".offsets");
    worker.put("offset.flush.interval.ms", "1000");
    Map<String, Object> sink = new HashMap<>();
    sink.put("name", "sink");
    sink.put("connector.class", "org.apache.kafka.connect.file.FileStreamSinkConnector");
    sink.put("tasks.max", "3");
    sink.put("topics", arguments.topics());
    return List.of(save(worker, prefix + ".worker.properties"), save(sink, prefix + ".properties"));
  }

  private static String save(Map<String, Object> config, String path) throws IOException {
    Properties properties = new Properties();
    properties.putAll(config);
    try (Writer file = Files.newBufferedWriter(Path.of(path))) {
      properties.store(file, null);
    }
    return path;
  }
}
