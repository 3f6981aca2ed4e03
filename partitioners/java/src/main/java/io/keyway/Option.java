package io.keyway;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** One option of a partitioner, and how its text becomes a {@code T}. */
final class Option<T> {
  final String name;

  /** Whether the option must be set for a named topic. */
  final boolean isPerTopic;

  /** The help to show if this required option is missing. It is null for an optional one. */
  final String helpIfMissing;

  private final Function<String, T> parser;

  private Option(
      String name, Function<String, T> parser, boolean isPerTopic, String helpIfMissing) {
    this.name = name;
    this.parser = parser;
    this.isPerTopic = isPerTopic;
    this.helpIfMissing = helpIfMissing;
  }

  /** The parser throws IllegalArgumentException, with the cause and the remedy. */
  static <T> Option<T> text(String name, Function<String, T> parser) {
    return new Option<>(name, parser, false, null);
  }

  static Option<Integer> integer(String name, int min, int max) {
    String remedy = "give a whole number from " + min + " to " + max;
    return text(name, digits -> OptionText.wholeNumber(digits, min, max, remedy));
  }

  static <E extends Enum<E>> Option<E> choice(String name, E[] choices) {
    Map<String, E> bySpelling = new LinkedHashMap<>();
    for (E choice : choices) {
      bySpelling.put(spelling(choice), choice);
    }
    return text(
        name,
        typed -> {
          if (!bySpelling.containsKey(typed)) {
            throw new IllegalArgumentException(
                "no such value; " + Nearest.suggest(typed, bySpelling.keySet()));
          }
          return bySpelling.get(typed);
        });
  }

  /** ROUND_ROBIN is written round-robin. */
  static String spelling(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Option<T> perTopic() {
    return new Option<>(name, parser, true, helpIfMissing);
  }

  Option<T> required(String help) {
    return new Option<>(name, parser, isPerTopic, help);
  }

  T parse(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("the value is empty: give a value, or remove the option");
    }
    return parser.apply(text);
  }
}
