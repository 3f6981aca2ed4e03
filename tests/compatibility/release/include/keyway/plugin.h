/* The C ABI between a partitioner library and whatever loads it.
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

/* Changes only with a break. A host refuses any version that it does not know. */
#define KEYWAY_ABI_VERSION 1U

/* From partition(): fail this record. Log the cause first, at KEYWAY_LOG_ERROR. */
#define KEYWAY_NO_PARTITION (-1)

#define KEYWAY_SIZE_UNKNOWN (-1)

/* As in syslog and librdkafka. */
enum { KEYWAY_LOG_ERROR = 3, KEYWAY_LOG_WARNING = 4, KEYWAY_LOG_INFO = 6 };

/* What an instance promises. With none of these, a planner must call it for every record. */
enum {
  /* A non-null key's partition depends on the key and the count alone, at any one reading of the
   * host's clock. Keys for which scatters() answers non-zero are exempt. */
  KEYWAY_TRAIT_KEY_DECIDES = 1,
  /* The key has no bearing on the partition. */
  KEYWAY_TRAIT_IGNORES_KEYS = 2,
  /* With KEY_DECIDES: scatters() is zero for every key of a byte or more, as if it were NULL. For
   * such keys a producer then saves the work of describing the record. */
  KEYWAY_TRAIT_SCATTERS_ONLY_EMPTY = 4
};

enum { KEYWAY_OPTION_TEXT = 0, KEYWAY_OPTION_INTEGER = 1, KEYWAY_OPTION_CHOICE = 2 };

enum {
  /* No instance is created without it. */
  KEYWAY_OPTION_REQUIRED = 1,
  /* A producer's config may give it for a named topic only. */
  KEYWAY_OPTION_PER_TOPIC = 2,
  /* A producer's config must give it, although it has a default. */
  KEYWAY_OPTION_EXPLICIT = 4,
  /* A planner that is not given it passes the topic's starting partition count. */
  KEYWAY_OPTION_STARTING_COUNT = 8
};

/* Describes one option. Hosts check values against it, so that a bad one is refused when set. */
typedef struct keyway_option {
  const char* name; /* without dots; "topics" is reserved, and hosts add "hold" */
  const char* help;
  const char* default_value; /* shown to users, and may be NULL; the plugin applies it */
  uint32_t kind;             /* KEYWAY_OPTION_TEXT, _INTEGER or _CHOICE */
  uint32_t flags;
  int64_t min; /* an integer's bounds, inclusive */
  int64_t max;
  const char* choices; /* a choice's values, separated by '|' */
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

/* Valid until destroy() returns. Its functions may be called from any thread. */
typedef struct keyway_host {
  uint32_t struct_size;
  uint64_t seed; /* the only source of randomness that a plugin needs */
  void* context;
  int64_t (*now_ms)(void* context); /* wall clock, since the Unix epoch */
  void (*log)(void* context, int level, const char* message);
} keyway_host;

/* Borrowed until create() returns, except `host`. */
typedef struct keyway_setup {
  uint32_t struct_size;
  const keyway_host* host;
  const char* topic;              /* empty where there is none, as in a plan */
  const keyway_setting* settings; /* the options that the user gave: checked, each at most once */
  size_t setting_count;
} keyway_setup;

/* The rest of what the host knows of a record. Borrowed until partition() returns. */
typedef struct keyway_record {
  uint32_t struct_size;
  int64_t size; /* bytes of key and value, or KEYWAY_SIZE_UNKNOWN */
  const void* context;
  int (*is_available)(const void* context, int32_t partition); /* has it a leader? Never NULL. */
} keyway_record;

/* Lives as long as the library. Set unused optional fields to NULL. */
typedef struct keyway_plugin {
  uint32_t abi_version; /* KEYWAY_ABI_VERSION; hosts read nothing else until they know it */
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

  /* Optional: KEYWAY_TRAIT_* bits, constant for an instance. Threads: any, concurrently. */
  uint32_t (*traits)(const void* instance);

  /* Optional: non-zero for a non-null key that is exempt from KEYWAY_TRAIT_KEY_DECIDES, such as a
   * hot key spread on purpose. Constant for a key. Threads: any, concurrently. */
  int (*scatters)(const void* instance, const uint8_t* key, size_t key_size);

  /* Optional: what partition() gives for each key at each count, so that a planner can try many
   * counts for one hash. Key k at count c goes to partitions[c * key_count + k]. Called only under
   * KEYWAY_TRAIT_KEY_DECIDES, with keys that are neither null nor scattered.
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
