#include "loader/equivalents.hpp"

#include "loader/spec.hpp"
#include "strategies/client_presets.hpp"

namespace keyway {

std::optional<std::string> plain_hash_of(const std::string& spec) {
  const partitioner_spec parsed = partitioner_spec::parse(spec);
  if (parsed.name == "murmur2" && parsed.options.empty()) return "murmur2";
  if (parsed.name != "hash" || parsed.options.size() != 1) return std::nullopt;
  const auto& [option, value] = *parsed.options.begin();
  std::string_view function = option == "function" ? std::string_view(value) : "";
  for (const client_preset& client : client_presets) {
    if (option == "client" && value == client.name) function = client.function;
  }
  if (function != "murmur2" && function != "crc32" && function != "fnv1a") return std::nullopt;
  return std::string(function);
}

std::optional<std::string> elastic_successor(const std::string& spec) {
  const auto hash = plain_hash_of(spec);
  if (!hash) return std::nullopt;
  return *hash == "murmur2" ? "elastic" : "elastic:function=" + *hash;
}

std::optional<std::string> librdkafka_setting_for(const std::string& spec) {
  const auto hash = plain_hash_of(spec);
  if (!hash) return std::nullopt;
  return (*hash == "crc32" ? "consistent" : *hash) + "_random";
}

}  // namespace keyway
