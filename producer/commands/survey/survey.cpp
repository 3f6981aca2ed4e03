#include "commands/survey/survey.hpp"

#include <algorithm>
#include <numeric>

namespace keyway {

std::uint64_t topic_row::sampled_records() const noexcept {
  return std::reduce(records_per_partition.begin(), records_per_partition.end());
}

std::optional<double> topic_row::busiest_over_mean() const noexcept {
  if (!is_read()) return std::nullopt;
  return share_of(std::ranges::max(records_per_partition), sampled_records()) *
         static_cast<double>(records_per_partition.size());
}

std::optional<double> topic_row::hottest_share() const noexcept {
  if (!hottest) return std::nullopt;
  return share_of(hottest->size.records, sampled_records());
}

std::uint64_t topic_row::lag() const noexcept {
  std::uint64_t most = 0;
  for (const group_row& group : groups) most = std::max(most, group.lag);
  return most;
}

topic_status topic_row::status() const noexcept {
  const auto has = [&](severity level) {
    return std::ranges::find(findings, level, &survey_finding::level) != findings.end();
  };
  if (has(severity::error)) return topic_status::error;
  const bool has_blind_spot = std::ranges::any_of(findings, [](const survey_finding& each) {
    return each.kind == not_read_kind && each.level > severity::info;
  });
  if (has_blind_spot) return topic_status::not_read;
  if (has(severity::warning)) return topic_status::warning;
  return is_empty ? topic_status::empty : topic_status::healthy;
}

void survey_result::put_worst_first() {
  std::ranges::stable_sort(findings, std::greater(), &survey_finding::level);
  for (topic_row& topic : topics)
    std::ranges::stable_sort(topic.findings, std::greater(), &survey_finding::level);
  // A few records are uneven by chance, so they must not lead the healthy topics.
  const auto rank = [](const topic_row& topic) {
    const bool is_tiny = topic.sampled_records() < 20 * topic.records_per_partition.size();
    return std::tuple(topic.status(), topic.findings.empty(), is_tiny,
                      -topic.busiest_over_mean().value_or(0), std::string_view(topic.name));
  };
  std::ranges::sort(topics, {}, rank);
}

std::uint64_t survey_result::count(topic_status status) const noexcept {
  return static_cast<std::uint64_t>(std::ranges::count(topics, status, &topic_row::status));
}

std::uint64_t survey_result::failures_at(severity level) const noexcept {
  const auto fails = [level](const survey_finding& each) {
    return each.level >= level || (each.kind == not_read_kind && each.level > severity::info);
  };
  auto failures = std::ranges::count_if(findings, fails);
  for (const topic_row& topic : topics) failures += std::ranges::count_if(topic.findings, fails);
  return static_cast<std::uint64_t>(failures);
}

}  // namespace keyway
