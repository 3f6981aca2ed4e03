// Creates and owns an instance of a plugin.
#pragma once

#include <keyway/plugin.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "options/hold.hpp"
#include "options/option_table.hpp"

namespace keyway {

// This describes a record of unknown size, on a topic whose partitions are all available.
inline constexpr keyway_record plain_record{
    .struct_size = sizeof(keyway_record),
    .size = KEYWAY_SIZE_UNKNOWN,
    .context = nullptr,
    .is_available = [](const void*, std::int32_t) { return 1; }};

// The rows point into `given`.
[[nodiscard]] std::vector<keyway_setting> rows_of(const settings& given);

// The instance also applies the hold in its settings. Threads: any, concurrently.
class plugin_instance {
 public:
  // `plugin` and `host` must outlive the instance, and the caller must have checked the settings.
  // Throws std::invalid_argument with the plugin's error message.
  plugin_instance(const keyway_plugin& plugin, const keyway_host& host, const std::string& topic,
                  settings given);

  [[nodiscard]] void* get() const noexcept { return handle_.get(); }
  // Returns the count to pass to the plugin now, for a topic of `count` partitions.
  [[nodiscard]] std::int32_t held(std::int32_t count) const noexcept { return hold_.apply(count); }
  [[nodiscard]] bool is_held() const noexcept { return !hold_.is_over(); }

 private:
  hold hold_;
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// Hosts use this as keyway_host::now_ms.
[[nodiscard]] std::int64_t wall_clock_ms(void* context) noexcept;

// This host is for an instance that is only tried or inspected.
inline constexpr keyway_host silent_host{.struct_size = sizeof(keyway_host),
                                         .seed = 1,
                                         .context = nullptr,
                                         .now_ms = wall_clock_ms,
                                         .log = [](void*, int, const char*) {}};

// Hosts use this for keyway_host::seed.
[[nodiscard]] std::uint64_t fresh_seed() noexcept;

}  // namespace keyway
