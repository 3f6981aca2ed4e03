#include "kafka/topic/topic_groups.hpp"

#include <future>
#include <memory>
#include <ranges>

#include "kafka/client/librdkafka_groups.hpp"
#include "kafka/direct/group_answers.hpp"
#include "kafka/direct/topic_requests.hpp"

namespace keyway {
namespace {

struct broker_listing {
  std::vector<topic_group> groups;
  // Of served_probes(), those that it served both before and after it listed its groups. A broker's
  // metadata would not do, as that names it the leader a while before it serves.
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

// A cluster makes it for its first group.
bool has_offsets_topic(broker_link& link) {
  try {
    return request_view(link, "__consumer_offsets").topic.has_value();
  } catch (const fetch_failure&) {
    throw;
  } catch (const std::runtime_error&) {
    // It is denied, so nothing tells a new cluster from one whose every coordinator is away.
    return false;
  }
}

class direct_group_source final : public group_source {
 public:
  direct_group_source(const topic_access& topic, const link_settings& settings)
      : topic_(&topic), settings_(&settings) {}

  group_listing list() override {
    const auto brokers = topic_->current_layout().brokers;
    group_listing all;
    std::map<std::string, topic_group> groups;
    std::vector<bool> served;
    for (const broker_listing& listing : listings_of(brokers)) {
      for (const topic_group& group : listing.groups) groups.emplace(group.name, group);
      may_probe_ = may_probe_ && listing.served;
      if (!listing.served) continue;
      served.resize(listing.served->size());
      std::transform(served.begin(), served.end(), listing.served->begin(), served.begin(),
                     std::logical_or());
    }
    if (may_probe_) require_every_coordinator(served, brokers.begin()->second);
    for (auto& [name, group] : groups) all.groups.push_back(std::move(group));
    all.is_known_whole = may_probe_ || brokers.size() == 1;
    return all;
  }

  void describe(topic_group& group) override {
    if (!group.coordinator) throw std::logic_error("the group was not listed");
    over_link(links_[*group.coordinator], *group.coordinator,
              [&](broker_link& link) { describe_group(link, topic_->name(), group); });
  }

 private:
  template <class Question>
  void over_link(std::unique_ptr<broker_link>& link, const broker_address& broker,
                 const Question& question) {
    try {
      if (!link) link = std::make_unique<broker_link>(broker, *settings_, never_);
      question(*link);
    } catch (const fetch_failure&) {
      link.reset();
      throw;
    }
  }

  std::vector<broker_listing> listings_of(const std::map<std::int32_t, broker_address>& brokers) {
    std::vector<broker_listing> listings(brokers.size());
    std::vector<std::future<void>> answers;
    for (const broker_address& broker : std::views::values(brokers)) {
      const auto ask = [this, &broker, &link = links_[broker],
                        &listing = listings[answers.size()]] {
        over_link(link, broker, [&](broker_link& open) { listing = listing_of(open, may_probe_); });
        for (topic_group& group : listing.groups) group.coordinator = broker;
      };
      answers.push_back(std::async(std::launch::async, ask));
    }
    for (std::future<void>& answer : answers) answer.get();
    return listings;
  }

  void require_every_coordinator(const std::vector<bool>& served,
                                 const broker_address& any_broker) {
    const auto missing = std::count(served.begin(), served.end(), false);
    bool is_expected = missing > 0;
    if (missing == std::ssize(served)) {
      over_link(links_[any_broker], any_broker,
                [&](broker_link& link) { is_expected = has_offsets_topic(link); });
    }
    if (is_expected) throw fetch_failure("a group coordinator is moving or offline");
  }

  const topic_access* topic_;
  const link_settings* settings_;
  bool may_probe_ = true;
  std::atomic<bool> never_ = false;
  std::map<broker_address, std::unique_ptr<broker_link>> links_;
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
