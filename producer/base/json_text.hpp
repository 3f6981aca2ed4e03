// Reads JSON in place, without copying it. simdjson cannot do this job, because it refuses strings
// that are not UTF-8, and kcat -J copies binary keys and values into its strings unchanged.
#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

inline constexpr std::size_t max_json_depth = 64;

struct bad_json : std::invalid_argument {
  bad_json(const char* at, const std::string& cause, bool past_limit = false)
      : std::invalid_argument(cause), fault(at), too_deep(past_limit) {}

  const char* fault;
  bool too_deep;
};

// The name and value are as written, with any quotes. The items of an array have no name.
struct json_member {
  std::string_view name;
  std::string_view value;
};

[[nodiscard]] constexpr bool is_json_space(char letter) noexcept {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

// Checks the value at the start of `text` and returns it. `members` receives the value's direct
// members, up to any error. Throws bad_json.
std::string_view parse_json(std::string_view text, std::vector<json_member>& members);

// Checks a member's value at the start of `text`, and returns its size. Returns npos if the value
// is malformed, or has spacing before it.
[[nodiscard]] std::size_t json_member_size(std::string_view text);

// Measures the value at the start of `text` by its quotes and brackets alone, so a malformed value
// has a length too. Returns npos if more text could change the length.
[[nodiscard]] std::size_t json_extent(std::string_view text) noexcept;

// `inside` is the text between a string's quotes. Throws bad_json.
[[nodiscard]] std::string json_without_escapes(std::string_view inside);
[[nodiscard]] std::string json_without_spacing(std::string_view value);

// Returns a string's contents, or any other value without its spacing. The result points into
// `value` or `storage`. Throws bad_json.
[[nodiscard]] inline std::string_view json_contents(std::string_view value,
                                                    std::deque<std::string>& storage) {
  if (value.starts_with('{') || value.starts_with('['))
    return storage.emplace_back(json_without_spacing(value));
  if (!value.starts_with('"')) return value;
  const std::string_view inside = value.substr(1, value.size() - 2);
  if (inside.find('\\') == std::string_view::npos) return inside;
  return storage.emplace_back(json_without_escapes(inside));
}

// Returns the value at a path such as "a.b.0" below `members`, or an empty view. The path continues
// into a string that holds JSON. Throws bad_json.
[[nodiscard]] std::string_view json_at(std::span<const json_member> members, std::string_view path,
                                       std::deque<std::string>& storage);

}  // namespace keyway
