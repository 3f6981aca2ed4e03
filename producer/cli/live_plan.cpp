#include "cli/live_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/location.hpp"
#include "cli/values.hpp"
#include "kafka/offsets.hpp"
#include "report/text.hpp"
#include "scan/match_line.hpp"
#include "scan/sample.hpp"
#include "scan/watch.hpp"

namespace keyway {
namespace {

// Of the partitions' top keys, the share that `source` puts where they are.
std::optional<double> share_explained(const partitioner& source, const live_topic& seen) {
  const instance asked(source);
  const partition_count count(static_cast<std::int32_t>(seen.partitions.size()));
  std::uint64_t tried = 0;
  std::uint64_t agreed = 0;
  for (std::size_t at = 0; at < seen.partitions.size(); ++at) {
    for (const hot_key& hot : seen.partitions[at].top_keys) {
      const auto home = locate(source, asked, key_view(hot.key), count).partition;
      tried += home ? 1U : 0U;
      agreed += home == partition_id(static_cast<std::int32_t>(at)) ? 1U : 0U;
    }
  }
  return tried == 0 ? std::nullopt : std::optional(share_of(agreed, tried));
}

std::optional<std::string> placement_note(const partitioner& assumed, const live_topic& seen) {
  const double share = share_explained(assumed, seen).value_or(1);
  if (share == 1) return std::nullopt;
  const std::string note = fmt::format(
      "only {} of the partitions' top keys are where {} puts them, so the plan's figures are not "
      "this topic's. ",
      percent(share), shown_spec(assumed.spec()));
  for (const char* spec : {"murmur2", "crc32", "fnv1a"}) {
    if (share_explained(partitioner(spec), seen) == 1.0)
      return note + fmt::format("All are where {0} does: give --partitioner {0} first", spec);
  }
  return note +
         "Give the producers' own as the first --partitioner, or a --since after the last growth";
}

}  // namespace

std::vector<argument> live_plan::arguments() {
  std::vector<argument> all = source_.arguments();
  all.push_back(
      single("--sample", "N", sample_,
             "With -b: read the newest N records (default 1,000,000, and at most about 1 GiB)"));
  all.push_back(single("--since", "TIME", since_,
                       "With -b: read everything since 15m ago, or since 2026-12-25T10:00Z"));
  all.push_back(toggle("--all", reads_all_, "With -b: read the whole topic"));
  all.push_back(
      single("--watch", "DURATION", watch_,
             "With -b: how long to measure rates and commits (default 2s, or 6s if there is lag)"));
  std::ranges::move(source_.fetch_arguments(), std::back_inserter(all));
  return all;
}

bool live_plan::load() {
  const int choices = (since_ ? 1 : 0) + (sample_ ? 1 : 0) + (reads_all_ ? 1 : 0);
  if (choices > 1) throw std::invalid_argument("give only one of --sample, --since and --all");
  if (since_) from_ = bound{.type = bound::kind::time, .value = parse_time("--since", *since_)};
  if (sample_)
    most_offsets_ = static_cast<std::uint64_t>(parse_real("--sample", *sample_, 1, 1e15));
  if (watch_) watch_time_ = parse_duration("--watch", *watch_);
  const bool is_live = source_.load();
  if (!is_live && (choices > 0 || watch_))
    throw std::invalid_argument(
        "--sample, --since, --all and --watch are for a topic: give -b and -t");
  return is_live;
}

partition_count live_plan::connect(const std::string& topic) {
  topic_ = source_.open(topic);
  return topic_->layout().count;
}

void live_plan::watch(const progress_handler& on_progress) {
  watch_result result = watch_topic(*topic_, watch_time_, on_progress);
  seen_ = std::move(result.topic);
  notes_ = std::move(result.notes);
}

void live_plan::complete(question& asked) const {
  constexpr std::size_t most_groups = 3;
  const auto has_rate = [](const consumer_group& group) {
    return group.rate_per_consumer.has_value();
  };
  if (!asked.rate && std::ranges::any_of(asked.groups, has_rate)) {
    if (seen_.rate() == 0)
      throw std::invalid_argument(
          "no record arrived while the topic was watched: give --rate, or a longer --watch");
    asked.rate = seen_.rate();
  }
  if (!asked.groups.empty()) return;
  for (const live_group& group : seen_.groups) {
    const auto method = assignor_called(group.assignor);
    const std::size_t members = group.members ? group.members->size() : 0;
    if (!method || members == 0 || members > max_consumers || asked.groups.size() == most_groups)
      continue;
    asked.groups.push_back(
        {.name = group.name,
         .shape = {.method = *method, .members = static_cast<std::uint32_t>(members)},
         .rate_per_consumer = {}});
  }
}

key_source& live_plan::open_keys(bool weighs_bytes) {
  const partition_count count(static_cast<std::int32_t>(seen_.partitions.size()));
  auto [whole, notes] = ranges_between(*topic_, all_partitions(count), {}, {});
  std::ranges::move(notes, std::back_inserter(notes_));
  std::vector<offset_range> ranges = whole;
  if (from_) ranges = ranges_since(*topic_, whole, from_->value);
  if (!from_ && !reads_all_) ranges = recent_sample(*topic_, whole, most_offsets_);
  seen_.is_sample_whole = ranges == whole;
  keys_ = std::make_unique<topic_keys>(*topic_, ranges, source_.options(), weighs_bytes);
  return *keys_;
}

void live_plan::decode_keys(std::vector<hot_key>& keys, std::optional<key_type> shown_type) const {
  payload_format format({.file = {}, .file_framing = {}, .registry = source_.lookup()}, {});
  payload_decoder decoder(format);
  for (hot_key& hot : keys) append_decoded_key(hot.decoded, hot.key, shown_type, decoder);
}

std::vector<std::string> live_plan::conclude(decision& made, std::optional<key_type> shown_type) {
  keys_->describe(seen_);
  try {
    decode_keys(made.stream.hottest, shown_type);
    for (live_partition& partition : seen_.partitions) decode_keys(partition.top_keys, shown_type);
  } catch (const std::runtime_error& failure) {
    notes_.push_back(std::string("keys are shown as bytes: ") + failure.what());
  }
  if (const auto note = placement_note(made.today().source, seen_)) notes_.push_back(*note);
  made.live = std::move(seen_);
  return notes_;
}

}  // namespace keyway
