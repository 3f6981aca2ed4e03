/* Defines the C ABI between a partitioner library and its host, the program that loads it.
 *
 * A library exports keyway_plugin_entry() and nothing else of its own. Structs that start with
 * `struct_size` grow only at their end: read a field added after ABI 1 only if `struct_size` covers
 * it. Strings are NUL-terminated. No function may throw, or call longjmp or exit. */
#ifndef KEYWAY_PLUGIN_H
#define KEYWAY_PLUGIN_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version changes only if compatibility breaks. A host refuses a version that it does not
 * know. */
#define KEYWAY_ABI_VERSION 1U

/* partition() returns this to fail the record. Log the cause first, at KEYWAY_LOG_ERROR. */
#define KEYWAY_NO_PARTITION (-1)

#define KEYWAY_SIZE_UNKNOWN (-1)

/* The log levels are the same as in syslog and librdkafka. */
enum { KEYWAY_LOG_ERROR = 3, KEYWAY_LOG_WARNING = 4, KEYWAY_LOG_INFO = 6 };

/* Traits are an instance's promises. If it has none, a planner must call it for every record. */
enum {
  /* A non-null key's partition depends on the key and the count alone, at any one reading of the
   * host's clock. Keys for which scatters() answers non-zero are exempt. */
  KEYWAY_TRAIT_KEY_DECIDES = 1,
  /* The key has no bearing on the partition. */
  KEYWAY_TRAIT_IGNORES_KEYS = 2,
  /* This trait goes with KEY_DECIDES. It promises that scatters() returns zero for every non-empty
   * key. For such keys, a producer then skips the work of filling in a keyway_record. */
  KEYWAY_TRAIT_SCATTERS_ONLY_EMPTY = 4
};

enum { KEYWAY_OPTION_TEXT = 0, KEYWAY_OPTION_INTEGER = 1, KEYWAY_OPTION_CHOICE = 2 };

enum {
  /* No instance is created unless this option is set. */
  KEYWAY_OPTION_REQUIRED = 1,
  /* A producer's config may set this option only for a named topic. */
  KEYWAY_OPTION_PER_TOPIC = 2,
  /* A producer's config must set this option, although it has a default. */
  KEYWAY_OPTION_EXPLICIT = 4,
  /* If the user omits this option, a planner passes the topic's starting partition count. */
  KEYWAY_OPTION_STARTING_COUNT = 8,
  /* create() checks this option against the required and explicit options. A producer calls it as
   * soon as a topic has all of those, so that a conflict is refused when it is set. */
  KEYWAY_OPTION_DEPENDENT = 16
};

/* Describes one option. Hosts check values against it, so that a bad one is refused when set. */
typedef struct keyway_option {
  const char* name; /* The name has no dots. "topics" is reserved, and hosts add "hold". */
  const char* help;
  /* Hosts only show the default, and the plugin applies it. It may be NULL. */
  const char* default_value;
  uint32_t kind; /* KEYWAY_OPTION_TEXT, _INTEGER or _CHOICE */
  uint32_t flags;
  int64_t min; /* min and max are an integer option's inclusive bounds. */
  int64_t max;
  const char* choices; /* These are a choice option's values, separated by '|'. */
  /* Optional. Returns 0 for a good value, or else writes the cause and the remedy to `error`. */
  int (*check)(const char* value, char* error, size_t error_size);
} keyway_option;

/* The next two structs are array elements, and never grow. */
typedef struct keyway_setting {
  const char* name;
  const char* value;
} keyway_setting;

typedef struct keyway_key {
  const uint8_t* data;
  size_t size;
} keyway_key;

/* The host is valid until destroy() returns. Its functions may be called from any thread. */
typedef struct keyway_host {
  uint32_t struct_size;
  uint64_t seed; /* A plugin needs no other source of randomness. */
  void* context;
  int64_t (*now_ms)(void* context); /* Returns the wall clock's milliseconds since 1970. */
  void (*log)(void* context, int level, const char* message);
} keyway_host;

/* The setup is valid only until create() returns. `host` stays valid longer. */
typedef struct keyway_setup {
  uint32_t struct_size;
  const keyway_host* host;
  const char* topic; /* It is empty if there is no topic, as in a plan. */
  /* These are the user's options. The host has checked them, and none is repeated. */
  const keyway_setting* settings;
  size_t setting_count;
  /* This is non-zero if the user set `hold`, even if the hold has ended. It was added after ABI 1.
   */
  uint32_t has_hold;
} keyway_setup;

/* Describes a record apart from its key. It is valid only until partition() returns. */
typedef struct keyway_record {
  uint32_t struct_size;
  int64_t size; /* This is the size of the key and value in bytes, or KEYWAY_SIZE_UNKNOWN. */
  const void* context;
  /* Returns non-zero if the partition has a leader. This pointer is never NULL. */
  int (*is_available)(const void* context, int32_t partition);
} keyway_record;

/* This struct must live as long as the library. Set unused optional fields to NULL. */
typedef struct keyway_plugin {
  uint32_t abi_version; /* Set KEYWAY_ABI_VERSION. Hosts check it before any other field. */
  uint32_t struct_size; /* sizeof(keyway_plugin) */
  const char* name;
  const char* summary;
  const keyway_option* options;
  uint32_t option_count;
  uint32_t option_size; /* sizeof(keyway_option) */

  /* Makes the instance for one producer and topic, or returns NULL with the cause in `error`. A
   * host may also create one just to try the settings.
   * Threads: any, concurrently. May run under a producer's lock, so it must not block. */
  void* (*create)(const keyway_setup* setup, char* error, size_t error_size);

  /* Threads: any, after every other call on the instance has returned. */
  void (*destroy)(void* instance);

  /* Returns a partition in [0, count), or KEYWAY_NO_PARTITION. `count` is at least 1, includes
   * partitions without a leader, and may differ from call to call. `key` is NULL for a null key and
   * not NULL for an empty one, and is borrowed until return.
   * Threads: any, concurrently, and possibly more than once for a record. Must not block. */
  int32_t (*partition)(void* instance, const uint8_t* key, size_t key_size, int32_t count,
                       const keyway_record* record);

  /* Optional. Returns KEYWAY_TRAIT_* bits, which must not change for an instance.
   * Threads: any, concurrently. */
  uint32_t (*traits)(const void* instance);

  /* Optional. Returns non-zero for a non-null key that is exempt from KEYWAY_TRAIT_KEY_DECIDES,
   * such as a hot key that is spread on purpose. The answer for a key must not change.
   * Threads: any, concurrently. */
  int (*scatters)(const void* instance, const uint8_t* key, size_t key_size);

  /* Optional. Computes what partition() returns for each key at each count, so that a planner can
   * try many counts and hash each key once. Key k at count c goes to
   * partitions[c * key_count + k]. Hosts call it only under KEYWAY_TRAIT_KEY_DECIDES, with keys
   * that are neither null nor scattered.
   * Threads: any, concurrently. */
  void (*partition_batch)(void* instance, const keyway_key* keys, size_t key_count,
                          const int32_t* counts, size_t count_count, int32_t* partitions);
} keyway_plugin;

/* Threads: any, concurrently. */
__attribute__((visibility("default"))) const keyway_plugin* keyway_plugin_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
