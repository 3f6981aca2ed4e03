package io.keyway;

/** The values of the empty-keys option. */
enum EmptyKeys {
  HASHED,
  AS_NULL;

  static final Option<EmptyKeys> OPTION = Option.choice("empty-keys", values());
}
