// Compares and prints decimal numbers exactly. Unscaled bytes are big-endian two's complement, as
// in Avro.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace keyway {

inline constexpr std::int64_t max_decimal_digits = 1000;

// The value is digits × 10^exponent. The digits have no zero at either end, so 1.50 equals 15e-1.
struct decimal {
  bool is_negative = false;
  std::string digits;
  std::int64_t exponent = 0;

  friend bool operator==(const decimal&, const decimal&) = default;

  // Returns the fewest bytes, or none if the number has more than `scale` places or too many
  // digits.
  [[nodiscard]] std::optional<std::string> unscaled(std::int64_t scale) const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;
};

[[nodiscard]] std::optional<decimal> parse_decimal(std::string_view text);

// Removes the leading bytes that only repeat the sign.
[[nodiscard]] std::string_view shortest_unscaled(std::string_view bytes) noexcept;

// Writes the number with `scale` places. Returns none if it has too many digits.
[[nodiscard]] std::optional<std::string> decimal_text(std::string_view unscaled,
                                                      std::int64_t scale);

// Writes the shortest digits that give the same float or double. NaN and infinity become strings.
[[nodiscard]] std::string real_json(double number, bool is_float);

}  // namespace keyway
