#include "growth/barrier.hpp"

#include "kafka/interrupt.hpp"
#include "scan/parallel_read.hpp"

namespace keyway {
namespace {

// Past each partition's last record, aborted or not, as some groups read those too.
std::vector<std::int64_t> ends_of_records(const growing_topic& topic,
                                          const std::vector<std::int64_t>& starts,
                                          const std::vector<std::int64_t>& ends) {
  constexpr std::int64_t most_markers = 64;
  std::vector<std::int64_t> found;
  std::vector<offset_range> tails;
  for (std::size_t at = 0; at < ends.size(); ++at) {
    found.push_back(std::min(ends[at], std::max(starts.at(at), ends[at] - most_markers)));
    if (found[at] < ends[at]) tails.push_back({static_cast<std::int32_t>(at), found[at], ends[at]});
  }
  client_config config = topic.config();
  config.set("isolation.level", "read_uncommitted");
  const topic_access records(config, topic.name(), fetcher_choice::automatic);
  ledger account(tails, {}, {}, {});
  std::mutex mutex;
  const auto take = [&](std::span<const record_view> read, const piece& result) {
    const std::lock_guard lock(mutex);
    std::int64_t& end = found[static_cast<std::size_t>(result.range.partition)];
    if (!read.empty()) end = std::max(end, read.back().offset + 1);
  };
  read_in_parallel(records, account, {.slices = 1, .patience = std::chrono::seconds(10)},
                   [&] { return piece_reader(take); });
  require_all_read(account.account(), topic.name());
  return found;
}

}  // namespace

std::vector<std::int64_t> find_barrier(growing_topic& topic, std::int32_t partitions) {
  const std::vector<std::int64_t> starts = topic.starts(partitions);
  std::vector<std::int64_t> ends = topic.ends(partitions);
  try {
    return ends_of_records(topic, starts, ends);
  } catch (const interrupted&) {
    throw;
  } catch (const std::runtime_error& failure) {
    topic.tell(std::string(failure.what()) + "; the barrier is at the partitions' very ends");
    return ends;
  }
}

}  // namespace keyway
