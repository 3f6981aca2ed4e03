#include "kafka/topic/growth_facts.hpp"

#include <ranges>
#include <thread>

#include "base/interrupt.hpp"
#include "kafka/client/admin.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "kafka/topic/topic_groups.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// A broker that is going down may fail one request.
template <class Question>
void ask_or_note(topic_conditions& conditions, const Question& question) {
  for (int tries = 1;; ++tries) {
    try {
      question();
      return;
    } catch (const std::runtime_error& failure) {
      throw_if_interrupted();
      const auto* refusal = dynamic_cast<const admin_error*>(&failure);
      if (refusal != nullptr && refusal->code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
        conditions.unanswered.push_back(
            "keyway is not allowed to read the topic's cleanup.policy and min.insync.replicas. Ask "
            "for the DescribeConfigs permission on the topic");
        return;
      }
      if (tries == 2) {
        conditions.unanswered.emplace_back(failure.what());
        return;
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

// Streams starts an internal topic's name with the application's name, and one application's name
// may start with another application's name.
std::map<std::string, std::vector<std::string>> internal_topics_by_group(
    const std::vector<std::string>& topics, const std::set<std::string>& groups) {
  std::map<std::string, std::vector<std::string>> owned;
  for (const std::string& topic : topics) {
    if (!topic.ends_with("-changelog") && !topic.ends_with("-repartition")) continue;
    for (std::size_t end = topic.rfind('-'); end > 0 && end != std::string::npos;) {
      end = topic.rfind('-', end - 1);
      if (end == std::string::npos || !groups.contains(topic.substr(0, end))) continue;
      owned[topic.substr(0, end)].push_back(topic);
      break;
    }
  }
  return owned;
}

void add_groups(topic_conditions& conditions, const topic_access& topic) {
  group_survey groups = groups_of(topic, topic.layout().count).survey();
  if (groups.gap) conditions.unanswered.push_back(*groups.gap);
  conditions.share_groups = std::move(groups.share_groups);
  conditions.unknown_groups = std::move(groups.unknown);
  std::vector<std::string> topics;
  if (!groups.all_names.empty())
    ask_or_note(conditions, [&] { topics = topic.connection().all_topics(); });
  auto internal = internal_topics_by_group(topics, groups.all_names);
  std::map<std::string, std::set<std::string>> applications;
  for (const topic_group& group : groups.readers) {
    const bool is_running = group.members && group.members->assignor == "stream";
    if (is_running || group.kind == group_kind::streams || internal.contains(group.name))
      applications[group.name].insert(group.internal_topics.begin(), group.internal_topics.end());
  }
  for (const auto& [group, own] : internal) {
    if (applications.contains(group) || std::ranges::find(own, topic.name()) != own.end())
      applications[group].insert(own.begin(), own.end());
  }
  for (const auto& [group, own] : applications)
    conditions.streams.push_back({.group = group, .internal_topics = {own.begin(), own.end()}});
}

}  // namespace

topic_conditions replication_of(const topic_access& topic) {
  topic_conditions conditions{.name = topic.name()};
  ask_or_note(conditions, [&] {
    std::map<std::string, std::string> config =
        admin(topic.current_config()).topic_config(topic.name());
    conditions.is_compacted = config["cleanup.policy"].find("compact") != std::string::npos;
    conditions.min_in_sync = parse_unsigned(config["min.insync.replicas"]).value_or(1);
  });
  ask_or_note(conditions, [&] {
    const topic_description layout = topic.current_layout();
    const auto listed = std::views::keys(layout.brokers);
    // A broker that is down is not listed, but is still among the replicas.
    std::set<std::int32_t> brokers(listed.begin(), listed.end());
    for (std::size_t at = 0; at < layout.leaders.size(); ++at) {
      const std::vector<std::int32_t>& replicas = layout.replicas.at(at);
      brokers.insert(replicas.begin(), replicas.end());
      conditions.hides_log_ends |= replicas.size() > 1 && !topic.link();
      // Kafka asks for no more in-sync replicas than a partition has replicas.
      if (layout.leaders[at] < 0 ||
          layout.in_sync.at(at).size() < std::min(conditions.min_in_sync, replicas.size()))
        conditions.below_min_in_sync.push_back(static_cast<std::int32_t>(at));
    }
    conditions.brokers.assign(brokers.begin(), brokers.end());
  });
  return conditions;
}

topic_conditions conditions_of(const topic_access& topic, const std::string& state_topic) {
  topic_conditions conditions = replication_of(topic);
  conditions.state_topic = state_topic;
  ask_or_note(conditions, [&] {
    if (const auto state = topic.connection().describe(state_topic))
      conditions.state_replicas = state->replicas.at(0);
  });
  add_groups(conditions, topic);
  return conditions;
}

audited_sample audit_newest(const topic_access& topic, const std::string& state_topic,
                            std::vector<partitioner> own, const sampling& how,
                            const progress_handler& on_progress) {
  const topic_sample sample = sample_of(topic, how.choice);
  auto places = std::make_unique<key_places>();
  if (how.keeps_order) places->keep_order();
  read_places(topic, sample.ranges, how.reading, on_progress, *places);
  audit_result written =
      audit(*places, {.count = topic.layout().count,
                      .own = read_recorded_partitioners(topic, state_topic).after(std::move(own)),
                      .has_registry = how.has_registry});
  return {.places = std::move(places), .written = std::move(written), .is_whole = sample.is_whole};
}

}  // namespace keyway
