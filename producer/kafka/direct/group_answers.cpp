#include "kafka/direct/group_answers.hpp"

#include "kafka/direct/fetcher.hpp"

namespace keyway {
namespace {

constexpr api fetch_offsets_api{.key = 9, .version = 5};
constexpr api describe_classic_group_api{.key = 15, .version = 2};
constexpr api list_groups_api{.key = 16, .version = 2};
// These are of Kafka 4.0 and 4.1, and have compact lengths and tagged fields.
constexpr api describe_consumer_group_api{.key = 69, .version = 0};
constexpr api describe_share_group_api{.key = 77, .version = 1};
constexpr api describe_streams_group_api{.key = 89, .version = 0};
constexpr api describe_share_offsets_api{.key = 90, .version = 0};

void require_well_formed(const broker_link& link, const cursor& input) {
  if (input.has_failed()) link.fail("its answer about groups is malformed");
}

class group_describer {
 public:
  group_describer(broker_link& link, const std::string& topic, topic_group& group)
      : link_(&link), topic_(&topic), group_(&group) {}

  void describe() {
    if (group_->kind == group_kind::share) {
      add_share_subscriptions();
      if (!group_->declares_topic && group_->kind == group_kind::share) add_share_offsets();
      return;
    }
    add_commits();
    if (group_->kind == group_kind::streams) add_topology();
    if (group_->kind == group_kind::consumer) add_classic_members();
    if (group_->kind == group_kind::consumer && !group_->members) add_kip_848_members();
  }

 private:
  // False if the group is gone, is of another kind or may not be described.
  bool takes_no_error(cursor& input) {
    const auto error = static_cast<rd_kafka_resp_err_t>(input.big_endian<std::int16_t>());
    require_well_formed(*link_, input);
    if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
        error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
        error == RD_KAFKA_RESP_ERR_UNSUPPORTED_VERSION) {
      if (group_->kind != group_kind::streams || !group_->reads_topic())
        group_->kind = group_kind::unknown;
    } else if (error != RD_KAFKA_RESP_ERR_NO_ERROR &&
               error != RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND) {
      link_->fail(rd_kafka_err2str(error));
    }
    return error == RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  [[nodiscard]] bool is_of_topic(std::string_view topic, std::int32_t partition) const {
    return topic == *topic_ && static_cast<std::size_t>(partition) < group_->commits.size();
  }

  void add_commits() {
    constexpr std::int32_t all_topics = -1;
    cursor input =
        link_->ask(fetch_offsets_api, request_body().put_string(group_->name).put(all_topics));
    input.skip(4);  // the throttle
    take_array(input, [&] {
      const std::string_view topic = take_sized<std::int16_t>(input);
      take_array(input, [&] {
        const auto partition = input.big_endian<std::int32_t>();
        const auto offset = input.big_endian<std::int64_t>();
        input.skip(4);                                       // the leader's epoch
        static_cast<void>(take_sized<std::int16_t>(input));  // the metadata
        if (takes_no_error(input) && is_of_topic(topic, partition))
          group_->commits[static_cast<std::size_t>(partition)] = offset;
      });
    });
    takes_no_error(input);
  }

  void add_classic_members() {
    cursor input = link_->ask(describe_classic_group_api,
                              request_body().put(std::int32_t{1}).put_string(group_->name));
    input.skip(8);  // the throttle, and the number of groups
    if (!takes_no_error(input)) return;
    const auto take_text = [&] { return take_sized<std::int16_t>(input); };
    take_text();  // the name
    const std::string_view state = take_text();
    // That is said of any group that is not classic.
    if (state == "Dead") return;
    take_text();  // the protocol's type
    group_members members{.assignor = std::string(take_text()), .is_settled = state == "Stable"};
    take_array(input, [&] {
      take_text();  // the member's id
      std::string name(take_text());
      name += take_text();
      static_cast<void>(take_sized<std::int32_t>(input));  // the subscription
      cursor assignment(take_sized<std::int32_t>(input));
      assignment.skip(2);  // its version
      take_array(assignment, [&] {
        const std::string_view topic = take_sized<std::int16_t>(assignment);
        take_array(assignment, [&] {
          const auto partition = assignment.big_endian<std::int32_t>();
          if (!assignment.has_failed() && is_of_topic(topic, partition))
            members.owners[partition] = members.names.size();
        });
      });
      members.names.push_back(std::move(name));
    });
    require_well_formed(*link_, input);
    group_->members = std::move(members);
  }

