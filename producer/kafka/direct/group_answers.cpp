#include "kafka/direct/group_answers.hpp"

namespace keyway {
namespace {

constexpr api fetch_offsets_api{.key = 9, .version = 5};
constexpr api describe_classic_group_api{.key = 15, .version = 2};
constexpr api list_groups_api{.key = 16, .version = 2};
// These came with Kafka 4.0 and 4.1, and have compact lengths and tagged fields.
constexpr api describe_consumer_group_api{.key = 69, .version = 0};
constexpr api describe_share_group_api{.key = 77, .version = 1};
constexpr api describe_streams_group_api{.key = 89, .version = 0};
constexpr api describe_share_offsets_api{.key = 90, .version = 0};

// Each structure in such an array ends with tagged fields.
template <class Take>
void take_structures(cursor& input, const Take& take_fields) {
  take_compact_array(input, [&] {
    take_fields();
    skip_tags(input);
  });
}

void skip_string_array(cursor& input) {
  take_compact_array(input, [&] { take_compact_string(input); });
}

class group_describer {
 public:
  group_describer(broker_link& link, cluster_group& group) : link_(&link), group_(&group) {}

  void describe() {
    if (group_->kind == group_kind::share) {
      add_share_subscriptions();
      if (!group_->is_withheld) add_share_offsets();
      return;
    }
    add_commits();
    if (group_->kind == group_kind::streams) add_topology();
    if (group_->kind != group_kind::consumer) return;
    if (!group_->is_withheld) add_classic_members();
    if (!group_->is_withheld && !group_->members) add_kip_848_members();
  }

 private:
  // Returns false if the group is gone, is of another kind or may not be described.
  bool takes_no_error(cursor& input) {
    const auto error = take_error(input);
    link_->require_well_formed(input);
    if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
        error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
        error == RD_KAFKA_RESP_ERR_UNSUPPORTED_VERSION) {
      group_->is_withheld = true;
    } else if (error != RD_KAFKA_RESP_ERR_NO_ERROR &&
               error != RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND) {
      link_->fail(rd_kafka_err2str(error));
    }
    return error == RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  topic_use& use(std::string_view topic) { return group_->topics[std::string(topic)]; }

  void add_commits() {
    constexpr std::int32_t all_topics = -1;
    cursor input =
        link_->ask(fetch_offsets_api, request_body().put_string(group_->name).put(all_topics));
    input.skip(4);  // the throttle
    take_array(input, [&] {
      const std::string_view topic = take_string(input);
      take_array(input, [&] {
        const auto partition = input.big_endian<std::int32_t>();
        const auto offset = input.big_endian<std::int64_t>();
        input.skip(4);       // the leader's epoch
        take_string(input);  // the metadata
        if (takes_no_error(input) && offset >= 0) use(topic).commits[partition] = offset;
      });
    });
    takes_no_error(input);
  }

  void add_classic_members() {
    cursor input = link_->ask(describe_classic_group_api,
                              request_body().put(std::int32_t{1}).put_string(group_->name));
    input.skip(8);  // the throttle, and the number of groups
    if (!takes_no_error(input)) return;
    take_string(input);  // the name
    const std::string_view state = take_string(input);
    // The broker calls every group dead that is not on the classic protocol.
    if (state == "Dead") return;
    take_string(input);  // the protocol's type
    group_members members{.assignor = std::string(take_string(input)),
                          .is_settled = state == "Stable"};
    take_array(input, [&] {
      take_string(input);  // the member's id
      std::string name(take_string(input));
      name += take_string(input);
      take_sized<std::int32_t>(input);  // the subscription
      cursor assignment(take_sized<std::int32_t>(input));
      assignment.skip(2);  // its version
      take_array(assignment, [&] {
        const std::string_view topic = take_string(assignment);
        take_array(assignment, [&] {
          const auto partition = assignment.big_endian<std::int32_t>();
          if (!assignment.has_failed()) use(topic).owners[partition] = members.names.size();
        });
      });
      members.names.push_back(std::move(name));
    });
    link_->require_well_formed(input);
    group_->members = std::move(members);
  }

  // The newer requests start alike, and so do their responses. `body` is what follows the name.
  cursor ask_compact(api kind, const request_body& body) {
    request_body request;
    request.put_no_tags().put_compact_length(1).put_compact_string(group_->name);
    cursor input = link_->ask(kind, request.put_raw(body.bytes()).put_no_tags());
    skip_tags(input);
    input.skip(4);       // the throttle
    take_varint(input);  // the number of groups
    return input;
  }

  // Calls take_rest(input, state) for the part of a description that differs between the kinds.
  template <class Take>
  void take_description(api kind, const Take& take_rest) {
    if (!link_->supports(kind)) return;
    cursor input = ask_compact(kind, request_body().put(std::uint8_t{0}));  // no operations
    if (!takes_no_error(input)) return;
    skip_compact_strings(input, 2);  // the error's text, and the name
    const std::string_view state = take_compact_string(input);
    input.skip(8);  // two epochs
    take_rest(input, state);
    link_->require_well_formed(input);
  }

