package io.keyway;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The options that were given, parsed. Topics share the values, so nothing may change one. */
final class Settings {
  private final Map<Option<?>, Object> values = new HashMap<>();

  void set(Option<?> option, String text) {
    values.put(option, option.parse(text));
  }

  @SuppressWarnings("unchecked") // set() stores what the option's own parser returns.
  <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable((T) values.get(option));
  }

  Settings overriddenBy(Settings winner) {
    Settings merged = new Settings();
    merged.values.putAll(values);
    merged.values.putAll(winner.values);
    return merged;
  }
}
