// Builds the JSON that commands print. Scripts rely on it, so never change a released field.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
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

// Returns a parser callback that throws std::invalid_argument past `most` levels. Copying or
// printing a value that is nested very deeply would overflow the stack.
[[nodiscard]] inline auto depth_limit(int most, const char* cause) {
  return [=](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > most) throw std::invalid_argument(cause);
    return true;
  };
}

}  // namespace keyway
