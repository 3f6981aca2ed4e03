// Defines the FIELD=VALUE conditions that `scan` applies to JSON, Avro and Protobuf.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace keyway {

// Each step of the path is a name, an index or '*'. The step into an array may be left out, and
// then any of its items can match.
struct field_condition {
  std::string path;
  std::string value;
};

// This is what a schema or a record shows about a condition's field. A later value overrides an
// earlier value.
enum class field_finding : std::uint8_t { absent, of_another_type, present };

// Returns the rest of `path` after the step `name`, which may itself contain dots.
[[nodiscard]] inline std::optional<std::string_view> path_after(std::string_view path,
                                                                std::string_view name) noexcept {
  if (path == "*" || path.starts_with("*.")) name = "*";
  if (path.empty() || !path.starts_with(name)) return std::nullopt;
  if (path.size() == name.size()) return std::string_view();
  return path[name.size()] == '.' ? std::optional(path.substr(name.size() + 1)) : std::nullopt;
}

}  // namespace keyway
