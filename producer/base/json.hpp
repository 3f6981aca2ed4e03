// Builds the JSON that commands print. Scripts rely on its fields, so add fields and never change
// one.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace keyway {

using json = nlohmann::ordered_json;

// With a newline. ASCII only, so that no key can reach a terminal as a control.
[[nodiscard]] std::string dump(const json& object);

template <class Value>
[[nodiscard]] json or_null(const std::optional<Value>& value) {
  return value ? json(*value) : json();
}

// To three decimal places.
[[nodiscard]] double rounded(double value);

}  // namespace keyway
