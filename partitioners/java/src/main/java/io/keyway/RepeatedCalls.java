package io.keyway;

/**
 * Gives a record the same partition when the producer asks twice.
 *
 * <p>When a record would open a batch, kafka-clients 2.4 to 3.9 call onNewBatch, and then partition
 * again, on the same thread. A rotation that advanced both times would skip every second partition.
 * They also call onNewBatch for a record that names its own partition, with no call before or
 * after. So an answer is repeated at most once, and only for the same route and size.
 */
final class RepeatedCalls {
  private final ThreadLocal<Answer> lastAnswer = ThreadLocal.withInitial(Answer::new);

  /** This is never set on kafka-clients 4.x, so keyed records there skip the thread-local. */
  private volatile boolean hasSeenNewBatch;

  int partition(String topic, Route route, byte[] key, long size, Partitions partitions) {
    if (!route.scatters()) {
      onSteadyAnswer();
      return route.partition(key, size, partitions);
    }
    Answer last = lastAnswer.get();
    boolean isRepeat = last.opensBatch && last.route == route && last.size == size;
    last.forget();
    if (isRepeat && last.partition < partitions.count) {
      return last.partition;
    }
    last.partition = route.partition(key, size, partitions);
    last.topic = topic;
    last.route = route;
    last.size = size;
    return last.partition;
  }

  /** Call this for a record that would get the same partition if the producer asked again. */
  void onSteadyAnswer() {
    if (hasSeenNewBatch) {
      lastAnswer.get().forget();
    }
  }

  void onNewBatch(String topic, int partition) {
    if (!hasSeenNewBatch) {
      hasSeenNewBatch = true;
    }
    Answer last = lastAnswer.get();
    if (last.partition == partition && topic.equals(last.topic)) {
      last.opensBatch = true;
    } else {
      last.forget();
    }
  }

  private static final class Answer {
    String topic;
    Route route;
    long size;
    int partition;
    boolean opensBatch;

    void forget() {
      route = null;
      opensBatch = false;
    }
  }
}