  // Without an owner, the assignment is only skipped.
  void take_assignment(cursor& input, std::optional<std::size_t> owner = {}) {
    take_structures(input, [&] {
      input.skip(16);  // the topic's id
      const std::string_view topic = take_compact_string(input);
      take_compact_array(input, [&] {
        const auto partition = input.big_endian<std::int32_t>();
        if (owner) use(topic).owners[partition] = *owner;
      });
    });
    skip_tags(input);
  }

  void take_declared_topic(cursor& input) { use(take_compact_string(input)).is_declared = true; }

  void add_kip_848_members() {
    take_description(describe_consumer_group_api, [&](cursor& input, std::string_view state) {
      group_members& members = group_->members.emplace();
      members.is_settled = state == "Stable";
      members.assignor = take_compact_string(input);
      take_structures(input, [&] {
        skip_compact_strings(input, 3);  // the member's, the instance's and the rack's ids
        input.skip(4);                   // the epoch
        std::string name(take_compact_string(input));
        name += take_compact_string(input);
        skip_string_array(input);    // the subscribed topics
        take_compact_string(input);  // the subscribed pattern
        take_assignment(input, members.names.size());
        take_assignment(input);  // the target assignment
        members.names.push_back(std::move(name));
      });
    });
  }

  void add_topology() {
    take_description(describe_streams_group_api, [&](cursor& input, std::string_view) {
      if (input.big_endian<std::int8_t>() < 0) return;
      input.skip(4);  // the topology's epoch
      const auto take_internal_topic = [&] {
        group_->internal_topics.emplace_back(take_compact_string(input));
        input.skip(6);  // its partitions and replicas
        take_structures(input, [&] { skip_compact_strings(input, 2); });  // its config
      };
      take_structures(input, [&] {
        take_compact_string(input);  // the subtopology's id
        take_compact_array(input, [&] { take_declared_topic(input); });
        skip_string_array(input);                     // the repartition sinks
        take_structures(input, take_internal_topic);  // the changelogs
        take_structures(input, take_internal_topic);  // the repartition sources
      });
    });
  }

  void add_share_subscriptions() {
    take_description(describe_share_group_api, [&](cursor& input, std::string_view) {
      take_compact_string(input);  // the assignor
      take_structures(input, [&] {
        skip_compact_strings(input, 2);  // the member's and the rack's ids
        input.skip(4);                   // the epoch
        skip_compact_strings(input, 2);  // the client and its host
        take_compact_array(input, [&] { take_declared_topic(input); });
        take_assignment(input);
      });
    });
  }

  // A share group with no member is known only by the topics on which it has a start offset.
  void add_share_offsets() {
    if (!link_->supports(describe_share_offsets_api)) {
      group_->is_withheld = true;
      return;
    }
    // A null list of topics asks for all of them.
    cursor input =
        ask_compact(describe_share_offsets_api, request_body().put_varint(0).put_no_tags());
    take_compact_string(input);  // the name
    take_structures(input, [&] {
      take_declared_topic(input);
      input.skip(16);  // the topic's id
      take_structures(input, [&] {
        input.skip(18);  // the partition, its start offset, epoch and error
        take_compact_string(input);
      });
    });
    takes_no_error(input);
  }

  broker_link* link_;
  cluster_group* group_;
};

}  // namespace

std::vector<cluster_group> groups_listed_by(broker_link& link) {
  const std::map<std::string_view, group_kind> kinds{{"", group_kind::consumer},
                                                     {"consumer", group_kind::consumer},
                                                     {"streams", group_kind::streams},
                                                     {"share", group_kind::share}};
  cursor input = link.ask(list_groups_api, {});
  input.skip(4);  // the throttle
  if (const auto error = take_error(input); error != RD_KAFKA_RESP_ERR_NO_ERROR)
    link.fail(rd_kafka_err2str(error));
  std::vector<cluster_group> groups;
  take_array(input, [&] {
    const std::string_view name = take_string(input);
    if (const auto kind = kinds.find(take_string(input)); kind != kinds.end())
      groups.push_back({.name = std::string(name), .kind = kind->second});
  });
  link.require_well_formed(input);
  return groups;
}

std::optional<std::vector<bool>> served_probes(broker_link& link) {
  // A group's partition is its name's Java hash code modulo the count, which is 50 by default.
  // These names have consecutive hash codes.
  constexpr std::int32_t probes = 8 * 31;
  std::vector<bool> served;
  // A single probe goes first, because a broker logs each refusal.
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
      errors[take_string(input)] = error;
      // This skips the state, the protocol's type and the protocol.
      for (int field = 0; field < 3; ++field) take_string(input);
      if (input.big_endian<std::int32_t>() != 0) input.fail("");
    });
    if (std::ssize(errors) != count) input.fail("");
    link.require_well_formed(input);
    served.clear();
    for (const auto& [name, error] : errors) {
      if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED) return std::nullopt;
      served.push_back(error == RD_KAFKA_RESP_ERR_NO_ERROR);
    }
  }
  return served;
}

cluster_group describe_group(broker_link& coordinator, cluster_group group) {
  group_describer(coordinator, group).describe();
  return group;
}

}  // namespace keyway
