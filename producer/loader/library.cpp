#include "loader/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "options/option_table.hpp"

namespace keyway {
namespace {

bool is_complete(const keyway_plugin& plugin) {
  if (plugin.name == nullptr || plugin.create == nullptr || plugin.destroy == nullptr ||
      plugin.partition == nullptr) {
    return false;
  }
  if (plugin.option_count == 0) return true;
  if (plugin.options == nullptr || plugin.option_size < offsetof(keyway_option, check))
    return false;
  return std::ranges::none_of(option_table(plugin).rows(),
                              [](const keyway_option& row) { return row.name == nullptr; });
}

}  // namespace

library::library(std::string path) : path_(std::move(path)) {
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument(fmt::format("{}: {}", path_, cause));
  };
  void* handle = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    std::string_view cause = dlerror();  // NOLINT(concurrency-mt-unsafe): per thread in glibc
    if (cause.starts_with(path_ + ": ")) cause.remove_prefix(path_.size() + 2);
    throw refuse(fmt::format("{}; give the path of a partitioner library (.so)", cause));
  }
  handle_.reset(handle, dlclose);

  const auto entry =
      reinterpret_cast<decltype(&keyway_plugin_entry)>(dlsym(handle, "keyway_plugin_entry"));
  const keyway_plugin* described = entry == nullptr ? nullptr : entry();
  if (described == nullptr) {
    throw refuse(
        "it is not a keyway partitioner, because it has no keyway_plugin_entry(): see "
        "docs/writing-a-partitioner.md");
  }
  if (described->abi_version != KEYWAY_ABI_VERSION) {
    throw refuse(
        fmt::format("it has ABI version {}, but this keyway has version {}: rebuild it with this "
                    "keyway's headers",
                    described->abi_version, KEYWAY_ABI_VERSION));
  }
  std::memcpy(&plugin_, described, std::min<std::size_t>(sizeof plugin_, described->struct_size));
  if (!is_complete(plugin_)) {
    throw refuse(
        "its keyway_plugin is incomplete: set struct_size, name, create, destroy and partition. If "
        "it has options, also set their names and option_size");
  }
}

bool library::loads_into_librdkafka() const noexcept {
  return dlsym(handle_.get(), "conf_init") != nullptr;
}

}  // namespace keyway
