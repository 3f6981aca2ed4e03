package listening;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;
import traffic.TrafficArguments;
import traffic.TrafficLog;

/**
 * A Spring Boot consumer for tests/support/traffic.py, whose code knows nothing of keyway. With
 * fail.every=N, each Nth record fails once, and the error handler seeks back to it.
 */
@EnableAutoConfiguration
public class Listening {
  private static TrafficLog log;

  private final Set<String> failed = ConcurrentHashMap.newKeySet();

  @Value("${fail.every:0}")
  private long failEvery;

  @KafkaListener(topics = "#{'${topics}'.split(',')}", concurrency = "${concurrency:1}")
  public void onRecord(String value) {
    if (failEvery != 0 && Long.parseLong(value) % failEvery == 0 && failed.add(value)) {
      System.err.println("failing once on " + value);
      throw new IllegalStateException(value);
    }
    log.process(value);
  }

  @Bean
  static DefaultErrorHandler errorHandler() {
    return new DefaultErrorHandler(new FixedBackOff(50, 5));
  }

  public static void main(String[] words) throws IOException {
    TrafficArguments arguments = new TrafficArguments(words);
    log = arguments.openLog();
    System.setOut(System.err);
    // Spring's default is to commit by itself, after the listener has returned.
    arguments.config.remove("enable.auto.commit");
    Map<String, Object> properties = new HashMap<>();
    arguments.config.forEach(
        (name, value) -> {
          boolean isOwn = name.matches("keyway\\..*|concurrency|fail.every");
          properties.put(isOwn ? name : "spring.kafka.consumer.properties." + name, value);
        });
    properties.put("spring.kafka.bootstrap-servers", arguments.config.get("bootstrap.servers"));
    properties.put("spring.kafka.consumer.group-id", arguments.config.get("group.id"));
    properties.put("topics", arguments.topics());
    properties.put("logging.level.root", "warn");
    SpringApplication application = new SpringApplication(Listening.class);
    application.setDefaultProperties(properties);
    application.run();
  }
}
