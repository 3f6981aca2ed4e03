#include "cli/live_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/audit.hpp"
#include "cli/values.hpp"
#include "report/audit_text.hpp"
#include "report/text.hpp"
#include "scan/topic_places.hpp"
#include "scan/watch.hpp"

namespace keyway {

std::vector<argument> live_plan::arguments() {
  std::vector<argument> all = source_.arguments();
  std::ranges::move(sample_.arguments(), std::back_inserter(all));
  all.push_back(
      single("--watch", "DURATION", watch_,
             "With -b: how long to measure rates and commits (default 2s, or 6s if there is lag)"));
  std::ranges::move(source_.fetch_arguments(), std::back_inserter(all));
  return all;
}

bool live_plan::load() {
  choice_ = sample_.choice();
  if (watch_) watch_time_ = parse_duration("--watch", *watch_);
  const bool is_live = source_.load();
  if (!is_live && (sample_.is_given() || watch_))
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

void live_plan::find_todays_partitioner(question& asked, bool is_named,
                                        const progress_handler& on_progress) {
  constexpr std::uint64_t enough_to_audit = 100'000;
  sample_choice newest = choice_;
  newest.most_offsets = std::min(newest.most_offsets.value_or(enough_to_audit), enough_to_audit);
  key_places places;
  read_places(*topic_, sample_of(*topic_, newest).ranges, source_.options(), on_progress, places);
  const partitioner assumed(asked.from_spec.value_or(asked.specs.front()), asked.counts.front());
  const audit_result found = audit(places, {.count = asked.counts.front(), .own = {assumed}});
  const topic_writer* leader = found.leader();
  const auto is_assumed = [&](const auto& each) { return each.source.is_same_as(assumed); };
  const bool is_other =
      leader != nullptr && !is_assumed(*leader) && std::ranges::none_of(leader->alike, is_assumed);
  const bool has_changed = is_other && !asked.from_spec;
  if (has_changed) {
    (is_named ? asked.from_spec.emplace() : asked.specs.front()) = leader->source.spec();
    notes_.push_back(
        fmt::format("starting from {}, which has placed the newest keys; "
                    "--from-partitioner overrides that",
                    leader->source.spec()));
  }
  const bool is_mixed =
      found.writers.size() > 1 || (found.unexplained.records > 0 && found.possible.empty());
  if (!is_mixed && (!is_other || has_changed)) return;
  notes_.push_back("the newest records were placed by " + writers_in_brief(found) +
                   ", so the plan's figures are not quite this topic's: see keyway audit");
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
  topic_sample sample = sample_of(*topic_, choice_);
  std::ranges::move(sample.notes, std::back_inserter(notes_));
  seen_.is_sample_whole = sample.is_whole;
  keys_ = std::make_unique<topic_keys>(*topic_, sample.ranges, source_.options(), weighs_bytes);
  return *keys_;
}

std::vector<std::string> live_plan::conclude(decision& made, std::optional<key_type> shown_type) {
  keys_->describe(seen_);
  std::vector<hot_key*> shown;
  shown.reserve(made.stream.hottest.size());
  for (hot_key& hot : made.stream.hottest) shown.push_back(&hot);
  for (live_partition& partition : seen_.partitions) {
    for (hot_key& hot : partition.top_keys) shown.push_back(&hot);
  }
  try {
    source_.decode_keys(shown, shown_type);
  } catch (const std::runtime_error& failure) {
    notes_.push_back(std::string("keys are shown as bytes: ") + failure.what());
  }
  made.live = std::move(seen_);
  return notes_;
}

}  // namespace keyway
