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
    boolean hasHold = settings.get(Hold.OPTION).isPresent();
    pins.forEach(rule -> add(rule, new RuleRoute(rule, false, hasHold)));
    spreads.forEach(rule -> add(rule, new RuleRoute(rule, true, hasHold)));
    prefixLengths =
        Stream.concat(pins.stream(), spreads.stream())
            .filter(rule -> rule.isPrefix)
            .mapToInt(rule -> rule.key.length)
            .distinct()
            .sorted()
            .toArray();
  }

  /** Among the rules that apply, the exact rule, or else the longest prefix, or else null. */
  Route find(byte[] key, int count) {
    if (isEmpty) {
      return null;
    }
    Route route = applying(exact.get(key, key.length), count);
    for (int i = prefixLengths.length - 1; route == null && i >= 0; i--) {
      if (prefixLengths[i] <= key.length) {
        route = applying(prefixes.get(key, prefixLengths[i]), count);
      }
    }
    return route;
  }

  private static Route applying(Route route, int count) {
    return route != null && route.applies(count) ? route : null;
  }

  private void add(Rule rule, Route route) {
    if (!(rule.isPrefix ? prefixes : exact).add(rule.key, route)) {
      throw new IllegalArgumentException(
          "pin and spread both name " + OptionText.quoted(rule.written)
              + ": keep one of the rules");
    }
  }
}
