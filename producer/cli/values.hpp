// Parses the values of flags.
// A bad value throws std::invalid_argument with the flag, the cause and the remedy.
#pragma once

#include <chrono>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// Throws "FLAG TEXT: REMEDY", with a long text cut short.
[[noreturn]] void refuse_value(std::string_view flag, std::string_view text,
                               std::string_view remedy);

[[nodiscard]] std::uint64_t parse_number(std::string_view flag, std::string_view text,
                                         std::uint64_t min, std::uint64_t max);

[[nodiscard]] double parse_real(std::string_view flag, std::string_view text, double min,
                                double max);

// Accepts 30%, 0.3 or 30. A bare number above 1 can only be a percentage.
[[nodiscard]] double parse_share(std::string_view flag, std::string_view text);

// Accepts a factor such as 2 or 2x, or an increase such as 100%.
[[nodiscard]] double parse_factor(std::string_view flag, std::string_view text);

// Accepts bytes, or a number with K, M, G or T. These are powers of 1024 however they are spelled.
[[nodiscard]] std::size_t parse_size(std::string_view flag, std::string_view text, std::size_t min);

// Accepts 500ms, 30s, 15m, 2h or 7d, and returns no value for text that is not a duration.
[[nodiscard]] std::optional<std::chrono::milliseconds> duration_in(std::string_view text);
// A bare number is seconds.
[[nodiscard]] std::chrono::milliseconds parse_duration(std::string_view flag,
                                                       std::string_view text);

[[nodiscard]] std::string parse_topic(const std::string& text);

[[nodiscard]] partition_count parse_count(std::string_view flag, std::string_view text);

// Returns `count`, or throws if the producer or the embedded cluster cannot handle it.
[[nodiscard]] partition_count producible(std::string_view flag, partition_count count,
                                         bool is_real_cluster);

// Returns `start`, followed by the counts in each --to value, such as 16, 16,24 or 13..64.
[[nodiscard]] std::vector<partition_count> parse_growth(partition_count start,
                                                        const std::vector<std::string>& targets);

// Returns the index of `text` in `names`.
[[nodiscard]] std::size_t parse_choice(std::string_view flag, std::string_view text,
                                       std::span<const std::string_view> names);

}  // namespace keyway
