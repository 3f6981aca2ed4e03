#include "loader/equivalents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "strategies/client_presets.hpp"

namespace keyway {
namespace {

bool is_in_every_client(std::string_view function) {
  return function == "murmur2" || function == "crc32" || function == "fnv1a";
}

// Removes the options that choose the hash, and returns its function.
std::optional<std::string> take_hash(partitioner_spec& spec) {
  if (spec.name == "murmur2") return "murmur2";
  if (spec.name != "hash") return std::nullopt;
  std::string function = "xxh3";
  const auto client = spec.options.extract("client");
  for (const client_preset& preset : client_presets) {
    if (client && client.mapped() == preset.name) function = preset.function;
  }
  if (const auto option = spec.options.extract("function")) function = option.mapped();
  return function;
}

// This is the same, but it also spells out what the option `client` does to empty keys.
std::optional<std::string> take_hash_and_client(partitioner_spec& spec) {
  if (const auto client = spec.options.find("client");
      client != spec.options.end() && client->second == "librdkafka") {
    spec.options.emplace("empty-keys", "as-null");
  }
  return take_hash(spec);
}

}  // namespace

std::optional<std::string> plain_hash_of(const std::string& spec) {
  partitioner_spec parsed = partitioner_spec::parse(spec);
  const auto hash = take_hash(parsed);
  return hash && is_in_every_client(*hash) && parsed.options.empty() ? hash : std::nullopt;
}

std::optional<std::string> elastic_successor(const std::string& spec) {
  constexpr std::array<std::string_view, 7> shared{"delimiter", "range",   "pin",       "spread",
                                                   "bytes",     "records", "empty-keys"};
  partitioner_spec parsed = partitioner_spec::parse(spec);
  const auto hash = take_hash_and_client(parsed);
  if (!hash) return std::nullopt;
  std::string successor = "elastic";
  if (*hash != "murmur2") append_option(successor, "function", *hash);
  for (const auto& [name, value] : parsed.options) {
    if (std::ranges::find(shared, name) == shared.end()) return std::nullopt;
    append_option(successor, name, value);
  }
  return successor;
}

std::optional<settings> core_profile_of(partitioner_spec spec) {
  constexpr std::array<std::string_view, 7> core{"function",  "base",  "steps",     "hold",
                                                 "delimiter", "range", "empty-keys"};
  if (spec.name != "elastic") {
    const auto hash = take_hash_and_client(spec);
    if (!hash) return std::nullopt;
    spec.options["function"] = *hash;
  }
  const auto function = spec.options.find("function");
  if (function != spec.options.end() && !is_in_every_client(function->second)) return std::nullopt;
  for (const auto& option : spec.options) {
    if (std::ranges::find(core, option.first) == core.end()) return std::nullopt;
  }
  return std::move(spec.options);
}

std::optional<std::string> librdkafka_setting_for(const std::string& spec) {
  const auto hash = plain_hash_of(spec);
  if (!hash) return std::nullopt;
  return (*hash == "crc32" ? "consistent" : *hash) + "_random";
}

std::optional<std::string> builtin_advice(const std::string& spec) {
  const auto setting = librdkafka_setting_for(spec);
  if (!setting) return std::nullopt;
  return fmt::format(
      "librdkafka has {} built in, so you can set partitioner={} and load no library. {}", spec,
      *setting, live_topic_warning);
}

}  // namespace keyway
