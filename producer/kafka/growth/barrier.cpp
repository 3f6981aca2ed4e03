#include "kafka/growth/barrier.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "kafka/topic/growth_facts.hpp"
#include "kafka/topic/parallel_read.hpp"

namespace keyway {
namespace {

// Aborted records count too, because a group with read_uncommitted consumes them.
std::vector<std::int64_t> ends_of_records(const growing_topic& topic,
                                          const std::vector<std::int64_t>& starts,
                                          const std::vector<std::int64_t>& ends) {
  constexpr std::int64_t most_markers = 64;
  std::vector<std::int64_t> barrier;
  std::vector<offset_range> tails;
  for (std::size_t at = 0; at < ends.size(); ++at) {
    barrier.push_back(std::min(ends[at], std::max(starts.at(at), ends[at] - most_markers)));
    if (barrier[at] < ends[at])
      tails.push_back({static_cast<std::int32_t>(at), barrier[at], ends[at]});
  }
  client_config config = topic.records().current_config();
  config.set("isolation.level", "read_uncommitted");
  const auto raise = [&](std::int32_t partition, const record_view& record) {
    std::int64_t& end = barrier[static_cast<std::size_t>(partition)];
    end = std::max(end, record.offset + 1);
  };
  for_each_record(topic_access(config, topic.name(), fetcher_choice::automatic), tails, raise,
                  {.slices = 1, .patience = std::chrono::seconds(10)});
  return barrier;
}

// This is the fallback for logins with which the leaders' log end offsets cannot be read.
replicated_ends await_in_sync_replicas(growing_topic& topic, std::int32_t partitions) {
  replicated_ends ends;
  for (waiting_voice voice(topic);; ends.may_be_low = true) {
    const topic_conditions conditions = replication_of(topic.records());
    const std::vector<std::int32_t>& below = conditions.below_min_in_sync;
    ends.may_be_low |= !conditions.unanswered.empty();
    if (below.empty() || below.front() >= partitions) break;
    voice.wait_for(fmt::format("partition {} to have min.insync.replicas again", below.front()));
  }
  ends.offsets = topic.ends(partitions);
  return ends;
}

}  // namespace

replicated_ends await_replication(growing_topic& topic, std::int32_t partitions) {
  std::optional<std::vector<std::int64_t>> wanted = topic.log_ends(partitions);
  if (!wanted) return await_in_sync_replicas(topic, partitions);
  const auto start = std::chrono::steady_clock::now();
  for (waiting_voice voice(topic);;) {
    std::vector<std::int64_t> ends = topic.ends(partitions);
    const auto behind = std::ranges::mismatch(ends, *wanted, std::greater_equal()).in1;
    const std::vector<std::int32_t> unheard = topic.records().layout().unheard;
    if (!unheard.empty()) {
      voice.wait_for(
          fmt::format("broker {} to answer or to be fenced, because it may know of newer leaders",
                      unheard.front()));
      wanted = topic.log_ends(partitions).value_or(*wanted);
      continue;
    }
    if (behind == ends.end()) return {.offsets = std::move(ends)};
    // Healthy followers are also a moment behind, so the first second passes without a message.
    if (std::chrono::steady_clock::now() - start < std::chrono::seconds(1)) {
      sleep_for(std::chrono::milliseconds(20));
    } else {
      voice.wait_for(fmt::format(
          "the followers of partition {} to copy its leader's records; check that its brokers are "
          "up and in sync",
          behind - ends.begin()));
    }
    // A new leader may lack records that the old leader had.
    const std::vector<std::int64_t> now = topic.log_ends(partitions).value_or(*wanted);
    std::ranges::transform(*wanted, now, wanted->begin(), std::ranges::min);
  }
}

std::vector<std::int64_t> find_barrier(growing_topic& topic,
                                       const std::vector<std::int64_t>& ends) {
  const std::vector<std::int64_t> starts = topic.starts(static_cast<std::int32_t>(ends.size()));
  try {
    return ends_of_records(topic, starts, ends);
  } catch (const interrupted&) {
    throw;
  } catch (const std::runtime_error& failure) {
    topic.tell(std::string(failure.what()) +
               ". The barrier will therefore include any final transaction markers");
    return ends;
  }
}

}  // namespace keyway
