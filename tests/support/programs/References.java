import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.dynatrace.hash4j.random.PseudoRandomGenerator;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import java.lang.reflect.Proxy;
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

  /** {@code argument} is the seed of XXH3, or the base of elastic. */
  static ToIntFunction<byte[]> named(String name, long argument, int n) {
    Hasher64 xxh3 = Hashing.xxh3_64(argument);
    int base = (int) argument;
    return switch (name) {
      case "kafka-clients" -> key -> BuiltInPartitioner.partitionForKey(key, n);
      case "xxh3" -> key -> (int) Long.remainderUnsigned(xxh3.hashBytesToLong(key), n);
      case "jump" -> key -> JUMP.getBucket(xxh3.hashBytesToLong(key), n);
      case "jumpback" -> key -> JUMP_BACK.getBucket(xxh3.hashBytesToLong(key), n);
      case "elastic-murmur2" -> key -> elastic(Utils.toPositive(Utils.murmur2(key)), base, n);
      case "elastic-crc32" -> key -> elastic(crc32(key), base, n);
      case "hashcode-mask" -> key -> (hashCodeOf(key) & 0x7fffffff) % n;
      case "hashcode-rem-abs" -> key -> Math.abs(hashCodeOf(key) % n);
      case "hashcode-abs" -> key -> Math.abs(hashCodeOf(key)) % n;
      case "hashcode-floormod" -> key -> Math.floorMod(hashCodeOf(key), n);
      default -> throw new IllegalArgumentException("no reference is named " + name);
    };
  }

  private static int elastic(long word, int base, int n) {
    if (n <= base) {
      return (int) (word % n);
    }
    int jumped = JUMP_BACK.getBucket(word, n);
    return jumped >= base ? jumped : (int) (word % base);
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
