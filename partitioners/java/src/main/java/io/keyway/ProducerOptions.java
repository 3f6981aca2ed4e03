package io.keyway;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;

/** The keyway.* properties of one producer. */
final class ProducerOptions {
  private static final String PREFIX = "keyway.";
  private static final String TOPIC_LIST = "topics";
  private static final String ONE_TOPIC = "topic.";
  private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");
  private static final Pattern OUTER_BLANKS = Pattern.compile("^[ \t]+|[ \t]+\\z");

  private final String partitioner;
  private final List<Option<?>> options;
  private final Settings forAll = new Settings();
  private final Map<String, Settings> byTopic = new TreeMap<>();

  /** Throws ConfigException on an unknown option or a bad value. */
  ProducerOptions(String partitioner, List<Option<?>> options, Map<String, ?> properties) {
    this.partitioner = partitioner;
    this.options = options;
    for (String property : new TreeSet<>(properties.keySet())) {
      if (!property.startsWith(PREFIX)) {
        continue;
      }
      // We must call get(), or the producer reports the property as unused.
      String text = textOf(property, properties.get(property));
      try {
        set(property.substring(PREFIX.length()), text);
      } catch (IllegalArgumentException cause) {
        throw new ConfigException(
            property + "=" + OptionText.quoted(text) + ": " + cause.getMessage());
      }
    }
  }

  /** If the config names any topics, the partitioner applies only to those topics. */
  Set<String> namedTopics() {
    return byTopic.keySet();
  }

  /** Throws ConfigException if an option that the topic needs is missing. */
  Settings settingsFor(String topic) {
    Settings merged = forAll.overriddenBy(byTopic.getOrDefault(topic, new Settings()));
    for (Option<?> option : options) {
      if (option.helpIfMissing != null && merged.get(option).isEmpty()) {
        String property = PREFIX + (option.isPerTopic ? ONE_TOPIC + topic + "." : "") + option.name;
        throw new ConfigException(
            partitioner + " lacks an option: set " + property + ". " + option.helpIfMissing);
      }
    }
    return merged;
  }

  private static String textOf(String property, Object value) {
    if (value instanceof Collection && property.equals(PREFIX + TOPIC_LIST)) {
      return ((Collection<?>) value).stream().map(String::valueOf).collect(joining(","));
    }
    if (value instanceof CharSequence || value instanceof Character || value instanceof Number) {
      return value.toString();
    }
    String given = value == null ? "null" : "a " + value.getClass().getSimpleName();
    throw new ConfigException(property + " is " + given + ": give a string or a number");
  }

  private void set(String name, String text) {
    if (name.equals(TOPIC_LIST)) {
      for (String topic : text.split(",", -1)) {
        nameTopic(OUTER_BLANKS.matcher(topic).replaceAll(""));
      }
    } else if (name.startsWith(ONE_TOPIC)) {
      // Topics may have dots in their names, and options may not.
      int dot = name.lastIndexOf('.');
      if (dot < ONE_TOPIC.length()) {
        throw new IllegalArgumentException("write keyway.topic.TOPIC.OPTION");
      }
      nameTopic(name.substring(ONE_TOPIC.length(), dot)).set(find(name.substring(dot + 1)), text);
    } else {
      Option<?> option = find(name, TOPIC_LIST);
      if (option.isPerTopic) {
        throw new IllegalArgumentException(
            "this option is per topic: set keyway.topic.TOPIC." + name + " instead");
      }
      forAll.set(option, text);
    }
  }

  private Settings nameTopic(String topic) {
    // An invalid name is refused, or the intended topic would silently go without the partitioner.
    if (!TOPIC_NAME.matcher(topic).matches()) {
      throw new IllegalArgumentException(
          OptionText.quoted(topic)
              + " is not a topic's name: use letters, digits, '.', '_' and '-'");
    }
    return byTopic.computeIfAbsent(topic, unused -> new Settings());
  }

  private Option<?> find(String name, String... alsoSuggested) {
    List<String> names = options.stream().map(option -> option.name).collect(toList());
    if (names.contains(name)) {
      return options.get(names.indexOf(name));
    }
    names.addAll(List.of(alsoSuggested));
    throw new IllegalArgumentException(
        partitioner + " has no such option; " + Nearest.suggest(name, names));
  }
}
