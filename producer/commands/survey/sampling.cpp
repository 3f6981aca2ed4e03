#include "commands/survey/sampling.hpp"

#include "base/clock.hpp"
#include "kafka/topic/record_check.hpp"
#include "kafka/topic/sample.hpp"

namespace keyway {
namespace {

// Each estimate comes from one batch near the end of the topic's largest partition.
void weigh_records(cluster_reader& cluster, std::span<sample_plan> plans,
                   const std::function<void()>& on_tick) {
  constexpr std::size_t framing = 12;
  std::vector<volume> tails(plans.size());
  std::vector<read_job> jobs;
  for (std::size_t at = 0; at < plans.size(); ++at) {
    if (offsets_in(plans[at].ranges) == 0) continue;
    offset_range tail = std::ranges::max(plans[at].ranges, {}, &offset_range::size);
    tail.begin = std::max(tail.begin, tail.end - 100);
    const auto weigh = [&own = tails[at]](std::int32_t, const record_view& record) {
      own += {.records = 1, .load = record.size_with_headers() + framing};
    };
    jobs.emplace_back(plans[at].watched->topic, std::vector{tail}, weigh, 1).wants_one_batch = true;
  }
  cluster.read(jobs, on_tick);
  for (std::size_t at = 0; at < plans.size(); ++at) {
    if (tails[at].records > 0) plans[at].bytes_per_offset = tails[at].load / tails[at].records;
  }
}

void probe_searches(cluster_reader& cluster, std::span<sample_plan> plans,
                    std::span<sample_search> searches, const std::function<void()>& on_tick) {
  std::vector<read_job> jobs;
  for (std::size_t at = 0; at < plans.size(); ++at) {
    const std::optional<offset_range> probe = searches[at].probe();
    if (!probe) continue;
    const auto take = [&own = searches[at]](std::int32_t, const record_view& record) {
      own.take_probed(record);
    };
    jobs.emplace_back(plans[at].watched->topic, std::vector{*probe}, take, 1).wants_one_batch =
        true;
  }
  cluster.read(jobs, on_tick);
}

// Returns the ranges before the sample in which a lagging group may have only markers left.
std::vector<offset_range> gaps_before(const sample_plan& plan, const record_sample& sample) {
  const watched_topic& watched = *plan.watched;
  std::vector<offset_range> gaps;
  for (const offset_range& range : plan.ranges) {
    if (sample.last_record(range.partition) >= 0) continue;
    const auto at = static_cast<std::size_t>(range.partition);
    offset_range gap{.partition = range.partition, .begin = range.begin, .end = range.begin};
    for (const topic_group& group : watched.second.groups.readers) {
      const std::int64_t next = std::max(group.commits[at], watched.starts[at]);
      if (group.commits[at] >= 0 && range.end - next <= record_check::most_offsets)
        gap.begin = std::min(gap.begin, next);
    }
    if (gap.size() > 0) gaps.push_back(gap);
  }
  return gaps;
}

}  // namespace

std::uint64_t fair_share(std::vector<std::uint64_t> wants, std::uint64_t budget) {
  std::ranges::sort(wants);
  for (std::size_t at = 0; at < wants.size(); ++at) {
    const std::uint64_t level = budget / (wants.size() - at);
    if (wants[at] > level) return level;
    budget -= wants[at];
  }
  return UINT64_MAX;
}

std::vector<sample_plan> plan_samples(cluster_reader& cluster, std::span<watched_topic> topics,
                                      std::uint64_t most_offsets,
                                      const progress_handler& on_progress) {
  // Fewer records than this would show nothing, so a topic rather goes unread.
  constexpr std::uint64_t least_offsets = 100;
  const auto show = [&] {
    on_progress({.stage = "choosing the samples", .records = 0, .share = 0});
  };
  std::vector<sample_plan> plans;
  for (watched_topic& each : topics) {
    sample_plan& plan = plans.emplace_back(sample_plan{.watched = &each});
    for (std::size_t at = 0; !each.topic.failure && at < each.starts.size(); ++at) {
      const std::int64_t end = each.first.ends[at];
      plan.ranges.push_back({static_cast<std::int32_t>(at), std::min(each.starts[at], end), end});
    }
  }
  weigh_records(cluster, plans, show);

  std::vector<std::uint64_t> wants;
  wants.reserve(plans.size());
  for (const sample_plan& plan : plans)
    wants.push_back(std::min(offsets_in(plan.ranges), most_offsets) * plan.bytes_per_offset);
  // The rest of the budget is for batches that start before their range, and for poor estimates.
  const std::uint64_t level = fair_share(wants, cluster.bytes_left() / 4 * 3);
  std::vector<sample_search> searches;
  const std::int64_t now = wall_clock_ms();
  for (std::size_t at = 0; at < plans.size(); ++at) {
    sample_plan& plan = plans[at];
    const std::uint64_t allowed =
        std::min(most_offsets, std::max(level / plan.bytes_per_offset, least_offsets));
    plan.is_whole = offsets_in(plan.ranges) <= allowed;
    plan.is_cut_by_budget = !plan.is_whole && allowed < most_offsets;
    searches.emplace_back(plan.ranges, allowed, now);
  }
  for (std::vector<std::size_t> asked{0}; !asked.empty(); show()) {
    asked.clear();
    std::vector<offsets_job> jobs;
    for (std::size_t at = 0; at < plans.size(); ++at) {
      const std::optional<std::int64_t> time = searches[at].next_time();
      if (!time || plans[at].watched->topic.failure) continue;
      asked.push_back(at);
      jobs.emplace_back(plans[at].watched->topic, *time);
    }
    cluster.ask(jobs);
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      if (!jobs[at].topic->failure) searches[asked[at]].take(jobs[at].time, jobs[at].offsets);
    }
  }
  probe_searches(cluster, plans, searches, show);
  for (std::size_t at = 0; at < plans.size(); ++at) plans[at].ranges = searches[at].ranges();
  return plans;
}

