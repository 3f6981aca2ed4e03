// Lists the Kafka clients for which keyway can print a producer's config.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace keyway {

// A port is keyway's package for the client's language, which has only the core profile.
enum class client_hook : std::uint8_t { plugin, jar, port };

struct kafka_client {
  std::string_view name;
  client_hook hook;
  std::string_view usage;  // This says where the properties go, if that is not obvious.
  std::string_view setting_usage = {};  // This is the same for librdkafka's own `partitioner`.
  // These are a port's client's own settings for a plain hash. The setting is empty if the hash is
  // the client's default, and null if the client lacks the hash.
  const char* murmur2 = nullptr;
  const char* crc32 = nullptr;
  const char* fnv1a = nullptr;
};

[[nodiscard]] std::span<const kafka_client> kafka_clients() noexcept;

using client_list = std::vector<const kafka_client*>;

}  // namespace keyway
