#include "scan/topic_places.hpp"

namespace keyway {

void read_places(const topic_access& topic, const std::vector<offset_range>& ranges,
                 read_options options, const progress_handler& on_progress, key_places& seen) {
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
      seen.add(record.key ? key_view(*record.key) : key_view(),
               partition_id(result.range.partition), 1, record.timestamp);
    }
  };
  read_in_parallel(topic, account, options, [&] { return piece_reader(take); });
  require_all_read(account.account(), topic.name());
}

}  // namespace keyway
