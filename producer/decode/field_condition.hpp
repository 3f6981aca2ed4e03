#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace keyway {

// PATH=VALUE. A step of the path is a name, an index or '*'; an array needs no step, and then any
// of its items will do.
struct field_condition {
  std::string path;
  std::string value;
};

// What a schema or a record says of a condition. A later one outweighs an earlier.
enum class field_finding : std::uint8_t { absent, of_another_type, present };

// What is left of `path` after the step `name`, which may itself hold dots.
[[nodiscard]] inline std::optional<std::string_view> path_after(std::string_view path,
                                                                std::string_view name) noexcept {
  if (path == "*" || path.starts_with("*.")) name = "*";
  if (path.empty() || !path.starts_with(name)) return std::nullopt;
  if (path.size() == name.size()) return std::string_view();
  return path[name.size()] == '.' ? std::optional(path.substr(name.size() + 1)) : std::nullopt;
}

}  // namespace keyway
