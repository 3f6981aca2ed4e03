#include "kafka/topic/record_check.hpp"

namespace keyway {

bool record_check::has_record(std::int32_t partition, std::int64_t begin, std::int64_t end) {
  if (end - begin > most_offsets) return true;
  const auto [known, is_new] = answers_.try_emplace({partition, begin, end}, false);
  bool& has_one = known->second;
  if (!is_new) return has_one;
  const record_sink note = [&](std::span<const record_view> records, std::int64_t next) {
    has_one = !records.empty() && records.front().offset < end;
    begin = next;
    return records.empty() && next < end;
  };
  try {
    while (!has_one && begin < end && std::chrono::steady_clock::now() < deadline_)
      fetcher_->fetch(partition, begin, note);
  } catch (const fetch_failure&) {
    return has_one = true;
  }
  return has_one = has_one || begin < end;
}

}  // namespace keyway
