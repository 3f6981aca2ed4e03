#pragma once

#include <keyway/plugin.h>

#include <cstdint>
#include <memory>
#include <string>

#include "options/option_table.hpp"

namespace keyway {

using plugin_instance = std::unique_ptr<void, void (*)(void*)>;

// `host` must outlive the instance, and `given` must be checked. Throws std::invalid_argument with
// the plugin's cause.
[[nodiscard]] plugin_instance create_instance(const keyway_plugin& plugin, const keyway_host& host,
                                              const std::string& topic, const settings& given);

// For keyway_host::now_ms.
[[nodiscard]] std::int64_t wall_clock_ms(void* context = nullptr) noexcept;

// For keyway_host::seed.
[[nodiscard]] std::uint64_t fresh_seed() noexcept;

}  // namespace keyway
