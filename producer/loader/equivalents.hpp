// Finds other ways to get the placement that a spec describes.
#pragma once

#include <optional>
#include <string>

#include "loader/spec.hpp"

namespace keyway {

// Returns murmur2, crc32 or fnv1a if the spec places every key by that hash modulo the count.
[[nodiscard]] std::optional<std::string> plain_hash_of(const std::string& spec);

// Returns the `elastic` spec that can replace this spec without moving a key, if there is one.
[[nodiscard]] std::optional<std::string> elastic_successor(const std::string& spec);

// Returns the options with which a port places keys as this spec does. The result is empty if the
// spec is outside the core profile.
[[nodiscard]] std::optional<settings> core_profile_of(partitioner_spec spec);

// Returns the value of librdkafka's own `partitioner` property that places keys the same way, if
// there is one. For crc32 there is one difference: librdkafka places empty keys at random.
[[nodiscard]] std::optional<std::string> librdkafka_setting_for(const std::string& spec);

inline constexpr const char* live_topic_warning =
    "Changing a live topic's partitioner moves most of its keys.";

// Returns a note for the user if librdkafka has this spec built in.
[[nodiscard]] std::optional<std::string> builtin_advice(const std::string& spec);

}  // namespace keyway
