#include "commands/audit/export_times.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {

void export_times::note_doubt(const record_time& time, const key_places& places) {
  if (time.month_first == record_time::unreadable) ++unread_month_first_;
  if (time.day_first == record_time::unreadable) ++unread_day_first_;
  if (day_first_ || time.month_first == time.day_first) return;
  day_first_.emplace();
  for (const key_place& place : places.all()) day_first_->push_back(place.when);
}

void export_times::note_example(std::string_view unread) {
  if (example_.empty() && !unread.empty()) example_ = quoted_key(unread);
}

std::optional<std::string> export_times::settle(std::optional<date_order> given,
                                                key_places& places) const {
  const bool is_day_first =
      given ? given == date_order::day_first : unread_day_first_ < unread_month_first_;
  const std::uint64_t unread = is_day_first ? unread_day_first_ : unread_month_first_;
  if (unread == 0 && (given || !day_first_ || unread_day_first_ != unread_month_first_)) {
    if (is_day_first && day_first_) places.set_times(*day_first_);
    return std::nullopt;
  }
  places.set_times({});
  if (unread == 0) {
    return "the dates could have the month or the day first, so no time was used: give "
           "--date-order mdy or dmy";
  }
  if (example_.empty()) {
    return fmt::format(
        "{} cannot have the {} first, so no time was used: correct the dates or --date-order",
        counted(unread, "date"), is_day_first ? "day" : "month");
  }
  return fmt::format(
      "{} could not be read, such as {}, so no time was used: write the times in ISO 8601 or as "
      "milliseconds since 1970, or change --time-field",
      counted(unread, "time"), example_);
}

}  // namespace keyway
