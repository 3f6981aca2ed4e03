/* A partitioner in plain C: keys that start with the same byte share a partition. */
#include <keyway/plugin.h>

/* This partitioner has no state, but create() needs something to return: NULL means failure. */
static char the_instance;

/* NOLINTNEXTLINE(readability-non-const-parameter): the ABI fixes the signature. */
static void* create(const keyway_setup* setup, char* error, size_t error_size) {
  (void)setup, (void)error, (void)error_size;
  return &the_instance;
}

static void destroy(void* instance) { (void)instance; }

static int32_t partition(void* instance, const uint8_t* key, size_t key_size, int32_t count,
                         const keyway_record* record) {
  (void)instance, (void)record;
  return key_size == 0 ? 0 : key[0] % count;
}

static uint32_t traits(const void* instance) {
  (void)instance;
  return KEYWAY_TRAIT_KEY_DECIDES;
}

const keyway_plugin* keyway_plugin_entry(void) {
  static const keyway_plugin plugin = {.abi_version = KEYWAY_ABI_VERSION,
                                       .struct_size = sizeof(keyway_plugin),
                                       .name = "first-byte",
                                       .summary = "Places a key by its first byte.",
                                       .create = create,
                                       .destroy = destroy,
                                       .partition = partition,
                                       .traits = traits};
  return &plugin;
}