  // The three newer kinds are asked alike. This reads their answers up to the group's state.
  std::optional<cursor> ask_description(api kind) {
    if (!link_->supports(kind)) return std::nullopt;
    request_body body;
    body.put_no_tags().put_compact_length(1).put_compact_string(group_->name);
    cursor input = link_->ask(kind, body.put(std::uint8_t{0}).put_no_tags());  // no operations
    skip_tags(input);
    input.skip(4);                          // the throttle
    static_cast<void>(take_varint(input));  // the number of groups
    if (!takes_no_error(input)) return std::nullopt;
    skip_compact_strings(input, 2);  // the error's text, and the name
    return input;
  }

  std::vector<std::int32_t> take_assignment(cursor& input) const {
    std::vector<std::int32_t> partitions;
    take_compact_array(input, [&] {
      input.skip(16);  // the topic's id
      const std::string_view topic = take_compact_string(input);
      take_compact_array(input, [&] {
        const auto partition = input.big_endian<std::int32_t>();
        if (is_of_topic(topic, partition)) partitions.push_back(partition);
      });
      skip_tags(input);
    });
    skip_tags(input);
    return partitions;
  }

  void take_declared_topics(cursor& input) {
    take_compact_array(input, [&] {
      if (take_compact_string(input) == *topic_) group_->declares_topic = true;
    });
  }

  void add_kip_848_members() {
    std::optional<cursor> answer = ask_description(describe_consumer_group_api);
    if (!answer) return;
    cursor& input = *answer;
    group_members members{.is_settled = take_compact_string(input) == "Stable"};
    input.skip(8);  // two epochs
    members.assignor = take_compact_string(input);
    take_compact_array(input, [&] {
      skip_compact_strings(input, 3);  // the member's, the instance's and the rack's ids
      input.skip(4);                   // the epoch
      std::string name(take_compact_string(input));
      name += take_compact_string(input);
      take_compact_array(input, [&] { skip_compact_strings(input, 1); });  // the subscribed topics
      skip_compact_strings(input, 1);                                      // and pattern
      for (const std::int32_t partition : take_assignment(input))
        members.owners[partition] = members.names.size();
      static_cast<void>(take_assignment(input));  // the one that it is to get
      skip_tags(input);
      members.names.push_back(std::move(name));
    });
    require_well_formed(*link_, input);
    group_->members = std::move(members);
  }

  void add_topology() {
    std::optional<cursor> answer = ask_description(describe_streams_group_api);
    if (!answer) return;
    cursor& input = *answer;
    skip_compact_strings(input, 1);  // the state
    input.skip(8);                   // two epochs
    if (input.big_endian<std::int8_t>() < 0) return;
    input.skip(4);  // the topology's epoch
    const auto take_internal_topic = [&] {
      group_->internal_topics.emplace_back(take_compact_string(input));
      input.skip(6);  // its partitions and replicas
      take_compact_array(input, [&] {
        skip_compact_strings(input, 2);  // a property
        skip_tags(input);
      });
      skip_tags(input);
    };
    take_compact_array(input, [&] {
      skip_compact_strings(input, 1);  // the subtopology's id
      take_declared_topics(input);
      take_compact_array(input, [&] { skip_compact_strings(input, 1); });  // the repartition sinks
      take_compact_array(input, take_internal_topic);                      // the changelogs
      take_compact_array(input, take_internal_topic);  // the repartition sources
      skip_tags(input);
    });
    require_well_formed(*link_, input);
  }

