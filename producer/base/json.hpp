// Builds the JSON that commands print. Scripts rely on it, so never change a released field.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace keyway {

using json = nlohmann::ordered_json;

// The result ends with a newline. It is ASCII, so no key can send a control code to a terminal.
[[nodiscard]] std::string dump(const json& object);

template <class Value>
[[nodiscard]] json or_null(const std::optional<Value>& value) {
  return value ? json(*value) : json();
}

// Rounds to three decimal places.
[[nodiscard]] double rounded(double value);

}  // namespace keyway
