package io.keyway;

import java.util.List;
import java.util.stream.Stream;

/** The pin and spread rules of one topic. */
final class KeyRules {
  static final Option<List<Rule>> PIN = Option.text("pin", Rule::parseAll);
  static final Option<List<Rule>> SPREAD = Option.text("spread", Rule::parseAll);

  final boolean isEmpty;
  private final RouteTable exact;
  private final RouteTable prefixes;

  /** The lengths are distinct, with the shortest first. */
  private final int[] prefixLengths;

  /** Throws IllegalArgumentException if both options name one key. */
  KeyRules(Settings settings) {
    List<Rule> pins = settings.get(PIN).orElse(List.of());
    List<Rule> spreads = settings.get(SPREAD).orElse(List.of());
    int count = pins.size() + spreads.size();
    isEmpty = count == 0;
    exact = new RouteTable(count);
    prefixes = new RouteTable(count);
    pins.forEach(rule -> add(rule, false));
    spreads.forEach(rule -> add(rule, true));
    prefixLengths =
        Stream.concat(pins.stream(), spreads.stream())
            .filter(rule -> rule.isPrefix)
            .mapToInt(rule -> rule.key.length)
            .distinct()
            .sorted()
            .toArray();
  }

  /** The route of an exact rule, or else of the longest prefix, or else null. */
  Route find(byte[] key) {
    if (isEmpty) {
      return null;
    }
    Route route = exact.get(key, key.length);
    for (int i = prefixLengths.length - 1; route == null && i >= 0; i--) {
      if (prefixLengths[i] <= key.length) {
        route = prefixes.get(key, prefixLengths[i]);
      }
    }
    return route;
  }

  private void add(Rule rule, boolean spreads) {
    if (!(rule.isPrefix ? prefixes : exact).add(rule.key, new RuleRoute(rule, spreads))) {
      throw new IllegalArgumentException(
          "pin and spread both name " + OptionText.quoted(rule.written)
              + ": keep one of the rules");
    }
  }
}
