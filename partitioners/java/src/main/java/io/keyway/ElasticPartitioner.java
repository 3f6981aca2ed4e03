package io.keyway;

/**
 * Keeps today's placement, and on growth moves keys only to the new partitions. Every producer of a
 * topic, and of topics joined with it, must use it before the topic grows.
 */
public final class ElasticPartitioner extends BasePartitioner {
  private static final Option<Integer> BASE =
      Option.integer("base", 1, 2_000_000)
          .perTopic()
          .required("The topic's partition count when you adopted elastic. Never change it.");
  private static final Option<HashFunction> FUNCTION =
      Option.choice("function", HashFunction.values())
          .required(
              "The hash that has placed the topic's keys so far: murmur2 for Java, crc32 for "
                  + "librdkafka's default, fnv1a for Sarama, or the function that keyway audit "
                  + "names.");

  /** The producer calls this, and then {@code configure}. */
  public ElasticPartitioner() {
    super("elastic", KeyedPlacement.options(BASE, FUNCTION, Steps.OPTION, EmptyKeys.OPTION));
  }

  @Override
  Placement place(Settings settings) {
    int base = settings.get(BASE).orElseThrow();
    HashFunction function = settings.get(FUNCTION).orElseThrow();
    HashFunction.Words words = function == HashFunction.MURMUR2 ? Murmur2::word : function.words();
    Steps steps = settings.get(Steps.OPTION).orElse(null);
    if (steps != null) {
      steps.requireMadeFor(base, function);
    }
    if (steps != null || !function.hasNarrowWords()) {
      return new KeyedPlacement(
          settings,
          (key, start, end, count) -> {
            long word = words.of(key, start, end);
            int home = function.homeOf(word, Math.min(count, base));
            return steps == null ? Steps.jump(word, home, base, count) : steps.place(word, home, count);
          });
    }
    long inverse = Long.divideUnsigned(-1L, base) + 1;
    return new KeyedPlacement(
        settings,
        (key, start, end, count) -> bucket(words.of(key, start, end), base, inverse, count));
  }

  private static int bucket(long word, int base, long inverse, int count) {
    if (count <= base) {
      return Buckets.modulo(word, count);
    }
    int jumped = Buckets.jumpBack(word, count);
    return Buckets.choose(jumped, base, Buckets.remainder(word, base, inverse), jumped);
  }
}
