package io.keyway;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;

/** Adapts a {@link Placement} for each topic to the producer's interface. */
abstract class BasePartitioner implements Partitioner {
  /** Stands for every topic, in messages too, when the config names none. */
  private static final String ANY_TOPIC = "TOPIC";

  private final String name;
  private final List<Option<?>> options;
  private final Map<String, TopicState> topics = new ConcurrentHashMap<>();
  private final RepeatedCalls repeatedCalls = new RepeatedCalls();
  private volatile Function<String, TopicState> forUnnamedTopics;

  /**
   * Saves the map look-up if a producer has one topic. It is set once, so threads never contend.
   */
  private volatile TopicState firstUsed;

  BasePartitioner(String name, List<Option<?>> options) {
    this.name = name;
    this.options = new ArrayList<>(options);
    this.options.add(Hold.OPTION);
  }

  /** Throws IllegalArgumentException, with the cause and the remedy, if options conflict. */
  abstract Placement place(Settings settings);

  /** Throws ConfigException if an option is bad, unknown, missing or in conflict with another. */
  @Override
  public void configure(Map<String, ?> properties) {
    ProducerOptions given = new ProducerOptions(name, options, properties);
    topics.clear();
    firstUsed = null;
    for (String topic : given.namedTopics()) {
      Settings settings = given.settingsFor(topic);
      topics.put(topic, new TopicState(topic, checked(settings, "topic " + topic), settings));
    }
    if (given.namedTopics().isEmpty()) {
      Settings settings = given.settingsFor(ANY_TOPIC);
      // We build it once now, so that conflicting options fail the producer's constructor and not
      // its first record.
      checked(settings, "every topic");
      forUnnamedTopics = topic -> new TopicState(topic, place(settings), settings);
    } else {
      DefaultPlacement builtIn = new DefaultPlacement(properties);
      forUnnamedTopics = topic -> new TopicState(topic, builtIn.get(), new Settings());
    }
  }

  @Override
  public int partition(
      String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
    TopicState state = stateOf(topic);
    Partitions partitions = state.partitionsIn(cluster);
    if (partitions.count == 0) {
      throw new KafkaException("no partition of topic " + topic + " is known: create the topic");
    }
    if (state.wholeKeys != null && keyBytes != null && keyBytes.length > 0) {
      repeatedCalls.onSteadyAnswer();
      return state.wholeKeys.partition(keyBytes, 0, keyBytes.length, partitions.count);
    }
    Route route = state.placement.routeOf(keyBytes, partitions.count);
    long size = sizeOf(keyBytes) + sizeOf(valueBytes);
    return repeatedCalls.partition(topic, route, keyBytes, size, partitions);
  }

  /** Overrides a method of kafka-clients 3.x, which 4.0 removed. */
  public void onNewBatch(String topic, Cluster cluster, int previousPartition) {
    repeatedCalls.onNewBatch(topic, previousPartition);
  }

  @Override
  public void close() {}

  private Placement checked(Settings settings, String scope) {
    try {
      return place(settings);
    } catch (IllegalArgumentException cause) {
      throw new ConfigException("keyway's options for " + scope + ": " + cause.getMessage());
    }
  }

  private TopicState stateOf(String topic) {
    TopicState state = firstUsed;
    if (state != null && state.topic.equals(topic)) {
      return state;
    }
    TopicState found = lookUp(topic);
    if (state == null) {
      firstUsed = found;
    }
    return found;
  }

  private TopicState lookUp(String topic) {
    // computeIfAbsent may lock even when the topic is there.
    TopicState state = topics.get(topic);
    if (state != null) {
      return state;
    }
    if (forUnnamedTopics == null) {
      throw new IllegalStateException(name + " has no options yet: call configure() first");
    }
    return topics.computeIfAbsent(topic, forUnnamedTopics);
  }

  private static long sizeOf(byte[] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
