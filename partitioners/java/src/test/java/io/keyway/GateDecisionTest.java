package io.keyway;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class GateDecisionTest {
  @TestFactory
  List<DynamicTest> passesTheConformanceCases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    Map<String, String> given = new HashMap<>();
    GrowthHistory history = new GrowthHistory();
    for (String line : Files.readAllLines(Path.of("../conformance/gate-cases.txt"))) {
      String[] sides = line.split(" ", 2);
      given.put(sides[0], sides[sides.length - 1]);
      if (sides[0].equals("record")) {
        String[] record = sides[1].split(" ", 2);
        history.apply(Long.parseLong(record[0]), record[1]);
      } else if (sides[0].equals("expect")) {
        String decided = asExpected(new GateDecision(history, factsIn(given)));
        tests.add(dynamicTest(given.get("case"), () -> assertEquals(sides[1], decided)));
        given.clear();
        history = new GrowthHistory();
      }
    }
    assertTrue(tests.size() > 80);
    return tests;
  }

  private static GateDecision.Facts factsIn(Map<String, String> given) {
    var facts = new GateDecision.Facts();
    facts.count = Integer.parseInt(given.get("count"));
    facts.commits = offsetsIn(given.get("commits"));
    facts.starts = offsetsIn(given.get("starts"));
    facts.ends = offsetsIn(given.get("ends"));
    facts.topicId = given.get("id");
    facts.wasOpen = Integer.parseInt(given.getOrDefault("was_open", "0"));
    facts.passed = Long.parseLong(given.getOrDefault("passed", "-1"));
    return facts;
  }

  private static Map<Integer, Long> offsetsIn(String text) {
    Map<Integer, Long> offsets = new HashMap<>();
    String[] listed = text == null ? new String[0] : text.split(",");
    for (int at = 0; at < listed.length; ++at) {
      if (!listed[at].equals("-")) {
        offsets.put(at, Long.parseLong(listed[at]));
      }
    }
    return offsets;
  }

  private static String asExpected(GateDecision decision) {
    String toGo =
        decision.toGo.entrySet().stream()
            .map(each -> each.getKey() + ":" + each.getValue())
            .collect(joining(","));
    return ("open_below=" + decision.openBelow)
        + (" cause=" + decision.cause.name().toLowerCase(Locale.ROOT).replace('_', '-'))
        + (decision.rewindFrom == Integer.MAX_VALUE ? "" : " rewind_from=" + decision.rewindFrom)
        + (toGo.isEmpty() ? "" : " to_go=" + toGo)
        + (decision.passed < 0 ? "" : " passed=" + decision.passed);
  }
}
