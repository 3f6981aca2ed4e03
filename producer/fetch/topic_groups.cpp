#include "fetch/topic_groups.hpp"

#include <future>
#include <memory>

#include "fetch/group_answers.hpp"
#include "fetch/topic_requests.hpp"
#include "kafka/librdkafka_groups.hpp"

namespace keyway {
namespace {

// One broker's groups, and the partitions of the offsets topic that they account for.
struct broker_listing {
  std::vector<topic_group> groups;
  bool hides_offsets_topic = false;
  std::vector<std::int32_t> epochs;  // of every partition's leader, as this broker knows them
  led_partitions led;                // by this broker, from before the listing until after it
};

broker_listing listing_of(broker_link& link, std::int32_t broker) {
  broker_listing listing;
  const auto view = [&]() -> std::optional<topic_description> {
    try {
      return request_view(link, "__consumer_offsets").topic;
    } catch (const fetch_failure&) {
      throw;
    } catch (const std::runtime_error&) {
      listing.hides_offsets_topic = true;
      return std::nullopt;
    }
  };
  const std::optional<topic_description> before = view();
  listing.groups = groups_listed_by(link);
  const std::optional<topic_description> after = before ? view() : std::nullopt;
  if (!before || !after) return listing;
  listing.epochs = after->epochs;
  for (std::size_t at = 0; at < std::min(before->epochs.size(), after->epochs.size()); ++at) {
    if (before->leaders[at] == broker && after->leaders[at] == broker &&
        before->epochs[at] == after->epochs[at])
      listing.led[static_cast<std::int32_t>(at)] = after->epochs[at];
  }
  return listing;
}

// A group is in no broker's list while its coordinator moves or is offline, and no error says so.
bool has_every_coordinator(const std::vector<broker_listing>& listings) {
  led_partitions newest;
  for (const broker_listing& listing : listings) {
    for (std::int32_t at = 0; at < std::ssize(listing.epochs); ++at) {
      std::int32_t& epoch = newest.try_emplace(at, -1).first->second;
      epoch = std::max(epoch, listing.epochs[static_cast<std::size_t>(at)]);
    }
  }
  return std::ranges::all_of(newest, [&](const auto& partition) {
    return std::ranges::any_of(listings, [&](const broker_listing& listing) {
      const auto led = listing.led.find(partition.first);
      return led != listing.led.end() && led->second == partition.second;
    });
  });
}

class direct_group_source final : public group_source {
 public:
  direct_group_source(const topic_access& topic, const link_settings& settings)
      : topic_(&topic), settings_(&settings) {}

  std::vector<topic_group> list() override {
    const auto brokers = topic_->current_layout().brokers;
    std::map<std::string, topic_group> groups;
    // Without Describe on the offsets topic, a second listing must make up for a move.
    if (!add_listed(brokers, groups) && brokers.size() > 1) {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      add_listed(brokers, groups);
    }
    std::vector<topic_group> listed;
    listed.reserve(groups.size());
    for (auto& [name, group] : groups) listed.push_back(std::move(group));
    return listed;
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

  // True if the listing is known to be whole.
  bool add_listed(const std::map<std::int32_t, broker_address>& brokers,
                  std::map<std::string, topic_group>& groups) {
    std::vector<broker_listing> listings(brokers.size());
    std::vector<std::future<void>> answers;
    for (const auto& broker : brokers) {
      const auto ask = [this, &broker, &link = links_[broker.second],
                        &listing = listings[answers.size()]] {
        over_link(link, broker.second,
                  [&](broker_link& open) { listing = listing_of(open, broker.first); });
        for (topic_group& group : listing.groups) group.coordinator = broker.second;
      };
      answers.push_back(std::async(std::launch::async, ask));
    }
    for (std::future<void>& answer : answers) answer.get();
    if (!has_every_coordinator(listings))
      throw fetch_failure("a partition of __consumer_offsets has no leader");
    for (const broker_listing& listing : listings) {
      for (const topic_group& group : listing.groups) groups.insert_or_assign(group.name, group);
    }
    return std::ranges::none_of(listings, &broker_listing::hides_offsets_topic);
  }

  const topic_access* topic_;
  const link_settings* settings_;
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
