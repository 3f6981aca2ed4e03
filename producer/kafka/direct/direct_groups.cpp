#include "kafka/direct/direct_groups.hpp"

#include <future>
#include <ranges>

#include "kafka/direct/broker_line.hpp"
#include "kafka/direct/group_answers.hpp"
#include "kafka/direct/topic_requests.hpp"

namespace keyway {
namespace {

struct broker_listing {
  std::vector<cluster_group> groups;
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
  direct_group_source(broker_lookup brokers, const client_config& config,
                      const link_settings& settings)
      : brokers_(std::move(brokers)), config_(&config), settings_(&settings) {}

  group_listing list() override {
    const auto brokers = brokers_();
    std::map<std::string, cluster_group> groups;
    std::map<broker_address, std::future<broker_listing>> answers;
    for (const auto& [id, broker] : brokers) {
      answers[broker] = line_to(broker).ask(
          [probes = may_probe_](broker_link& link) { return listing_of(link, probes); });
    }
    std::vector<bool> served;
    for (auto& [broker, answer] : answers) {
      broker_listing listing = answer.get();
      for (cluster_group& group : listing.groups) {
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
            .is_known_whole = may_probe_ || brokers.size() == 1,
            .is_restricted = !may_probe_};
  }

  void describe(cluster_group& group) override {
    if (!group.coordinator) throw std::logic_error("the group was not listed");
    const auto question = [group](broker_link& link) { return describe_group(link, group); };
    group = line_to(*group.coordinator).ask(question).get();
  }

 private:
  broker_line& line_to(const broker_address& broker) {
    return lines_.try_emplace(broker, broker, *config_, settings_).first->second;
  }

  void require_every_coordinator(const std::vector<bool>& served,
                                 const broker_address& any_broker) {
    const auto missing = std::count(served.begin(), served.end(), false);
    const bool is_expected = missing == std::ssize(served)
                                 ? line_to(any_broker).ask(has_offsets_topic).get()
                                 : missing > 0;
    if (is_expected) throw fetch_failure("a group coordinator is moving or offline");
  }

  broker_lookup brokers_;
  const client_config* config_;
  const link_settings* settings_;
  bool may_probe_ = true;
  std::map<broker_address, broker_line> lines_;
};

}  // namespace

std::unique_ptr<group_source> direct_groups(broker_lookup brokers, const client_config& config,
                                            const link_settings& settings) {
  return std::make_unique<direct_group_source>(std::move(brokers), config, settings);
}

}  // namespace keyway
