// Other ways to get the placement that a spec describes.
#pragma once

#include <optional>
#include <string>

namespace keyway {

// murmur2, crc32 or fnv1a, if the spec sends every key to that hash modulo the count.
[[nodiscard]] std::optional<std::string> plain_hash_of(const std::string& spec);

// The spec for `elastic` that takes over from this one without moving a key, if there is one.
[[nodiscard]] std::optional<std::string> elastic_successor(const std::string& spec);

// The value of librdkafka's own `partitioner` property that places keys the same, if there is one.
// For crc32, it differs in scattering empty keys.
[[nodiscard]] std::optional<std::string> librdkafka_setting_for(const std::string& spec);

inline constexpr const char* live_topic_warning =
    "Changing a live topic's partitioner moves most of its keys.";

// What to say before anyone loads a library for this spec, if librdkafka has it built in.
[[nodiscard]] std::optional<std::string> builtin_advice(const std::string& spec);

}  // namespace keyway