  void add_share_subscriptions() {
    std::optional<cursor> answer = ask_description(describe_share_group_api);
    if (!answer) return;
    cursor& input = *answer;
    skip_compact_strings(input, 1);  // the state
    input.skip(8);                   // two epochs
    skip_compact_strings(input, 1);  // the assignor
    take_compact_array(input, [&] {
      skip_compact_strings(input, 2);  // the member's and the rack's ids
      input.skip(4);                   // the epoch
      skip_compact_strings(input, 2);  // the client and its host
      take_declared_topics(input);
      static_cast<void>(take_assignment(input));
      skip_tags(input);
    });
    require_well_formed(*link_, input);
  }

  // A share group with no member is known only by the topics on which it has a start offset.
  void add_share_offsets() {
    if (!link_->supports(describe_share_offsets_api)) {
      group_->kind = group_kind::unknown;
      return;
    }
    request_body body;
    body.put_no_tags().put_compact_length(1).put_compact_string(group_->name);
    body.put(std::uint8_t{0}).put_no_tags().put_no_tags();  // all topics
    cursor input = link_->ask(describe_share_offsets_api, body);
    skip_tags(input);
    input.skip(4);                          // the throttle
    static_cast<void>(take_varint(input));  // the number of groups
    skip_compact_strings(input, 1);         // the name
    take_compact_array(input, [&] {
      if (take_compact_string(input) == *topic_) group_->declares_topic = true;
      input.skip(16);  // the topic's id
      take_compact_array(input, [&] {
        input.skip(18);  // the partition, its start offset, epoch and error
        skip_compact_strings(input, 1);
        skip_tags(input);
      });
      skip_tags(input);
    });
    takes_no_error(input);
  }

  broker_link* link_;
  const std::string* topic_;
  topic_group* group_;
};

}  // namespace

std::vector<topic_group> groups_listed_by(broker_link& link) {
  const std::map<std::string_view, group_kind> kinds{{"", group_kind::consumer},
                                                     {"consumer", group_kind::consumer},
                                                     {"streams", group_kind::streams},
                                                     {"share", group_kind::share}};
  cursor input = link.ask(list_groups_api, {});
  input.skip(4);  // the throttle
  if (const auto error = input.big_endian<std::int16_t>(); error != 0)
    link.fail(rd_kafka_err2str(static_cast<rd_kafka_resp_err_t>(error)));
  std::vector<topic_group> groups;
  take_array(input, [&] {
    const std::string_view name = take_sized<std::int16_t>(input);
    if (const auto kind = kinds.find(take_sized<std::int16_t>(input)); kind != kinds.end())
      groups.push_back({.name = std::string(name), .kind = kind->second});
  });
  require_well_formed(link, input);
  return groups;
}

std::optional<std::vector<bool>> served_probes(broker_link& link) {
  // A group's partition is its name's Java hash code modulo the count, which is 50 by default.
  // These names have consecutive hash codes.
  constexpr std::int32_t probes = 8 * 31;
  std::vector<bool> served;
  // One goes first, since a broker logs each refusal.
  for (const std::int32_t count : {1, probes}) {
    request_body body;
    body.put(count);
    for (std::int32_t at = 0; at < count; ++at)
      body.put_string(std::string("keyway-probe-") + static_cast<char>('a' + (at / 31)) +
                      static_cast<char>('A' + (at % 31)));
    cursor input = link.ask(describe_classic_group_api, body);
    input.skip(4);  // the throttle
    std::map<std::string_view, std::int16_t> errors;
    take_array(input, [&] {
      const auto error = input.big_endian<std::int16_t>();
      errors[take_sized<std::int16_t>(input)] = error;
      // The state, the protocol's type and the protocol.
      for (int field = 0; field < 3; ++field) static_cast<void>(take_sized<std::int16_t>(input));
      if (input.big_endian<std::int32_t>() != 0) input.fail("");
    });
    if (std::ssize(errors) != count) input.fail("");
    require_well_formed(link, input);
    served.clear();
    for (const auto& [name, error] : errors) {
      if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED) return std::nullopt;
      served.push_back(error == RD_KAFKA_RESP_ERR_NO_ERROR);
    }
  }
  return served;
}

void describe_group(broker_link& coordinator, const std::string& topic, topic_group& group) {
  group_describer(coordinator, topic, group).describe();
}

}  // namespace keyway
