/* A C partitioner that uses every struct and callback of the released ABI.
 * A key goes to (the sum of its bytes * factor) % count, counted from the top if order=down. */
#include <keyway/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct byte_sum {
  const keyway_host* host;
  uint64_t factor;
  int counts_down;
} byte_sum;

static int check_label(const char* value, char* error, size_t error_size) {
  if (strchr(value, ' ') == NULL) return 0;
  (void)snprintf(error, error_size, "a label has no spaces");
  return 1;
}

static void* create(const keyway_setup* setup, char* error, size_t error_size) {
  const keyway_host* host = setup->host;
  const int64_t year_2020_ms = 1577836800000;
  if (setup->struct_size < sizeof *setup || host->struct_size < sizeof *host ||
      setup->topic == NULL || host->now_ms(host->context) < year_2020_ms) {
    (void)snprintf(error, error_size, "the host is not as released");
    return NULL;
  }
  byte_sum* self = malloc(sizeof *self);
  if (self == NULL) return NULL;
  *self = (byte_sum){.host = host, .factor = 1};
  for (size_t at = 0; at < setup->setting_count; ++at) {
    const keyway_setting setting = setup->settings[at];
    if (strcmp(setting.name, "factor") == 0) self->factor = strtoull(setting.value, NULL, 10);
    if (strcmp(setting.name, "order") == 0) self->counts_down = strcmp(setting.value, "down") == 0;
  }
  return self;
}

static int32_t place(const byte_sum* self, keyway_key key, int32_t count) {
  uint64_t sum = 0;
  for (size_t at = 0; at < key.size; ++at) sum += key.data[at];
  const int32_t place = (int32_t)(sum * self->factor % (uint64_t)count);
  return self->counts_down ? count - 1 - place : place;
}

static int32_t partition(void* instance, const uint8_t* key, size_t key_size, int32_t count,
                         const keyway_record* record) {
  const byte_sum* self = instance;
  if (record->struct_size < sizeof *record || record->size < KEYWAY_SIZE_UNKNOWN)
    return KEYWAY_NO_PARTITION;
  if (key == NULL) return record->is_available(record->context, count - 1) ? count - 1 : 0;
  if (key_size == 7 && memcmp(key, "refused", 7) == 0) {
    self->host->log(self->host->context, KEYWAY_LOG_ERROR, "this key is refused");
    return KEYWAY_NO_PARTITION;
  }
  return place(self, (keyway_key){key, key_size}, count);
}

static uint32_t traits(const void* instance) {
  (void)instance;
  return KEYWAY_TRAIT_KEY_DECIDES;
}

static int scatters(const void* instance, const uint8_t* key, size_t key_size) {
  (void)instance;
  return key_size == 9 && memcmp(key, "scattered", 9) == 0;
}

static void partition_batch(void* instance, const keyway_key* keys, size_t key_count,
                            const int32_t* counts, size_t count_count, int32_t* partitions) {
  for (size_t count = 0; count < count_count; ++count) {
    for (size_t key = 0; key < key_count; ++key)
      partitions[(count * key_count) + key] = place(instance, keys[key], counts[count]);
  }
}

const keyway_plugin* keyway_plugin_entry(void) {
  static const keyway_option options[] = {
      {"factor", "Multiplies the sum.", "1", KEYWAY_OPTION_INTEGER, 0, 1, 1000, NULL, NULL},
      {"order", "Where to count from.", "up", KEYWAY_OPTION_CHOICE, 0, 0, 0, "up|down", NULL},
      {"label", "Is only checked.", NULL, KEYWAY_OPTION_TEXT, 0, 0, 0, NULL, check_label}};
  /* The fields are given by position, so that a field which moves is noticed. */
  static const keyway_plugin plugin = {KEYWAY_ABI_VERSION,
                                       sizeof(keyway_plugin),
                                       "byte-sum",
                                       "Places a key by its bytes' sum.",
                                       options,
                                       3,
                                       sizeof(keyway_option),
                                       create,
                                       free,
                                       partition,
                                       traits,
                                       scatters,
                                       partition_batch};
  return &plugin;
}
