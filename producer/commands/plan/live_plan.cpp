#include "commands/plan/live_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "cli/values.hpp"
#include "findings/audit_words.hpp"
#include "kafka/reader/growth_log.hpp"
#include "kafka/topic/growth_facts.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "kafka/topic/watch.hpp"

namespace keyway {
namespace {

std::shared_ptr<key_places> places_with_order(std::size_t memory) {
  auto places = std::make_shared<key_places>(memory);
  places->keep_order();
  return places;
}

}  // namespace

std::vector<argument> live_plan::arguments() {
  std::vector<argument> all = source_.arguments();
  std::ranges::move(source_.key_schema().arguments(), std::back_inserter(all));
  for (const argument& flag : sample_.arguments()) all.push_back(remembered(flag, typed_.sample));
  all.push_back(
      single("--watch", "DURATION", watch_,
             "With -b: how long to measure rates and commits (default 2s, or 6s if there is lag)"));
  all.push_back(remembered(state_topic_argument(state_topic_), typed_.growth));
  std::ranges::move(source_.fetch_arguments(), std::back_inserter(all));
  return all;
}

bool live_plan::load(bool needs_cluster) {
  choice_ = sample_.choice();
  if (watch_) watch_time_ = parse_duration("--watch", *watch_);
  const bool is_live = source_.load(needs_cluster);
  typed_.has_cluster = is_live;
  typed_.cluster = source_.typed().words;
  typed_.omits_secrets = source_.typed().omits_secrets;
  if (!is_live && (sample_.is_given() || watch_ || state_topic_)) {
    throw std::invalid_argument(
        "--sample, --since, --all, --watch and --state-topic need a live topic: give -b and -t");
  }
  return is_live;
}

partition_count live_plan::connect(const std::string& topic) {
  state_topic_ = parse_state_topic(state_topic_, topic);
  topic_ = source_.open(topic);
  return topic_->layout().count;
}

std::shared_ptr<key_places> live_plan::read_sample(std::size_t memory,
                                                   const progress_handler& on_progress) {
  for (bool is_cut = false;; is_cut = true) {
    sampled_ = sample_of(*topic_, choice_);
    auto places = places_with_order(memory);
    try {
      if (!read_places(*topic_, sampled_.ranges, source_.options(), on_progress, *places))
        notes_.emplace_back("retention deleted some of the oldest records before they were read");
    } catch (const too_many_keys&) {
      std::uint64_t records = 0;
      for (const key_place& place : places->all()) records += place.records;
      choice_.most_offsets = std::min(records, offsets_in(sampled_.ranges)) * 3 / 4;
      if (choice_.most_offsets > 0) continue;
      throw std::invalid_argument("the topic's newest key does not fit in --memory: raise it");
    }
    require_records(*places, *topic_, sampled_, "plan on");
    std::ranges::copy(sampled_.notes, std::back_inserter(notes_));
    if (!is_cut) return places;
    const std::uint64_t kept = offsets_in(sampled_.ranges);
    notes_.push_back("the sample's keys do not fit in --memory, so the plan uses only its newest " +
                     counted(kept, "record"));
    typed_.sample = {"--sample", std::to_string(kept)};
    return places;
  }
}

live_evidence live_plan::observe(const question& flags, const progress_handler& on_progress) {
  const std::string state_topic = state_topic_.value_or(default_state_topic);
  const recorded_partitioners recorded = read_recorded_partitioners(*topic_, state_topic);
  // The audit and place_keys() need the other half.
  const std::size_t memory = flags.run.memory / 2;
  const auto places_since = [&](std::int64_t since) {
    auto places = places_with_order(memory);
    read_places(*topic_, ranges_since(*topic_, sampled_.ranges, since), source_.options(),
                on_progress, *places, since);
    return places;
  };
  live_evidence live = audit_sample(read_sample(memory, on_progress),
                                    {.count = flags.counts.front(),
                                     .own = recorded.after({flags.today()}),
                                     .has_registry = source_.registry() != nullptr},
                                    places_since);
  recorded.note_failure(live.current.written, notes_);
  if (live.writer.spec) {
    notes_.push_back(
        fmt::format("the plan is starting from {}, because the newest records were placed by {}",
                    shown_spec(*live.writer.spec, 64),
                    live.current.written.writers.empty() ? "it, although that may be chance"
                                                         : writers_in_brief(live.current.written)));
  }
  watch_result result = watch_topic(*topic_, watch_time_, on_progress);
  std::ranges::move(result.notes, std::back_inserter(notes_));
  live.topic = std::move(result.topic);
  live.topic.is_sample_whole = sampled_.is_whole && !live.changeover;
  live.conditions = conditions_of(*topic_, state_topic);
  live.now = wall_clock_ms();
  return live;
}

question live_plan::question_for(question request, const live_evidence& live) const {
  constexpr std::size_t most_groups = 3;
  const live_topic& topic = live.topic;
  request.flags = typed_;
  if (live.writer.spec) {
    const partitioner today(*live.writer.spec, request.counts.front());
    if (request.names_partitioner)
      request.from = today;
    else
      request.sources = {today};
  }
  const auto has_rate = [](const consumer_group& group) {
    return group.rate_per_consumer.has_value();
  };
  if (!request.rate && std::ranges::any_of(request.groups, has_rate)) {
    if (topic.rate() == 0)
      throw std::invalid_argument(
          "no record arrived while the topic was watched: give --rate, or a longer --watch");
    request.rate = topic.rate();
  }
  if (!request.groups.empty()) return request;
  for (const live_group& group : topic.groups) {
    const auto method = assignor_called(group.assignor);
    const std::size_t members = group.members ? group.members->size() : 0;
    if (!method || members == 0 || members > max_consumers || request.groups.size() == most_groups)
      continue;
    request.groups.push_back(
        {.name = group.name,
         .shape = {.method = *method, .members = static_cast<std::uint32_t>(members)},
         .rate_per_consumer = {}});
  }
  return request;
}

void live_plan::decode_keys(stream_summary& stream, std::span<live_partition> partitions,
                            const std::string& topic, std::optional<key_type> shown_type) {
  std::vector<hot_key*> shown;
  shown.reserve(stream.hottest.size());
  for (hot_key& hot : stream.hottest) shown.push_back(&hot);
  for (live_partition& partition : partitions) {
    for (hot_key& hot : partition.top_keys) shown.push_back(&hot);
  }
  try {
    source_.decode_keys(shown, topic, shown_type);
  } catch (const std::runtime_error& failure) {
    notes_.push_back(std::string("keys are shown as bytes: ") + failure.what());
  }
}

}  // namespace keyway
