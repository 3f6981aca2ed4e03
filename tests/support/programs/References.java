import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.dynatrace.hash4j.random.PseudoRandomGenerator;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.utils.Utils;

/** Placements computed by kafka-clients, hash4j and the JDK, with no code of keyway's. */
final class References {
  private static final ConsistentBucketHasher JUMP_BACK =
      ConsistentHashing.jumpBackHash(PseudoRandomGeneratorProvider.splitMix64_V1());
  private static final ConsistentBucketHasher JUMP =
      ConsistentHashing.jumpHash(References::generatorOfTheJumpPaper);

  private References() {}

  /** {@code argument} is the seed of a hash, or the base of elastic. */
  static ToIntFunction<byte[]> named(String name, long argument, String steps, int n) {
    Hasher64 xxh3 = Hashing.xxh3_64(argument);
    int base = (int) argument;
    List<List<int[]>> rows = numbersOf(steps);
    return switch (name) {
      case "kafka-clients" -> key -> BuiltInPartitioner.partitionForKey(key, n);
      case "xxh3" -> key -> (int) Long.remainderUnsigned(xxh3.hashBytesToLong(key), n);
      case "jump" -> key -> JUMP.getBucket(xxh3.hashBytesToLong(key), n);
      case "jumpback" -> key -> JUMP_BACK.getBucket(xxh3.hashBytesToLong(key), n);
      case "elastic-murmur2" ->
          key -> elastic(Utils.toPositive(Utils.murmur2(key)), base, rows, n);
      case "elastic-crc32" -> key -> elastic(crc32(key), base, rows, n);
      case "elastic-xxh3" -> key -> elastic(Hashing.xxh3_64().hashBytesToLong(key), base, rows, n);
      case "murmur2-unsigned" -> key -> Integer.remainderUnsigned(Utils.murmur2(key), n);
      case "murmur3" -> key -> Math.abs(Hashing.murmur3_32(base).hashBytesToInt(key) % n);
      case "hashcode-mask" -> key -> (hashCodeOf(key) & 0x7fffffff) % n;
      case "hashcode-rem-abs" -> key -> Math.abs(hashCodeOf(key) % n);
      case "hashcode-abs" -> key -> Math.abs(hashCodeOf(key)) % n;
      case "hashcode-floormod" -> key -> Math.floorMod(hashCodeOf(key), n);
      default -> throw new IllegalArgumentException("no reference is named " + name);
    };
  }

  /** Returns, for each step, the numbers of its two counts and then the numbers of each move. */
  private static List<List<int[]>> numbersOf(String steps) {
    return Arrays.stream(steps.split("_"))
        .filter(part -> part.contains("-"))
        .map(step -> Arrays.stream(step.split("\\.")).map(References::numbersIn).toList())
        .toList();
  }

  private static int[] numbersIn(String text) {
    return Arrays.stream(text.split("[-sp]")).mapToInt(Integer::parseInt).toArray();
  }

  /** This follows the definition in conformance/placement.md. SplittableRandom is SplitMix64. */
  private static int elastic(long word, int base, List<List<int[]>> steps, int n) {
    if (n <= base) {
      return (int) Long.remainderUnsigned(word, n);
    }
    List<int[]> last = null;
    for (List<int[]> step : steps) {
      last = step.get(0)[0] < n ? step : last;
    }
    int end = last == null ? base : last.get(0)[1];
    if (n > end) {
      int jumped = JUMP_BACK.getBucket(word, n);
      return jumped >= end ? jumped : elastic(word, base, steps, end);
    }
    int from = last.get(0)[0];
    int home = elastic(word, base, steps, from);
    long slot = new SplittableRandom((long) from << 32 ^ word).nextLong() >>> 48;
    for (int[] move : last.subList(1, last.size())) {
      int target = move[move.length - 1];
      if (move[0] == home && move[1] <= slot && slot <= move[move.length - 2] && target < n) {
        return target;
      }
    }
    return home;
  }

  private static long crc32(byte[] key) {
    CRC32 checksum = new CRC32();
    checksum.update(key);
    return checksum.getValue();
  }

  private static int hashCodeOf(byte[] key) {
    return new String(key, UTF_8).hashCode();
  }

  /** hash4j's jump hash takes any generator, and ships none that Lamping and Veach used. */
  private static PseudoRandomGenerator generatorOfTheJumpPaper() {
    long[] state = {0};
    return (PseudoRandomGenerator)
        Proxy.newProxyInstance(
            References.class.getClassLoader(),
            new Class<?>[] {PseudoRandomGenerator.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "reset" -> {
                    state[0] = (Long) arguments[0];
                    yield self;
                  }
                  case "nextDouble" -> {
                    state[0] = state[0] * 2862933555777941757L + 1;
                    yield ((state[0] >>> 33) + 1) * 0x1p-31;
                  }
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }
}
