package io.keyway;

import java.util.Optional;
import java.util.OptionalLong;

/** Places keys by a hash of your choice, or exactly as another client does. */
public final class HashPartitioner extends BasePartitioner {
  private static final Option<HashFunction> FUNCTION =
      Option.choice("function", HashFunction.values());
  private static final Option<BucketMap> MAP = Option.choice("map", BucketMap.values());
  private static final Option<Long> SEED = Option.text("seed", HashPartitioner::parseSeed);
  private static final Option<ClientPreset> CLIENT = Option.choice("client", ClientPreset.values());
  private static final Option<NullKeys> NULL_KEYS = Option.choice("null-keys", NullKeys.values());

  /** The producer calls this, and then {@code configure}. */
  public HashPartitioner() {
    super(
        "hash", KeyedPlacement.options(FUNCTION, MAP, SEED, CLIENT, NULL_KEYS, EmptyKeys.OPTION));
  }

  @Override
  Placement place(Settings settings) {
    Optional<ClientPreset> client = settings.get(CLIENT);
    HashFunction function =
        settings.get(FUNCTION).or(() -> client.map(c -> c.function)).orElse(HashFunction.XXH3);
    HashFunction.Words words = settings.get(SEED).map(function::words).orElseGet(function::words);
    Mapping mapping = settings.get(MAP).orElse(BucketMap.MODULO).over(function, words);

    // With no client named, only the function differs from Java's defaults.
    ClientPreset defaults = client.orElse(ClientPreset.JAVA);
    int stickyBytes = settings.get(StickyRuns.BYTES).orElse(defaults.stickyBytes);
    Route nullKeys = settings.get(NULL_KEYS).orElse(defaults.nullKeys).route(mapping, stickyBytes);
    boolean emptyIsNull =
        settings.get(EmptyKeys.OPTION).orElse(defaults.emptyKeys) == EmptyKeys.AS_NULL;
    return new KeyedPlacement(settings, mapping, nullKeys, emptyIsNull);
  }

  private static long parseSeed(String text) {
    boolean isHex = text.startsWith("0x");
    OptionalLong seed = OptionText.unsigned(isHex ? text.substring(2) : text, isHex ? 16 : 10);
    return seed.orElseThrow(
        () -> new IllegalArgumentException("give an unsigned 64-bit number, as in 42 or 0x2a"));
  }
}
