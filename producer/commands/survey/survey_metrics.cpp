// Writes Prometheus's text format.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/survey/reports.hpp"

namespace keyway {
namespace {

using label_list = std::initializer_list<std::pair<std::string_view, std::string_view>>;

class gauge_file {
 public:
  void declare(const std::string& name, const char* help) { families_[name].help = help; }

  // Values with the same labels are added up, since a series may appear only once.
  void add(const std::string& name, label_list labels, double value) {
    std::string text;
    for (const auto& [label, raw] : labels) {
      text += fmt::format("{}{}=\"", text.empty() ? '{' : ',', label);
      for (const char letter : printable(raw)) {
        if (letter == '"' || letter == '\\') text += '\\';
        text += letter;
      }
      text += '"';
    }
    families_.at(name).series[text.empty() ? text : text + '}'] += value;
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [name, each] : families_) {
      text += fmt::format("# HELP keyway_{0} {1}\n# TYPE keyway_{0} gauge\n", name, each.help);
      for (const auto& [labels, value] : each.series)
        text += fmt::format("keyway_{}{} {}\n", name, labels, value);
    }
    return text;
  }

 private:
  struct family {
    std::string help;
    std::map<std::string, double> series;
  };

  std::map<std::string, family> families_;
};

void add_findings(gauge_file& file, std::string_view topic,
                  const std::vector<survey_finding>& findings) {
  for (const survey_finding& each : findings) {
    file.add("findings", {{"topic", topic}, {"kind", each.kind}, {"severity", name_of(each.level)}},
             1);
    if (each.partitions_needed && each.group)
      file.add("group_partitions_needed", {{"topic", topic}, {"group", *each.group}},
               *each.partitions_needed);
  }
}

void add_topic(gauge_file& file, const topic_row& topic) {
  const auto add = [&](const char* name, std::optional<double> value) {
    if (value) file.add(name, {{"topic", topic.name}}, *value);
  };
  add("topic_checked", topic.is_read() ? 1 : 0);
  add("topic_partitions", topic.partitions);
  add("topic_skew_ratio", topic.busiest_over_mean());
  add("topic_hottest_key_ratio", topic.hottest_share());
  add("topic_records_per_second", topic.rate);
  add("topic_sampled_records", static_cast<double>(topic.sampled_records()));
  for (const group_row& group : topic.groups)
    file.add("group_lag_records", {{"topic", topic.name}, {"group", group.name}},
             static_cast<double>(group.lag));
  add_findings(file, topic.name, topic.findings);
}

}  // namespace

std::string survey_metrics(const survey_result& survey) {
  gauge_file file;
  file.declare("findings",
               "The findings of a kind. The topic is empty if they are about the cluster.");
  file.declare("topic_checked",
               "1 if the topic's records were judged, and 0 if it is empty or was not read.");
  file.declare("topic_partitions", "The topic's partitions.");
  file.declare("topic_skew_ratio",
               "The busiest partition's share of the sample, divided by the mean share.");
  file.declare("topic_hottest_key_ratio", "The hottest key's share of the sample.");
  file.declare("topic_records_per_second",
               "The rate at which offsets were added while the topic was watched.");
  file.declare("topic_sampled_records", "The records that were judged.");
  file.declare("group_lag_records", "The group's lag on the partitions where it has committed.");
  file.declare("group_partitions_needed",
               "About how many partitions a group that falls behind needs.");
  file.declare("cluster_partitions",
               "The partitions of all the topics that the user may describe.");
  file.declare("broker_replicas", "The broker's replicas of those partitions.");
  file.declare("survey_timestamp_seconds", "When the survey ended, in seconds since 1970.");
  file.declare("survey_duration_seconds", "How long the survey took.");
  file.declare("survey_read_bytes", "The bytes of records that the survey fetched.");
  for (const topic_row& topic : survey.topics) add_topic(file, topic);
  add_findings(file, "", survey.findings);
  file.add("cluster_partitions", {}, static_cast<double>(survey.size.partitions));
  for (const auto& [broker, replicas] : survey.size.replicas_per_broker)
    file.add("broker_replicas", {{"broker", std::to_string(broker)}},
             static_cast<double>(replicas));
  file.add("survey_timestamp_seconds", {}, static_cast<double>(survey.finished_at) / 1000);
  file.add("survey_duration_seconds", {}, survey.seconds);
  file.add("survey_read_bytes", {}, static_cast<double>(survey.bytes_read));
  return file.text();
}

}  // namespace keyway
