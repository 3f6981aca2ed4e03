/* The least that a plugin can be. Each macro breaks it in one way. */
#include <keyway/plugin.h>
#include <stdlib.h>

#ifndef ABI_VERSION
#define ABI_VERSION KEYWAY_ABI_VERSION
#endif
#ifndef STRUCT_SIZE
#define STRUCT_SIZE offsetof(keyway_plugin, traits)
#endif

/* NOLINTNEXTLINE(readability-non-const-parameter): the ABI fixes the signature. */
static void* create(const keyway_setup* setup, char* error, size_t error_size) {
  (void)setup, (void)error, (void)error_size;
  return malloc(1);
}

static int32_t partition(void* instance, const uint8_t* key, size_t key_size, int32_t count,
                         const keyway_record* record) {
  (void)instance, (void)key, (void)record;
  return (int32_t)(key_size % (size_t)count);
}

/* It lies past struct_size, so no host may call it. */
static uint32_t traits(const void* instance) {
  (void)instance;
  abort();
}

const keyway_plugin* keyway_plugin_entry(void) {
  static const keyway_plugin plugin = {.abi_version = ABI_VERSION,
                                       .struct_size = STRUCT_SIZE,
                                       .name = "by-length",
                                       .create = create,
                                       .destroy = free,
                                       .partition = partition,
                                       .traits = traits};
  return &plugin;
}
