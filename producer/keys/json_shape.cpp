#include "keys/json_shape.hpp"

#include <algorithm>

namespace keyway {
namespace {

// Each of these returns the position after a value. A result past `limit` means that it is
// malformed.

// `at` is the position after the opening quote.
KEYWAY_TUNED std::size_t end_of_string(const char* text, std::size_t at,
                                       std::size_t limit) noexcept {
  while (at < limit) {
    // The search is for a quote that follows no backslash, or for a backslash that follows one.
    const wide::bytes is_escaped = wide::at(text + at - 1) == '\\';
    const std::uint32_t stops =
        wide::mask(wide::at(text + at) == ((is_escaped & ('"' ^ '\\')) ^ '"'));
    if (stops == 0) {
      at += wide::size;
      continue;
    }
    at += wide::first_bit(stops);
    if (text[at] == '"') [[likely]]
      return at + 1;
    // This backslash is escaped, so it does not escape the next byte.
    if (text[at + 1] == '"') return at + 2;
    at += 2;
  }
  return limit + 1;
}

KEYWAY_TUNED std::size_t end_of_value(const char* text, std::size_t at, std::size_t limit) {
  if (text[at] == '"') return end_of_string(text, at + 1, limit);
  const wide::bytes bytes = wide::at(text + at);
  const std::size_t digits =
      wide::first_bit(~std::uint64_t{wide::mask((bytes >= '0') & (bytes <= '9'))});
  if (const char next = text[at + digits]; digits > 0 && (next == ',' || next == '}')) [[likely]]
    return at + digits;
  return at + std::min(json_member_size({text + at, limit - at}), limit + 1 - at);
}

}  // namespace

std::optional<json_shape> json_shape::of(std::string_view line,
                                         std::span<const json_member> members) {
  json_shape shape;
  std::string_view rest = line;
  for (const json_member& member : members) {
    if (!shape.add_steps({rest.begin(), member.value.begin()}, true)) return std::nullopt;
    shape.member_steps_.push_back(shape.steps_.size() - 1);
    rest = {member.value.end(), line.end()};
  }
  if (!shape.add_steps(rest, false)) return std::nullopt;
  shape.ends_.resize(shape.steps_.size() + 1);
  return shape;
}

bool json_shape::add_steps(std::string_view fixed, bool has_value) {
  while (!fixed.empty() && steps_.size() < most_steps) {
    step& next = steps_.emplace_back();
    next.size = static_cast<std::uint32_t>(fixed.copy(next.text.data(), next.text.size()));
    fixed.remove_prefix(next.size);
    next.has_value = has_value && fixed.empty();
  }
  return fixed.empty();
}

// Each step is taken in every line before the next step is, so that no work waits for the last.
KEYWAY_TUNED [[gnu::flatten]] void json_shape::match(std::string_view text,
                                                     std::span<const std::uint32_t> starts) {
  const char* const bytes = text_ = text.data();
  starts_ = starts;
  std::ranges::copy(starts, ends_.front().begin());
  for (std::size_t taken = 0; taken < steps_.size(); ++taken) {
    const wide::bytes fixed = wide::at(steps_[taken].text.data());
    const std::size_t size = steps_[taken].size;
    const bool has_value = steps_[taken].has_value;
    const auto needed = static_cast<std::uint32_t>((std::uint64_t{1} << size) - 1);
    const line_positions& before = ends_[taken];
    line_positions& after = ends_[taken + 1];
    for (std::size_t line = 0; line + 1 < starts.size(); ++line) {
      const std::size_t limit = starts[line + 1];
      std::size_t at = before[line];
      if (at >= limit || (~wide::mask(wide::at(bytes + at) == fixed) & needed) != 0) [[unlikely]] {
        at = limit + 1;
      } else {
        at = has_value ? end_of_value(bytes, at + size, limit) : at + size;
      }
      after[line] = static_cast<std::uint32_t>(at);
    }
  }
}

}  // namespace keyway
