#include "kafka/client/librdkafka_groups.hpp"

#include <span>

#include "base/interrupt.hpp"
#include "kafka/client/admin.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {
namespace {

constexpr int group_request_ms = 10'000;

class librdkafka_group_source final : public group_source {
 public:
  librdkafka_group_source(const client& connection, client_config config, partition_counts topics)
      : client_(&connection), config_(std::move(config)), topics_(std::move(topics)) {}

  group_listing list() override {
    // A group's kind follows from which list lacks it, so no group may come or go between the
    // lists.
    const std::set<std::string> consumers = consumer_groups();
    const std::set<std::string> others = groups_without_description();
    if (consumer_groups() != consumers)
      throw std::runtime_error("the list of groups keeps changing");
    group_listing listing{.groups = {},
                          .is_known_whole = client_->view(any_topic()).brokers.size() == 1};
    for (const std::string& name : consumers) listing.groups.push_back({.name = name});
    for (const std::string& name : others) {
      if (!consumers.contains(name))
        listing.groups.push_back({.name = name, .kind = group_kind::unknown});
    }
    return listing;
  }

  void describe(cluster_group& group) override {
    try {
      // librdkafka's ListConsumerGroupOffsets would need no client for each group, but it crashes
      // when a coordinator moves.
      const client observer(RD_KAFKA_CONSUMER, config_.for_commits_of(group.name));
      // Without a request for metadata, the client waits a second before it finds the coordinator.
      static_cast<void>(count_partitions(observer.get(), any_topic()));
      add_commits(observer, group);
    } catch (const reader_error& failure) {
      if (failure.code() != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED) throw;
      group.is_withheld = true;
      return;
    }
    if (group.kind == group_kind::consumer) {
      add_members(group);
    } else if (!group.topics.empty()) {
      // A share group commits no offsets.
      group.kind = group_kind::streams;
      group.is_withheld = true;
    }
  }

 private:
  [[nodiscard]] const std::string& any_topic() const { return topics_.begin()->first; }

  void add_commits(const client& observer, cluster_group& group) const {
    const std::string action = "get the group's committed offsets";
    const partition_list request(rd_kafka_topic_partition_list_new(0));
    for (const auto& [topic, count] : topics_)
      rd_kafka_topic_partition_list_add_range(request.get(), topic.c_str(), 0, count - 1);
    require_no_error(rd_kafka_committed(observer.get(), request.get(), query_timeout_ms), action);
    for (const auto& each : std::span(request->elems, static_cast<std::size_t>(request->cnt))) {
      require_no_error(each.err, action);
      if (each.offset >= 0) group.topics[each.topic].commits[each.partition] = each.offset;
    }
  }

  template <class Send>
  [[nodiscard]] event_handle ask(const Send& send) const {
    const admin_options options(rd_kafka_AdminOptions_new(client_->get(), RD_KAFKA_ADMIN_OP_ANY));
    rd_kafka_AdminOptions_set_request_timeout(options.get(), group_request_ms, nullptr, 0);
    const queue_handle queue(rd_kafka_queue_new(client_->get()));
    send(options.get(), queue.get());
    event_handle answer;
    for (; !answer; answer.reset(rd_kafka_queue_poll(queue.get(), 100))) throw_if_interrupted();
    if (rd_kafka_event_error(answer.get()) != RD_KAFKA_RESP_ERR_NO_ERROR)
      throw std::runtime_error(rd_kafka_event_error_string(answer.get()));
    return answer;
  }

  [[nodiscard]] std::set<std::string> consumer_groups() const {
    const event_handle answer = ask([&](const auto* options, auto* queue) {
      rd_kafka_ListConsumerGroups(client_->get(), options, queue);
    });
    const auto errors = listed_by(rd_kafka_ListConsumerGroups_result_errors, answer.get());
    if (!errors.empty()) throw std::runtime_error(rd_kafka_error_string(errors.front()));
    std::set<std::string> names;
    for (const auto* group : listed_by(rd_kafka_ListConsumerGroups_result_valid, answer.get()))
      names.emplace(rd_kafka_ConsumerGroupListing_group_id(group));
    return names;
  }

  // The older call lists groups of every kind, and reports each group that is not classic as dead.
  [[nodiscard]] std::set<std::string> groups_without_description() const {
    const rd_kafka_group_list* answer = nullptr;
    const rd_kafka_resp_err_t error =
        rd_kafka_list_groups(client_->get(), nullptr, &answer, group_request_ms);
    const owned<const rd_kafka_group_list, rd_kafka_group_list_destroy> groups(answer);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) throw std::runtime_error(rd_kafka_err2str(error));
    std::set<std::string> names;
    for (const auto& each :
         std::span(groups->groups, static_cast<std::size_t>(groups->group_cnt))) {
      if (each.err != RD_KAFKA_RESP_ERR_NO_ERROR &&
          each.err != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED)
        throw std::runtime_error(rd_kafka_err2str(each.err));
      if (std::string_view(each.state) == "Dead") names.emplace(each.group);
    }
    return names;
  }

  void add_members(cluster_group& group) const {
    const event_handle answer = ask([&](const auto* options, auto* queue) {
      const char* name = group.name.c_str();
      rd_kafka_DescribeConsumerGroups(client_->get(), &name, 1, options, queue);
    });
    for (const auto* each :
         listed_by(rd_kafka_DescribeConsumerGroups_result_groups, answer.get())) {
      if (const auto* error = rd_kafka_ConsumerGroupDescription_error(each))
        throw std::runtime_error(rd_kafka_error_string(error));
      const auto state = rd_kafka_ConsumerGroupDescription_state(each);
      // A librdkafka before 2.10 is also told that a KIP-848 group is dead.
      if (state == RD_KAFKA_CONSUMER_GROUP_STATE_DEAD) return;
      const char* assignor = rd_kafka_ConsumerGroupDescription_partition_assignor(each);
      group_members members{.assignor = assignor == nullptr ? "" : assignor,
                            .is_settled = state == RD_KAFKA_CONSUMER_GROUP_STATE_STABLE};
      for (std::size_t at = 0; at < rd_kafka_ConsumerGroupDescription_member_count(each); ++at)
        add_member(rd_kafka_ConsumerGroupDescription_member(each, at), group, members);
      group.members = std::move(members);
    }
  }

  static void add_member(const rd_kafka_MemberDescription_t* member, cluster_group& group,
                         group_members& members) {
    const rd_kafka_topic_partition_list_t* assigned =
        rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(member));
    for (int at = 0; assigned != nullptr && at < assigned->cnt; ++at) {
      const rd_kafka_topic_partition_t& each = assigned->elems[at];
      group.topics[each.topic].owners[each.partition] = members.names.size();
    }
    members.names.push_back(std::string(rd_kafka_MemberDescription_client_id(member)) +
                            rd_kafka_MemberDescription_host(member));
  }

  const client* client_;
  client_config config_;
  partition_counts topics_;
};

}  // namespace

std::unique_ptr<group_source> librdkafka_groups(const client& connection,
                                                const client_config& config,
                                                partition_counts topics) {
  return std::make_unique<librdkafka_group_source>(connection, config, std::move(topics));
}

}  // namespace keyway
