#include "kafka/topic/topic_groups.hpp"

#include <future>
#include <ranges>

#include "kafka/client/librdkafka_groups.hpp"
#include "kafka/direct/group_answers.hpp"
#include "kafka/direct/topic_requests.hpp"

namespace keyway {
namespace {

struct broker_listing {
  std::vector<topic_group> groups;
  // These are the probes that the broker served both before and after it listed its groups.
  // Metadata would not do, because it names a broker as the leader some time before that broker
  // serves.
  std::optional<std::vector<bool>> served;
};

broker_listing listing_of(broker_link& link, bool probes) {
  broker_listing listing{.groups = {}, .served = probes ? served_probes(link) : std::nullopt};
  listing.groups = groups_listed_by(link);
  if (!listing.served) return listing;
  std::vector<bool>& served = *listing.served;
  const std::vector<bool> after = served_probes(link).value_or(std::vector<bool>(served.size()));
  for (std::size_t at = 0; at < served.size(); ++at) served[at] = served[at] && after[at];
  return listing;
}

// A cluster creates the offsets topic for its first group.
bool has_offsets_topic(broker_link& link) {
  try {
    return request_view(link, "__consumer_offsets").topic.has_value();
  } catch (const fetch_failure&) {
    throw;
  } catch (const std::runtime_error&) {
    // Access is denied, so a new cluster cannot be told from a cluster whose coordinators are all
    // offline.
    return false;
  }
}

class direct_group_source final : public group_source {
 public:
  direct_group_source(const topic_access& topic, const link_settings& settings)
      : topic_(&topic), settings_(&settings) {}

  group_listing list() override {
    const auto brokers = topic_->current_layout().brokers;
    std::map<std::string, topic_group> groups;
    std::map<broker_address, std::future<broker_listing>> answers;
    for (const auto& [id, broker] : brokers) {
      answers[broker] = line_to(broker).ask(
          [probes = may_probe_](broker_link& link) { return listing_of(link, probes); });
    }
    std::vector<bool> served;
    for (auto& [broker, answer] : answers) {
      broker_listing listing = answer.get();
      for (topic_group& group : listing.groups) {
        group.coordinator = broker;
        groups.emplace(group.name, group);
      }
      may_probe_ = may_probe_ && listing.served;
      if (!listing.served) continue;
      served.resize(listing.served->size());
      std::transform(served.begin(), served.end(), listing.served->begin(), served.begin(),
                     std::logical_or());
    }
    if (may_probe_) require_every_coordinator(served, brokers.begin()->second);
    const auto all = std::views::values(groups);
    return {.groups = {all.begin(), all.end()},
            .is_known_whole = may_probe_ || brokers.size() == 1};
  }

  void describe(topic_group& group) override {
    if (!group.coordinator) throw std::logic_error("the group was not listed");
    const auto question = [group, topic = topic_->name()](broker_link& link) {
      return describe_group(link, topic, group);
    };
    group = line_to(*group.coordinator).ask(question).get();
  }

 private:
  broker_line& line_to(const broker_address& broker) {
    return lines_.try_emplace(broker, broker, topic_->config(), settings_).first->second;
  }

  void require_every_coordinator(const std::vector<bool>& served,
                                 const broker_address& any_broker) {
    const auto missing = std::count(served.begin(), served.end(), false);
    const bool is_expected = missing == std::ssize(served)
                                 ? line_to(any_broker).ask(has_offsets_topic).get()
                                 : missing > 0;
    if (is_expected) throw fetch_failure("a group coordinator is moving or offline");
  }

  const topic_access* topic_;
  const link_settings* settings_;
  bool may_probe_ = true;
  std::map<broker_address, broker_line> lines_;
};

}  // namespace

group_admin groups_of(const topic_access& topic, partition_count count) {
  const auto make_source = [&topic]() -> std::unique_ptr<group_source> {
    if (const auto& link = topic.link()) return std::make_unique<direct_group_source>(topic, *link);
    return librdkafka_groups(topic.connection(), topic.current_config(), topic.name());
  };
  return {make_source, count};
}

}  // namespace keyway
