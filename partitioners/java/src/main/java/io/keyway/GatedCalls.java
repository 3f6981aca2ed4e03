package io.keyway;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;

/**
 * Passes each call on a GatedConsumer to the gate or to the consumer. It is a proxy, because no one
 * class can implement the Consumer of both kafka-clients 3 and 4.
 */
final class GatedCalls<K, V> implements InvocationHandler {
  private static final Set<String> KNOWN_METHODS =
      Set.of(
          ("assign assignment beginningOffsets clientInstanceId close commitAsync commitSync"
                  + " committed currentLag endOffsets enforceRebalance groupMetadata listTopics"
                  + " metrics offsetsForTimes partitionsFor pause paused poll position"
                  + " registerMetricForSubscription resume seek seekToBeginning seekToEnd subscribe"
                  + " subscription unregisterMetricFromSubscription unsubscribe wakeup")
              .split(" "));

  static final boolean IS_KAFKA_4 = methodNames().contains("registerMetricForSubscription");

  private final Consumer<K, V> consumer;
  private final Map<String, Object> config;
  private final Gate<K, V> gate;

  private GatedCalls(Consumer<K, V> consumer, Map<String, Object> config) {
    this.consumer = consumer;
    this.config = config;
    gate = new Gate<>(consumer, config);
  }

  @SuppressWarnings("unchecked")
  static <K, V> GatedConsumer<K, V> proxyOf(Consumer<K, V> consumer, Map<String, Object> config) {
    Class<?>[] interfaces = {GatedConsumer.class};
    return (GatedConsumer<K, V>)
        Proxy.newProxyInstance(
            GatedConsumer.class.getClassLoader(), interfaces, new GatedCalls<>(consumer, config));
  }

  /** A method that the gate does not know might deliver records behind its back. */
  static void requireKnownClient() {
    Set<String> unknown = methodNames();
    if (!unknown.contains("currentLag")) {
      throw new KafkaException("keyway's gate needs kafka-clients 3.0 or later: upgrade it");
    }
    unknown.removeAll(KNOWN_METHODS);
    if (!unknown.isEmpty()) {
      throw new KafkaException(
          ("keyway's gate does not know this kafka-clients, whose Consumer has " + unknown)
              + ": upgrade keyway");
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "poll":
        Object timeout = arguments[0];
        return gate.poll(
            timeout instanceof Long ? Duration.ofMillis((Long) timeout) : (Duration) timeout);
      case "subscribe":
        GateConfig.requireOtherTopics(config, arguments[0]);
        subscribe(method, arguments);
        return null;
      case "assign":
      case "unsubscribe":
        forward(method, arguments);
        gate.followAssignment();
        return null;
      case "pause":
        gate.pause(partitionsIn(arguments));
        return null;
      case "resume":
        gate.resume(partitionsIn(arguments));
        return null;
      case "paused":
        return gate.pausedByProgram();
      case "seek":
        forward(method, arguments);
        gate.noteSeek(List.of((TopicPartition) arguments[0]));
        return null;
      case "seekToBeginning":
      case "seekToEnd":
        forward(method, arguments);
        Collection<TopicPartition> named = partitionsIn(arguments);
        gate.noteSeek(named.isEmpty() ? consumer.assignment() : named);
        return null;
      case "position":
        gate.placeAll();
        return forward(method, arguments);
      case "metrics":
        Map<MetricName, Metric> all = new LinkedHashMap<>(consumer.metrics());
        all.putAll(gate.status.metrics());
        return Collections.unmodifiableMap(all);
      case "waiting":
        return gate.status.reasons();
      case "close":
        try (gate) {
          return forward(method, arguments);
        }
      case "equals":
        return proxy == arguments[0];
      default:
        return forward(method, arguments);
    }
  }

  /** Every way to subscribe has an overload that takes a listener second. */
  private void subscribe(Method method, Object[] arguments) throws Throwable {
    if (arguments.length == 1) {
      Class<?> topics = method.getParameterTypes()[0];
      Method listening =
          Consumer.class.getMethod("subscribe", topics, ConsumerRebalanceListener.class);
      forward(listening, arguments[0], gate.listenerBefore(null));
    } else {
      Object[] gated = arguments.clone();
      gated[1] = gate.listenerBefore((ConsumerRebalanceListener) arguments[1]);
      forward(method, gated);
    }
  }

  private Object forward(Method method, Object... arguments) throws Throwable {
    try {
      return method.invoke(consumer, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  @SuppressWarnings("unchecked")
  private static Collection<TopicPartition> partitionsIn(Object[] arguments) {
    return (Collection<TopicPartition>) arguments[0];
  }

  private static Set<String> methodNames() {
    Set<String> names = new TreeSet<>();
    Arrays.stream(Consumer.class.getMethods()).forEach(each -> names.add(each.getName()));
    return names;
  }
}
