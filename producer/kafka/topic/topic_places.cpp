#include "kafka/topic/topic_places.hpp"

#include <fmt/core.h>

namespace keyway {

bool read_places(const topic_access& topic, const std::vector<offset_range>& ranges,
                 read_options options, const progress_handler& on_progress, key_places& seen,
                 std::int64_t since) {
  ledger account(ranges, {}, {}, {});
  options.on_tick = [&] {
    on_progress({.stage = "reading keys",
                 .records = account.tally().read,
                 .share = share_of(account.offsets_passed(), offsets_in(ranges))});
  };
  std::mutex mutex;
  const auto take = [&](std::span<const record_view> records, piece& result) {
    result.tally.read = records.size();
    const std::lock_guard lock(mutex);
    for (const record_view& record : records) {
      if (record.timestamp < since) continue;
      seen.add(record.key ? key_view(*record.key) : key_view(),
               partition_id(result.range.partition), 1, record.timestamp,
               record.key.value_or("").size() + record.value.value_or("").size(), record.offset);
    }
  };
  read_in_parallel(topic, account, options, [&] { return piece_reader(take); });
  require_all_read(account.account(), topic.name());
  return account.account().unread.empty();
}

void require_records(const key_places& seen, const topic_access& topic, const topic_sample& sample,
                     std::string_view purpose) {
  if (!seen.all().empty()) return;
  throw std::invalid_argument(
      sample.is_whole
          ? fmt::format("topic {} is empty, so it has no record to {}", topic.name(), purpose)
          : fmt::format("topic {} has no record to {} in that sample: widen --since or --sample",
                        topic.name(), purpose));
}

}  // namespace keyway
