#include "decode/decimal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "options/option_text.hpp"

namespace keyway {
namespace {

bool has_sign_bit(char byte) noexcept { return static_cast<std::uint8_t>(byte) >= 0x80; }

void negate(std::string& bytes) noexcept {
  unsigned carry = 1;
  for (char& byte : std::views::reverse(bytes)) {
    carry += static_cast<std::uint8_t>(~byte);
    byte = static_cast<char>(carry);
    carry >>= 8U;
  }
}

bool take_minus(std::string_view& text) noexcept {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

}  // namespace

std::optional<decimal> parse_decimal(std::string_view text) {
  decimal number;
  number.is_negative = take_minus(text);
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    const bool is_small = take_minus(power);
    const auto size = parse_unsigned(power);
    if (!size || *size > INT32_MAX) return std::nullopt;
    number.exponent = static_cast<std::int64_t>(*size) * (is_small ? -1 : 1);
    text = text.substr(0, mark);
  }
  std::string& digits = number.digits = text;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    number.exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  for (; digits.ends_with('0'); digits.pop_back()) ++number.exponent;
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.empty() ? decimal() : number;
}

std::optional<std::string> decimal::unscaled(std::int64_t scale) const {
  const std::int64_t zeros = digits.empty() ? 0 : exponent + scale;
  if (zeros < 0 || zeros + std::ssize(digits) > max_decimal_digits) return std::nullopt;
  const std::string all = digits + std::string(static_cast<std::size_t>(zeros), '0');
  std::string bytes((all.size() / 2) + 2, '\0');
  for (const char digit : all) {
    auto carry = static_cast<unsigned>(digit - '0');
    for (char& byte : std::views::reverse(bytes)) {
      carry += 10U * static_cast<std::uint8_t>(byte);
      byte = static_cast<char>(carry);
      carry >>= 8U;
    }
  }
  if (is_negative) negate(bytes);
  return std::string(shortest_unscaled(bytes));
}

std::optional<std::int64_t> decimal::integer() const {
  const auto bytes = unscaled(0);
  if (!bytes || bytes->size() > sizeof(std::int64_t)) return std::nullopt;
  std::uint64_t number = is_negative ? UINT64_MAX : 0;
  for (const char byte : *bytes) number = (number << 8U) | static_cast<std::uint8_t>(byte);
  return static_cast<std::int64_t>(number);
}

std::string real_json(double number, bool is_float) {
  if (std::isnan(number)) return "\"NaN\"";
  if (std::isinf(number)) return number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  return is_float ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

std::string_view shortest_unscaled(std::string_view bytes) noexcept {
  while (bytes.size() > 1 && bytes[0] == (has_sign_bit(bytes[1]) ? '\xff' : '\0'))
    bytes.remove_prefix(1);
  return bytes;
}

std::optional<std::string> decimal_text(std::string_view unscaled, std::int64_t scale) {
  unscaled = shortest_unscaled(unscaled);
  if (unscaled.empty() || std::ssize(unscaled) > max_decimal_digits / 2) return std::nullopt;
  std::string size(unscaled);
  const bool is_negative = has_sign_bit(size[0]);
  if (is_negative) negate(size);
  std::string text;
  for (std::int64_t place = 0; place <= scale || size.find_first_not_of('\0') != std::string::npos;
       ++place) {
    unsigned rest = 0;
    for (char& byte : size) {
      rest = (rest << 8U) | static_cast<std::uint8_t>(byte);
      byte = static_cast<char>(rest / 10);
      rest %= 10;
    }
    if (place == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + rest);
  }
  if (is_negative) text += '-';
  std::ranges::reverse(text);
  return text;
}

}  // namespace keyway
