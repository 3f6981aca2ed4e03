package io.keyway;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What murmur2, hash and elastic share: rules first, then keyless records, then the key's part. */
final class KeyedPlacement implements Placement {
  private final KeyRules rules;
  private final Route hashed;
  private final Route nullKeys;
  private final Route emptyKeys;
  private final Mapping wholeKeys;

  KeyedPlacement(Settings settings, Mapping mapping) {
    this(
        settings,
        mapping,
        StickyRuns.from(settings),
        settings.get(EmptyKeys.OPTION).orElse(EmptyKeys.HASHED) == EmptyKeys.AS_NULL);
  }

  KeyedPlacement(Settings settings, Mapping mapping, Route nullKeys, boolean emptyIsNull) {
    KeyPart part = new KeyPart(settings);
    rules = new KeyRules(settings);
    hashed =
        (key, size, partitions) ->
            mapping.partition(key, part.start(key), part.end(key), partitions.count);
    wholeKeys = part.isWholeKey() && rules.isEmpty ? mapping : null;
    this.nullKeys = nullKeys;
    emptyKeys = emptyIsNull ? nullKeys : hashed;
  }

  /** A partitioner's own options, followed by those that every keyed one has. */
  static List<Option<?>> options(Option<?>... own) {
    List<Option<?>> all = new ArrayList<>(List.of(own));
    Collections.addAll(all, KeyPart.DELIMITER, KeyPart.RANGE, KeyRules.PIN, KeyRules.SPREAD);
    Collections.addAll(all, StickyRuns.BYTES, StickyRuns.RECORDS);
    return all;
  }

  @Override
  public Mapping wholeKeys() {
    return wholeKeys;
  }

  @Override
  public Route routeOf(byte[] key, int count) {
    if (key == null) {
      return nullKeys;
    }
    Route ruled = rules.find(key, count);
    if (ruled != null) {
      return ruled;
    }
    return key.length == 0 ? emptyKeys : hashed;
  }
}
