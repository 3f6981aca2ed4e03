package listening;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Scanner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.kafka.annotation.KafkaListener;

/**
 * A Spring Boot application with two listeners, of which the second has one property of its own.
 * It prints their records, and answers each line of input with the partitions that wait for a seal.
 */
@EnableAutoConfiguration
public class Reporting {
  @KafkaListener(topics = "${topic}", groupId = "${topic}-usual")
  public void usual(String value) {
    System.out.println("usual " + value);
  }

  @KafkaListener(topics = "${topic}", groupId = "${topic}-own", properties = "${own}")
  public void own(String value) {
    System.out.println("own " + value);
  }

  public static void main(String[] flags) {
    MeterRegistry meters = SpringApplication.run(Reporting.class, flags).getBean(MeterRegistry.class);
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); input.nextLine()) {
      Gauge gauge = meters.find("keyway.gate.waiting.partitions").tag("cause", "unsealed").gauge();
      System.out.println("waiting " + (gauge == null ? "unknown" : gauge.value()));
    }
  }
}
