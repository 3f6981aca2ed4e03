// What the names of columns and JSON members say about their contents.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/input_options.hpp"

namespace keyway {

enum class field_role : std::uint8_t { key, count, value, partition, time, other };

[[nodiscard]] field_role role_of(std::string_view name);

// Ignores ASCII case, and spaces at the ends.
[[nodiscard]] bool same_name(std::string_view one, std::string_view other) noexcept;

// The position of the only name with that role.
[[nodiscard]] std::optional<std::size_t> only_field(std::span<const std::string> names,
                                                    field_role role);

// The key's field where the user named none, if it is safe to choose one.
[[nodiscard]] std::optional<std::size_t> default_key_field(std::span<const std::string> names,
                                                           const input_options& options);

// The count's field where the user named none. Adds a note if any name suggests one.
[[nodiscard]] std::optional<std::size_t> default_count_field(std::span<const std::string> names,
                                                             std::string_view key_name,
                                                             std::vector<std::string>& notes);

// For a message: "a", "b", or with numbers, 1 "a", 2 "b".
[[nodiscard]] std::string listed_names(std::span<const std::string> names, bool numbered);

}  // namespace keyway
