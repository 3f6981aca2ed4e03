#include "strategies/key_part.hpp"

#include <algorithm>
#include <stdexcept>

namespace keyway {

byte_range parse_byte_range(std::string_view text) {
  constexpr std::uint64_t max_offset = 1U << 30U;
  const auto offset = [](std::string_view digits) -> std::size_t {
    const auto value = parse_unsigned(digits);
    if (!value || *value > max_offset) {
      throw std::invalid_argument(
          "write START..END or START.., as in 0..8 or 0..-8, with offsets up to " +
          std::to_string(max_offset));
    }
    return *value;
  };
  const std::size_t dots = text.find("..");
  byte_range range{.start = offset(dots == std::string_view::npos ? "" : text.substr(0, dots))};
  const std::string_view end = text.substr(dots + 2);
  if (end.starts_with('-')) range.dropped = offset(end.substr(1));
  if (!end.empty() && range.dropped == 0) range.end = offset(end);
  if (range.end <= range.start) {
    throw std::invalid_argument(
        "the range is empty: END is exclusive, so make it greater than START");
  }
  return range;
}

key_part::key_part(const setup& settings)
    : range_(parse_byte_range(settings.given(range_option.name).value_or("0.."))),
      delimiter_(percent_decode(settings.given(delimiter_option.name).value_or(""))) {}

bool key_part::is_whole_key() const noexcept {
  return range_.start == 0 && range_.end == std::string_view::npos && range_.dropped == 0 &&
         delimiter_.empty();
}

key_view key_part::of(key_view key) const noexcept {
  std::string_view part = key.text();
  part.remove_suffix(part.size() - std::min(part.size(), range_.end));
  part.remove_suffix(std::min(part.size(), range_.dropped));
  part.remove_prefix(std::min(part.size(), range_.start));
  if (!delimiter_.empty()) {
    part.remove_suffix(part.size() - std::min(part.size(), part.find(delimiter_)));
  }
  return key_view(part);
}

}  // namespace keyway
