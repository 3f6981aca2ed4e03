#include "options/plugin_instance.hpp"

#include <sys/random.h>

#include <array>
#include <chrono>
#include <stdexcept>
#include <vector>

namespace keyway {
namespace {

std::optional<hold_terms> take_hold(const keyway_plugin& plugin, settings& given) {
  if (!option_table(plugin).host_applies_hold()) return std::nullopt;
  const auto taken = given.extract(hold_option.name);
  return taken ? std::optional(parse_hold(taken.mapped())) : std::nullopt;
}

}  // namespace

std::vector<keyway_setting> rows_of(const settings& given) {
  std::vector<keyway_setting> rows;
  for (const auto& [name, value] : given) rows.push_back({name.c_str(), value.c_str()});
  return rows;
}

plugin_instance::plugin_instance(const keyway_plugin& plugin, const keyway_host& host,
                                 const std::string& topic, settings given)
    : hold_(take_hold(plugin, given), host), handle_(nullptr, plugin.destroy) {
  const std::vector<keyway_setting> rows = rows_of(given);
  const keyway_setup setup{.struct_size = sizeof(keyway_setup),
                           .host = &host,
                           .topic = topic.c_str(),
                           .settings = rows.data(),
                           .setting_count = rows.size(),
                           .has_hold = is_held() ? 1U : 0U};
  std::array<char, 512> cause{};
  handle_.reset(plugin.create(&setup, cause.data(), cause.size() - 1));
  if (!handle_) {
    throw std::invalid_argument(cause[0] != 0 ? cause.data()
                                              : "it failed to start, and gave no cause");
  }
}

std::int64_t wall_clock_ms(void* /*context*/) noexcept {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

std::uint64_t fresh_seed() noexcept {
  std::uint64_t seed = 0;
  if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) == sizeof seed) return seed;
  return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
}

}  // namespace keyway
