// Reads a record's timestamp in the spellings that exports use. docs/auditing.md lists them.
#pragma once

#include <cstdint>
#include <string_view>

namespace keyway {

// The times are in milliseconds since 1970. They differ only for a date such as 12/01/2026.
struct record_time {
  static constexpr std::int64_t absent = -1;
  static constexpr std::int64_t unreadable = -2;

  std::int64_t month_first = absent;
  std::int64_t day_first = absent;
};

[[nodiscard]] record_time read_record_time(std::string_view text);

}  // namespace keyway
