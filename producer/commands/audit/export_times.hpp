// Decides what the times in an export mean, once all its rows have been seen.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/key_places.hpp"
#include "keys/key_source.hpp"

namespace keyway {

enum class date_order : std::uint8_t { month_first, day_first };

// A date such as 12/01/2026 has two meanings until another row, such as 12/20/2026, rules one out.
// The places get the times with the month first, and this class keeps those with the day first.
class export_times {
 public:
  // Call it for each row, just before the row is added to `places`, and then call note_place().
  void note_row(const record_time& time, const key_places& places) {
    if (time.month_first != time.day_first || time.month_first < record_time::absent) [[unlikely]]
      note_doubt(time, places);
  }
  void note_place(const record_time& time, std::size_t place) {
    if (!day_first_) [[likely]]
      return;
    day_first_->resize(std::max(day_first_->size(), place + 1));
    (*day_first_)[place].add(time_span::at(time.day_first));
  }
  void note_example(std::string_view unread);

  // Gives the places their times. If those are in doubt, it removes them all, and returns the cause
  // and the remedy.
  [[nodiscard]] std::optional<std::string> settle(std::optional<date_order> given,
                                                  key_places& places) const;

 private:
  void note_doubt(const record_time& time, const key_places& places);

  std::uint64_t unread_month_first_ = 0;
  std::uint64_t unread_day_first_ = 0;
  std::string example_;
  std::optional<std::vector<time_span>> day_first_;  // It is unset until the two orders differ.
};

}  // namespace keyway
