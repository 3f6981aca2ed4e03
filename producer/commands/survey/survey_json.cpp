#include "base/calendar.hpp"
#include "base/json.hpp"
#include "commands/survey/reports.hpp"
#include "placement/placement_json.hpp"

namespace keyway {
namespace {

json rounded_or_null(std::optional<double> value) { return value ? json(rounded(*value)) : json(); }

json finding_fields(const std::vector<survey_finding>& findings) {
  json all = json::array();
  for (const survey_finding& each : findings) {
    all.push_back({{"kind", each.kind},
                   {"severity", name_of(each.level)},
                   {"text", each.text},
                   {"next", each.next.empty() ? json() : json(each.next)},
                   {"cause", or_null(each.cause)},
                   {"group", or_null(each.group)},
                   {"other_topic", or_null(each.other_topic)},
                   {"missed_share", rounded_or_null(each.missed_share)},
                   {"partitions_needed", or_null(each.partitions_needed)}});
  }
  return all;
}

json topic_fields(const topic_row& topic) {
  json groups = json::array();
  for (const group_row& group : topic.groups) {
    groups.push_back({{"name", group.name},
                      {"members", or_null(group.members)},
                      {"lag", group.lag},
                      {"is_lag_a_lower_bound", group.is_lag_a_lower_bound}});
  }
  json hottest;
  if (topic.hottest) {
    hottest = hot_key_fields(std::vector{*topic.hottest}, false).front();
    hottest["share"] = rounded_or_null(topic.hottest_share());
  }
  const auto if_read = [&](const auto& value) { return topic.is_read() ? json(value) : json(); };
  return {{"topic", topic.name},
          {"status", topic_status_names[static_cast<std::size_t>(topic.status())]},
          {"partitions", or_null(topic.partitions)},
          {"busiest_over_mean", rounded_or_null(topic.busiest_over_mean())},
          {"records_per_second", rounded_or_null(topic.rate)},
          {"sampled_records", topic.sampled_records()},
          {"records_per_partition", if_read(topic.records_per_partition)},
          {"distinct_keys", if_read(topic.distinct_keys)},
          {"writer", if_read(topic.writer)},
          {"hottest_key", std::move(hottest)},
          {"groups", topic.rate ? std::move(groups) : json()},
          {"findings", finding_fields(topic.findings)}};
}

}  // namespace

std::string survey_json(const survey_result& survey) {
  json topics = json::array();
  for (const topic_row& topic : survey.topics) topics.push_back(topic_fields(topic));
  json brokers = json::array();
  for (const auto& [broker, replicas] : survey.size.replicas_per_broker)
    brokers.push_back({{"id", broker}, {"replicas", replicas}});
  return dump({{"topics", std::move(topics)},
               {"findings", finding_fields(survey.findings)},
               {"cluster",
                {{"topics", survey.size.topics},
                 {"partitions", survey.size.partitions},
                 {"brokers", std::move(brokers)},
                 {"advised_replicas_per_broker", advised_replicas_per_broker}}},
               {"read",
                {{"records", survey.records_read},
                 {"bytes", survey.bytes_read},
                 {"seconds", rounded(survey.seconds)},
                 {"finished_at", utc_text(survey.finished_at)},
                 {"internal_topics_left_out", survey.internal_topics_left_out}}}});
}

}  // namespace keyway
