#include "fetch/topic_groups.hpp"

#include <memory>

namespace keyway {
namespace {

constexpr api find_coordinator_api{.key = 10, .version = 2};
// Since Kafka 4.0. It has compact lengths and tagged fields, in its headers too.
constexpr api describe_consumer_group_api{.key = 69, .version = 0};

std::vector<std::int32_t> take_assignment(cursor& input, std::string_view topic) {
  std::vector<std::int32_t> partitions;
  take_compact_array(input, [&] {
    input.skip(16);  // the topic's id
    const bool is_wanted = take_compact_string(input) == topic;
    take_compact_array(input, [&] {
      const auto partition = input.big_endian<std::int32_t>();
      if (is_wanted) partitions.push_back(partition);
    });
    skip_tags(input);
  });
  skip_tags(input);
  return partitions;
}

std::optional<group_members> take_group(cursor input, std::string_view topic,
                                        partition_count count) {
  skip_tags(input);  // the header's
  input.skip(4);     // the throttle
  if (take_varint(input) != 2 || input.big_endian<std::int16_t>() != 0) return std::nullopt;
  skip_compact_strings(input, 3);  // the error's text, the name and the state
  input.skip(8);                   // two epochs
  group_members found;
  found.assignor = take_compact_string(input);
  take_compact_array(input, [&] {
    skip_compact_strings(input, 3);  // the member's, the instance's and the rack's ids
    input.skip(4);                   // the epoch
    std::string name(take_compact_string(input));
    name += take_compact_string(input);
    take_compact_array(input, [&] { skip_compact_strings(input, 1); });  // the subscribed topics
    skip_compact_strings(input, 1);                                      // and pattern
    for (const std::int32_t partition : take_assignment(input, topic)) {
      if (count.contains(partition_id(partition))) found.owners[partition] = found.names.size();
    }
    static_cast<void>(take_assignment(input, topic));  // the one that it is to get
    skip_tags(input);
    found.names.push_back(std::move(name));
  });
  return input.has_failed() ? std::nullopt : std::optional(std::move(found));
}

class group_describer {
 public:
  group_describer(const topic_access& topic, const link_settings& settings, partition_count count)
      : topic_(&topic), settings_(&settings), count_(count) {}

  std::optional<group_members> describe(const std::string& group) {
    try {
      const std::optional<broker_address> coordinator = coordinator_of(group);
      if (!coordinator || !link_to(*coordinator).supports(describe_consumer_group_api))
        return std::nullopt;
      request_body body;
      body.put(std::uint8_t{0}).put(std::uint8_t{2});        // no tags in the header, and one group
      body.put_compact_string(group).put(std::uint16_t{0});  // no operations, and no tags
      return take_group(link_to(*coordinator).ask(describe_consumer_group_api, body),
                        topic_->name(), count_);
    } catch (const fetch_failure&) {
      links_.clear();
      return std::nullopt;
    }
  }

 private:
  std::optional<broker_address> coordinator_of(const std::string& group) {
    cursor input =
        link_to(topic_->leader_of(0))
            .ask(find_coordinator_api, request_body().put_string(group).put(std::int8_t{0}));
    input.skip(4);  // the throttle
    if (input.big_endian<std::int16_t>() != 0) return std::nullopt;
    static_cast<void>(take_sized<std::int16_t>(input));  // the error's text
    input.skip(4);                                       // the broker's id
    const broker_address found{.host = std::string(take_sized<std::int16_t>(input)),
                               .port = input.big_endian<std::int32_t>()};
    return input.has_failed() ? std::nullopt : std::optional(found);
  }

  broker_link& link_to(const broker_address& broker) {
    return links_.try_emplace({broker.host, broker.port}, broker, *settings_, never_).first->second;
  }

  const topic_access* topic_;
  const link_settings* settings_;
  partition_count count_;
  std::atomic<bool> never_ = false;
  std::map<std::pair<std::string, int>, broker_link> links_;
};

}  // namespace

group_admin groups_of(const topic_access& topic, partition_count count) {
  const std::optional<link_settings>& link = topic.link();
  if (!link) return {topic.connection(), topic.name(), count};
  const auto describer = std::make_shared<group_describer>(topic, *link, count);
  return {topic.connection(), topic.name(), count,
          [describer](const std::string& group) { return describer->describe(group); }};
}

}  // namespace keyway
