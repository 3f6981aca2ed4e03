#include "kafka/client/producer_partitioner.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "options/hold.hpp"

namespace keyway {
namespace {

constexpr keyway_option builtin_option =
    choice_option("partitioner", "", nullptr,
                  "consistent_random|consistent|murmur2_random|murmur2|fnv1a_random|fnv1a|random");

void check_builtin_option(const std::string& name, const std::string& value) {
  keyway_plugin described{};
  described.name = "builtin";
  described.options = &builtin_option;
  described.option_count = 1;
  described.option_size = sizeof builtin_option;
  try {
    if (name == hold_option.name)
      throw std::invalid_argument(
          "a hold needs a keyway partitioner, such as murmur2, crc32 or fnv1a");
    option_table(described).check(name, value);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(
        fmt::format("builtin:{:.60}={:.60}: {}", name, value, failure.what()));
  }
}

}  // namespace

void require_loadable(const library& plugin) {
  if (!plugin.loads_into_librdkafka()) {
    throw std::invalid_argument(
        plugin.path() +
        ": a producer cannot load this library, because it has no conf_init(). Build it with "
        "CMake's "
        "keyway_add_partitioner(), or with the flags from `pkg-config --libs keyway`");
  }
  if (plugin.path().find(';') != std::string::npos) {
    throw std::invalid_argument(plugin.path() + ": librdkafka splits paths at ';': move the file");
  }
}

producer_partitioner::producer_partitioner(std::string spec,
                                           std::optional<partition_count> starting_count)
    : spec_(std::move(spec)) {
  const partitioner_spec parsed = partitioner_spec::parse(spec_);
  if (parsed.name != "builtin") {
    require_loadable(plugin_.emplace(spec_, starting_count).library());
    return;
  }
  for (const auto& [name, value] : parsed.options) {
    check_builtin_option(name, value);
    builtin_ = value;
  }
}

producer_partitioner::producer_partitioner(partitioner plugin, std::string label)
    : spec_(std::move(label)), plugin_(std::move(plugin)) {
  require_loadable(plugin_->library());
}

partitioner_function producer_partitioner::builtin_function() const {
  const std::map<std::string, partitioner_function> functions{
      {"consistent_random", rd_kafka_msg_partitioner_consistent_random},
      {"consistent", rd_kafka_msg_partitioner_consistent},
      {"murmur2_random", rd_kafka_msg_partitioner_murmur2_random},
      {"murmur2", rd_kafka_msg_partitioner_murmur2},
      {"fnv1a_random", rd_kafka_msg_partitioner_fnv1a_random},
      {"fnv1a", rd_kafka_msg_partitioner_fnv1a},
      {"random", rd_kafka_msg_partitioner_random}};
  return functions.at(builtin_);
}

client_config producer_partitioner::configure(client_config config,
                                              const std::vector<std::string>& topics) const {
  if (!plugin_) {
    config.set("partitioner", builtin_);
    return config;
  }
  const auto others = config.get("plugin.library.paths");
  config.set("plugin.library.paths", (others ? *others + ";" : "") + plugin_->library().path());
  settings options = plugin_->options();
  // This hold lowers no count. It only lets the rules wait for their partitions.
  if (plugin_->is_held()) options.emplace("hold", "2000000@9999-01-01T00:00:00Z");
  std::string list;
  for (const std::string& topic : topics) {
    list.append(list.empty() ? "" : ",").append(topic);
    for (const auto& [name, value] : options) {
      config.set(fmt::format("keyway.topic.{}.{}", topic, name), value);
    }
  }
  config.set("keyway.topics", list);
  return config;
}

bool producer_partitioner::keeps_keys_together() const noexcept {
  return plugin_ ? plugin_->key_decides() : !ignores_keys();
}

bool producer_partitioner::ignores_keys() const noexcept {
  return plugin_ ? plugin_->ignores_keys() : builtin_ == "random";
}

bool producer_partitioner::scatters_empty_keys() const noexcept {
  return !plugin_ && builtin_ == "consistent_random";
}

std::optional<std::string> producer_partitioner::spec_in(const client_config& config) {
  const auto name = config.get("partitioner");
  if (!name) return std::nullopt;
  return "builtin:partitioner=" + *name;
}

}  // namespace keyway
