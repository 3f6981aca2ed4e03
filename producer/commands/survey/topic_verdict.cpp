#include "commands/survey/topic_verdict.hpp"

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "commands/survey/finding_texts.hpp"
#include "findings/sample_figures.hpp"
#include "findings/writer_words.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "placement/place_keys.hpp"

namespace keyway {
namespace {

struct judged_sample {
  live_evidence live;
  partitioner today;
  stream_summary stream = {};
  verdict skew = {};
  live_diagnosis diagnosis = {};
};

// These are the steps of `plan -b`, for today's count alone.
judged_sample judge_sample(const sample_plan& plan, const record_sample& sample, live_topic topic,
                           const survey_request& request) {
  const partition_count count = plan.watched->topic.layout.count;
  std::vector<partitioner> own;
  own.reserve(request.partitioners.size());
  for (const std::string& spec : request.partitioners) own.emplace_back(spec, count);
  live_evidence live = audit_sample(sample.places(),
                                    {.count = count,
                                     .own = recorded_in(plan.watched->growths, count).after(own),
                                     .has_registry = request.has_registry},
                                    std::bind_front(&record_sample::places_since, &sample));
  live.topic = std::move(topic);
  live.topic.is_sample_whole = plan.is_whole && !live.changeover;
  live.now = wall_clock_ms();
  describe_partitions(live.current, false, live.topic);
  const partitioner today = live.writer.spec ? partitioner(*live.writer.spec, count) : own.front();

  judged_sample judged{.live = std::move(live), .today = today};
  const placed_sample& current = judged.live.current;
  judged.stream =
      place_keys(*keys_in(*current.places, false), {.candidates = {{today, {count}}}}).stream;
  const placement real =
      real_placement(*current.places, homes_in(current, today), judged.stream, count);
  judged.skew = judge_skew(judged.stream, real, today);
  judged.diagnosis = diagnose_evidence(judged.live, today, judged.stream, judged.skew, false);
  return judged;
}

// A consumer that commits seldom, as Connect's do, looks stuck during a short watch.
bool has_old_backlog(const watched_topic& watched, const std::string& group,
                     const std::vector<std::int32_t>& partitions) {
  return !watched.recent.empty() && std::ranges::any_of(partitions, [&](std::int32_t partition) {
    const auto at = static_cast<std::size_t>(partition);
    const std::int64_t recent =
        watched.recent[at] < 0 ? watched.first.ends[at] : watched.recent[at];
    return std::max(watched.second.commit_of(group, at), watched.starts[at]) < recent;
  });
}

severity severity_of(const live_finding& finding, const judged_sample& judged,
                     const watched_topic& watched) {
  const auto either = [](bool is_worse, severity worse) {
    return is_worse ? worse : static_cast<severity>(static_cast<int>(worse) - 1);
  };
  switch (finding.cause) {
    case trouble::unowned_partitions:
    case trouble::mixed_writers:
      return severity::error;
    case trouble::stale_count:
    case trouble::named_partitions:
      return either(finding.split_keys > 0, severity::error);
    case trouble::split_keys:
      return severity::error;
    case trouble::unknown_writer:
      return finding.split_keys > 0 ? severity::error : severity::info;
    case trouble::hot_key:
    case trouble::uneven_hash:
      return either(judged.skew.skew >= notable_skew, severity::warning);
    case trouble::stuck_member:
      return either(
          has_old_backlog(watched, judged.live.topic.groups[finding.group.value_or(0)].name,
                          finding.partitions),
          severity::warning);
    case trouble::stopped_group:
    case trouble::unknown_lag:
    case trouble::busy_broker:
      return severity::info;
    default:
      return severity::warning;
  }
}

std::string kind_of(const live_finding& finding, const live_topic& topic) {
  const bool has_unused = std::ranges::any_of(
      topic.partitions, [](const live_partition& each) { return each.sampled.records == 0; });
  const bool leaves_out = finding.cause == trouble::stale_count ||
                          finding.cause == trouble::named_partitions ||
                          finding.cause == trouble::keyless_pileup;
  if (leaves_out && has_unused) return "unused_partitions";
  return finding.cause == trouble::keyless_pileup ? "skew" : trouble_name(finding.cause);
}

void add_diagnosis(topic_row& row, const judged_sample& judged, const watched_topic& watched,
                   const next_commands& next) {
  const live_topic& topic = judged.live.topic;
  for (const live_finding& finding : judged.diagnosis.findings) {
    const bool is_about_writers =
        (is_misplacement(finding.cause) && finding.cause != trouble::keyless_pileup) ||
        finding.cause == trouble::split_keys || finding.cause == trouble::switched_writer;
    row.findings.push_back(
        {.kind = kind_of(finding, topic),
         .level = severity_of(finding, judged, watched),
         .text = sentence_of(words_of(finding, judged.live, judged.skew)),
         .next = next.on(is_about_writers ? "audit" : "plan", row.name),
         .cause = trouble_name(finding.cause),
         .group = finding.group ? std::optional(topic.groups[*finding.group].name) : std::nullopt});
  }
  if (judged.diagnosis.is_idle_since_growth) {
    row.findings.push_back({.kind = "unused_partitions",
                            .text = idle_since_growth_text(judged.live.current.written),
                            .next = next.on("audit", row.name)});
  }
  const bool is_unexplained_skew =
      (judged.skew.cause == skew_cause::few_keys || judged.skew.cause == skew_cause::chance) &&
      judged.skew.skew >= 1.5 && judged.stream.total.records >= 20 * topic.partitions.size();
  if (is_unexplained_skew) {
    row.findings.push_back({.kind = "skew",
                            .text = few_keys_text(judged.skew, judged.stream),
                            .next = next.on("plan", row.name)});
  }
}

// Partitions that have lost their older records cover different times, and so look uneven.
void excuse_deleted_records(topic_row& row, const sample_plan& plan) {
  const auto was_cut = [&](const offset_range& range) {
    return range.begin > 0 &&
           range.begin == plan.watched->starts[static_cast<std::size_t>(range.partition)];
  };
  if (std::ranges::none_of(plan.ranges, was_cut)) return;
  for (survey_finding& each : row.findings) {
    if (each.cause != trouble_name(trouble::uneven_hash) || each.kind != "skew") continue;
    each.level = severity::info;
    each.text += " Some partitions have lost their older records, which may be the real cause.";
  }
}

// These two are what the sample shows besides the faults of today's producers.
void add_history(topic_row& row, const judged_sample& judged, const survey_request& request) {
  const live_evidence& live = judged.live;
  const auto has_cause = [&](const auto& test) {
    return std::ranges::any_of(judged.diagnosis.findings, test, &live_finding::cause);
  };
  if (has_uneven_keyless(live.topic) &&
      judged.stream.total.records >= 20 * live.topic.partitions.size() &&
      !has_cause([](trouble cause) { return cause == trouble::keyless_pileup; })) {
    row.findings.push_back({.kind = "skew",
                            .text = sentence_of(uneven_keyless_words(live.topic, true)),
                            .next = request.next.on("plan", row.name)});
  }
  const audit_result& written = live.whole.written;
  if (written.split.empty() || row.status() == topic_status::error) return;
  const std::optional<bool> is_compacted = request.is_compacted(row.name);
  row.findings.push_back(
      {.kind = "split_keys",
       .level = is_compacted == true ? severity::warning : severity::info,
       .text = old_split_text(written, is_compacted),
       .next = request.next.copy(row.name, written.count.value(), std::nullopt)});
}

void add_shortages(topic_row& row, const judged_sample& judged, const watched_topic& watched,
                   const next_commands& next) {
  for (const group_pace& pace : watched.paces) {
    const std::optional<shortage> found = find_shortage(pace, judged.live.current, judged.today);
    if (!found) continue;
    // That finding would ask for more consumers, which this group cannot use.
    const bool was_slow =
        std::erase_if(row.findings, [&](const survey_finding& each) {
          return each.group == pace.group && each.cause == trouble_name(trouble::slow_group);
        }) > 0;
    const std::string growth = found->partitions ? fmt::format("--to {}", *found->partitions) : "";
    row.findings.push_back(
        {.kind = found->partitions ? "needs_partitions" : "hot_key",
         .level = severity::warning,
         .text = shortage_text(pace.group, *found),
         .next = next.on("plan", row.name, growth),
         .cause = was_slow ? std::optional<std::string>(trouble_name(trouble::slow_group))
                           : std::nullopt,
         .group = pace.group,
         .partitions_needed = found->partitions});
  }
}

void add_growth(topic_row& row, const growth_history& history, const next_commands& next) {
  const std::vector<growth_state>& growths = history.understood();
  if (history.fault().empty() && (growths.empty() || !growths.back().is_under_way())) return;
  row.findings.push_back({.kind = "unfinished_growth",
                          .level = severity::warning,
                          .text = unfinished_growth_text(history),
                          .next = next.on("grow", row.name, "--status")});
}

std::string writer_text(const judged_sample& judged) {
  const audit_result& written = judged.live.current.written;
  if (written.keyless.records == written.records) return "keyless";
  if (written.count.value() == 1) return "any";
  std::vector<std::string> names;
  for (const topic_writer& each : written.writers) {
    if (each.has_ended) continue;
    names.push_back(shown_spec(each.source.spec(), 32));
    if (each.uses_old_count(written.count))
      names.back() += fmt::format(" on {}", each.count.value());
  }
  if (judged.live.writer.basis == writer_basis::unknown) names.emplace_back("unknown");
  if (names.empty()) return shown_spec(judged.today.spec(), 32) + '?';
  return fmt::format("{}", fmt::join(names, " + "));
}

void decode_shown_keys(judged_sample& judged, const survey_request& request) {
  std::vector<hot_key*> shown;
  if (!judged.stream.hottest.empty()) shown.push_back(judged.stream.hottest.data());
  for (const live_finding& finding : judged.diagnosis.findings) {
    if (finding.cause != trouble::hot_key) continue;
    const auto partition = static_cast<std::size_t>(finding.partitions.front());
    shown.push_back(judged.live.topic.partitions[partition].top_keys.data());
  }
  request.decode_keys(shown, judged.live.topic.name);
}

void add_sample(topic_row& row, const judged_sample& judged) {
  constexpr std::size_t longest_kept_key = 1024;
  for (const live_partition& each : judged.live.topic.partitions)
    row.records_per_partition.push_back(each.sampled.records);
  row.writer = writer_text(judged);
  row.distinct_keys = judged.stream.distinct_keys;
  if (judged.stream.hottest.empty()) return;
  const hot_key& hottest = judged.stream.hottest.front();
  row.hottest = {.key = hottest.key.substr(0, longest_kept_key),
                 .size = hottest.size,
                 .decoded = hottest.decoded.substr(0, longest_kept_key)};
}

void add_unread(topic_row& row, const unread_topic& failure, const next_commands& next) {
  const unread_words words = words_of(failure);
  const bool is_gone =
      failure.cause == unread_cause::absent || failure.cause == unread_cause::deleted;
  row.unread_reason = words.brief;
  row.findings.push_back({.kind = std::string(not_read_kind),
                          .level = severity::warning,
                          .text = words.text,
                          .next = is_gone ? "" : next.on("survey", row.name, words.flags)});
}

}  // namespace

judged_topic judge_topic(const sample_plan& plan, const record_sample& sample,
                         const survey_request& request, bool may_be_joined) {
  const watched_topic& watched = *plan.watched;
  const std::optional<unread_topic>& failure = watched.topic.failure;
  judged_topic result{.row = {.name = watched.topic.name}, .keys = {}};
  topic_row& row = result.row;
  if (watched.topic.has_layout) row.partitions = watched.topic.layout.count.value();
  if (failure) add_unread(row, *failure, request.next);
  if (watched.topic.has_layout) add_growth(row, watched.growths, request.next);
  if (!watched.is_watched) return result;

  live_topic topic = watched.progress([&](std::int32_t partition, auto begin, auto end) {
    return failure || has_record_left(sample, partition, begin, end);
  });
  row.rate = topic.rate();
  for (const live_group& group : topic.groups) {
    row.groups.push_back(
        {.name = group.name,
         .members = group.members ? std::optional(group.members->size()) : std::nullopt,
         .lag = group.lag(),
         .is_lag_a_lower_bound = group.uncommitted() > 0});
  }
  if (failure) return result;
  if (sample.records() == 0) {
    row.is_empty = true;
    row.unread_reason = "empty";
    row.findings.push_back({.kind = std::string(not_read_kind),
                            .text = empty_text(plan.is_whole),
                            .next = request.next.on("survey", row.name)});
    return result;
  }
  try {
    judged_sample judged = judge_sample(plan, sample, std::move(topic), request);
    decode_shown_keys(judged, request);
    add_diagnosis(row, judged, watched, request.next);
    excuse_deleted_records(row, plan);
    add_history(row, judged, request);
    add_shortages(row, judged, watched, request.next);
    add_sample(row, judged);
    const bool is_joined = request.is_joined(row.name);
    if (may_be_joined || is_joined) result.keys = map_keys(judged.live.current, is_joined);
    result.keys.is_whole = plan.is_whole;
    if (judged.live.writer.basis == writer_basis::found && judged.today.key_decides() &&
        std::ranges::none_of(judged.diagnosis.findings, is_misplacement, &live_finding::cause))
      result.keys.writer = judged.today;
  } catch (const std::exception& problem) {
    row.records_per_partition.clear();
    add_unread(row, {.cause = unread_cause::not_judged, .detail = problem.what()}, request.next);
  }
  return result;
}

}  // namespace keyway
