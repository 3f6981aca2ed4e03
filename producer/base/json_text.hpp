// JSON, read in place. simdjson cannot do this job: it refuses a whole row whose strings are not
// UTF-8, and kcat -J copies binary keys and values into its strings as they are.
#pragma once

#include <cstddef>
#include <deque>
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

// Both as written, with any quotes. The items of an array have no name.
struct json_member {
  std::string_view name;
  std::string_view value;
};

[[nodiscard]] constexpr bool is_json_space(char letter) noexcept {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

// Checks the value at the start of `text` and returns it. Refills `members` with its own, as far as
// it gets. Throws bad_json.
std::string_view parse_json(std::string_view text, std::vector<json_member>& members);

// The length of the value at the start of `text` by its quotes and brackets alone, so that a
// malformed one has a length too. It is npos if more text could change it.
[[nodiscard]] std::size_t json_extent(std::string_view text) noexcept;

// A string's contents, or any other value without its spacing. The result points into `value` or
// `storage`. Throws bad_json.
[[nodiscard]] std::string_view json_contents(std::string_view value,
                                             std::deque<std::string>& storage);

// The value at a path such as "a.b.0" below `members`, or nothing. The path goes on into a string
// that holds JSON. Throws bad_json.
[[nodiscard]] std::string_view json_at(const std::vector<json_member>& members,
                                       std::string_view path, std::deque<std::string>& storage);

}  // namespace keyway