record_sample::record_sample(const sample_plan& plan)
    : memory_((std::size_t{32} << 20U) + (512 * offsets_in(plan.ranges))),
      places_(std::make_shared<key_places>(memory_)),
      last_records_(plan.ranges.size(), -1) {}

void record_sample::add(std::int32_t partition, const record_view& record) {
  const key_view key = record.key ? key_view(*record.key) : key_view();
  places_->add(key, partition_id(partition), 1, record.timestamp, record.size(), record.offset);
  records_.push_back({.offset = record.offset,
                      .timestamp = record.timestamp,
                      .bytes = record.size(),
                      .key = record.key ? places_->keys().find(key) : null_key_id,
                      .partition = partition});
  note(partition, record.offset);
}

void record_sample::note(std::int32_t partition, std::int64_t offset) {
  last_records_[static_cast<std::size_t>(partition)] = offset;
}

std::shared_ptr<key_places> record_sample::places_since(std::int64_t time) const {
  auto later = std::make_shared<key_places>(memory_);
  for (const entry& each : records_) {
    if (each.timestamp < time) continue;
    later->add(places_->keys().key(each.key), partition_id(each.partition), 1, each.timestamp,
               each.bytes, each.offset);
  }
  return later;
}

std::size_t next_wave(std::span<const sample_plan> plans) {
  constexpr std::size_t most_topics = 64;
  constexpr std::uint64_t most_bytes = 96U << 20U;
  constexpr std::uint64_t bytes_of_a_record = 300;
  std::uint64_t bytes = 0;
  std::size_t count = 0;
  for (; count < std::min(plans.size(), most_topics); ++count) {
    // The key could be the whole record.
    bytes += offsets_in(plans[count].ranges) * (bytes_of_a_record + plans[count].bytes_per_offset);
    if (bytes > most_bytes && count > 0) break;
  }
  return count;
}

std::vector<record_sample> read_samples(cluster_reader& cluster, std::span<const sample_plan> plans,
                                        const std::function<void()>& on_tick) {
  std::vector<record_sample> samples(plans.begin(), plans.end());
  std::vector<read_job> jobs;
  std::vector<cluster_topic*> topics;
  for (std::size_t at = 0; at < plans.size(); ++at) {
    cluster_topic* topic = topics.emplace_back(&plans[at].watched->topic);
    const auto add = [&sample = samples[at], topic](std::int32_t partition,
                                                    const record_view& record) {
      try {
        sample.add(partition, record);
      } catch (const too_many_keys&) {
        topic->failure = {.cause = unread_cause::too_large};
      }
    };
    jobs.emplace_back(*topic, plans[at].ranges, add, plans[at].bytes_per_offset);
  }
  cluster.read(jobs, on_tick);
  for (std::size_t at = 0; at < plans.size(); ++at) {
    if (topics[at]->failure) continue;
    jobs[at].ranges = gaps_before(plans[at], samples[at]);
    jobs[at].visit = [&sample = samples[at]](std::int32_t partition, const record_view& record) {
      sample.note(partition, record.offset);
    };
  }
  cluster.read(jobs, on_tick);
  // A fetch names its topic, so only this shows that the records are not those of a new topic.
  cluster.refresh(topics);
  return samples;
}

bool has_record_left(const record_sample& sample, std::int32_t partition, std::int64_t begin,
                     std::int64_t end) {
  return end - begin > record_check::most_offsets || sample.last_record(partition) >= begin;
}

}  // namespace keyway
