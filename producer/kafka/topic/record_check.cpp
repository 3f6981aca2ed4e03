#include "kafka/topic/record_check.hpp"

namespace keyway {

bool record_check::has_record(std::int32_t partition, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t most_offsets = 10'000;
  if (end - begin > most_offsets) return true;
  const auto [known, is_new] = answers_.try_emplace({partition, begin, end}, false);
  bool& found = known->second;
  if (!is_new) return found;
  const record_sink note = [&](std::span<const record_view> records, std::int64_t next) {
    found = !records.empty() && records.front().offset < end;
    begin = next;
    return records.empty() && next < end;
  };
  try {
    while (!found && begin < end && std::chrono::steady_clock::now() < deadline_)
      fetcher_->fetch(partition, begin, note);
  } catch (const fetch_failure&) {
    return found = true;
  }
  return found = found || begin < end;
}

}  // namespace keyway
