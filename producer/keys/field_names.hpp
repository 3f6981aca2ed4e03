// Chooses the key, count and other fields of a table or JSON record from their names.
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

// Returns the position of the name with that role, if there is exactly one.
[[nodiscard]] std::optional<std::size_t> only_field(std::span<const std::string> names,
                                                    field_role role);

[[nodiscard]] std::optional<std::size_t> default_time_field(std::span<const std::string> names);

// Chooses the key's field when the user named none. Returns none if no choice is safe.
[[nodiscard]] std::optional<std::size_t> default_key_field(std::span<const std::string> names,
                                                           const input_options& options);

// Chooses the count's field when the user named none. Adds a note if any name looks like a count.
[[nodiscard]] std::optional<std::size_t> default_count_field(std::span<const std::string> names,
                                                             std::string_view key_name,
                                                             std::vector<std::string>& notes);

// These are the fields other than the key. A `Field` is a column's position or a JSON path.
template <class Field>
struct chosen_fields {
  std::optional<Field> count;
  std::optional<Field> size;
  std::optional<Field> value;
  std::optional<Field> partition;
  std::optional<Field> time;

  [[nodiscard]] bool are_all_absent() const noexcept {
    return !count && !size && !value && !partition && !time;
  }
};

// Chooses each field from its flag, or else from `names`. named(flag, text) returns the field that
// the user means, or throws. at(position) returns the field of one of `names`.
template <class Field>
[[nodiscard]] chosen_fields<Field> choose_fields(std::span<const std::string> names,
                                                 std::string_view key_name,
                                                 const input_options& options,
                                                 std::vector<std::string>& notes, auto named,
                                                 auto at) {
  const auto choose = [&](const char* flag, const std::optional<std::string>& typed,
                          std::optional<std::size_t> usual) -> std::optional<Field> {
    if (typed) return named(flag, *typed);
    return usual ? std::optional(at(*usual)) : std::nullopt;
  };
  chosen_fields<Field> fields;
  if (options.count_field != none_chosen) {
    fields.count =
        choose("--count-field", options.count_field,
               options.count_field ? std::nullopt : default_count_field(names, key_name, notes));
  }
  // A wrong --size-field is an error even when sizes are not needed.
  const auto size = choose("--size-field", options.size_field, std::nullopt);
  if (options.with_sizes) {
    fields.size = size;
    if (const auto value = only_field(names, field_role::value); value && !size)
      fields.value = at(*value);
  }
  if (options.places_below) {
    fields.partition = choose("--partition-field", options.partition_field,
                              only_field(names, field_role::partition));
    fields.time = choose("--time-field", options.time_field, default_time_field(names));
  }
  return fields;
}

// Lists names for a message: "a", "b". With `numbered`, it writes 1 "a", 2 "b".
[[nodiscard]] std::string listed_names(std::span<const std::string> names, bool numbered);

}  // namespace keyway
