import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.Partitioner;

/**
 * Serves the requests of tests/partitioners/java, a line each, so that one JVM does for a whole run.
 *
 * <p>A request is URL query strings with tabs between: its own fields, and then producer configs.
 * The reply is "ok" and a result, or "failed" and the chain of exceptions, URL-encoded.
 */
final class Driver {
  private final Place place = new Place();

  public static void main(String[] unused) throws IOException {
    Driver driver = new Driver();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      List<Map<String, String>> parts = new ArrayList<>();
      for (String query : line.split("\t")) {
        parts.add(decode(query));
      }
      try {
        reply("ok", driver.serve(parts.get(0), parts.subList(1, parts.size())));
      } catch (Exception failure) {
        StringBuilder chain = new StringBuilder();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
          chain.append(cause).append('\n');
        }
        reply("failed", chain.toString());
      }
    }
  }

  private String serve(Map<String, String> request, List<Map<String, String>> configs)
      throws Exception {
    switch (request.get("do")) {
      case "client-jar" -> {
        return Partitioner.class.getProtectionDomain().getCodeSource().getLocation().getPath();
      }
      case "assign" -> {
        return Assign.through(request.get("assignor"), request.get("steps"));
      }
      case "configure" -> Place.configured(configs.get(0));
      case "place" ->
          place.writeTable(
              HexKeys.read(request.get("keys")),
              Integer.parseInt(request.get("count")),
              configs,
              Path.of(request.get("output")));
      case "produce" ->
          Produce.send(
              HexKeys.read(request.get("keys")),
              request.get("topic"),
              Integer.parseInt(request.get("value_size")),
              Boolean.parseBoolean(request.get("awaits_each")),
              withProperties(configs.get(0), request.get("properties")));
      default -> throw new IllegalArgumentException("no such request: " + request);
    }
    return "";
  }

  /** Adds the settings in {@code text}, which has the syntax of a .properties file. */
  private static Map<String, String> withProperties(Map<String, String> config, String text)
      throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    Map<String, String> all = new HashMap<>(config);
    properties.forEach((name, value) -> all.put((String) name, (String) value));
    return all;
  }

  private static Map<String, String> decode(String query) {
    Map<String, String> fields = new HashMap<>();
    for (String field : query.split("&")) {
      String[] sides = field.split("=", 2);
      fields.put(URLDecoder.decode(sides[0], UTF_8), URLDecoder.decode(sides[1], UTF_8));
    }
    return fields;
  }

  private static void reply(String status, String text) {
    System.out.println(status + "\t" + URLEncoder.encode(text, UTF_8));
  }
}
