#include "kafka/client/librdkafka_groups.hpp"

#include <span>

#include "base/interrupt.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {
namespace {

constexpr int group_request_ms = 10'000;

// For librdkafka's getters of a list and its length.
template <class Item>
std::span<Item> listed_by(Item* (*get)(const rd_kafka_event_t*, std::size_t*),
                          const rd_kafka_event_t* answer) {
  std::size_t size = 0;
  Item* first = get(answer, &size);
  return {first, size};
}

class librdkafka_group_source final : public group_source {
 public:
  librdkafka_group_source(const client& asker, client_config config, std::string topic)
      : client_(&asker), config_(std::move(config)), topic_(std::move(topic)) {}

  group_listing list() override {
    // A group's kind follows from which list lacks it, so the lists must be of one moment.
    const std::set<std::string> consumers = consumer_groups();
    const std::set<std::string> others = groups_without_description();
    if (consumer_groups() != consumers) throw std::runtime_error("the groups keep changing");
    std::vector<topic_group> groups;
    groups.reserve(consumers.size() + others.size());
    for (const std::string& name : consumers) groups.push_back({.name = name});
    for (const std::string& name : others) {
      if (!consumers.contains(name)) groups.push_back({.name = name, .kind = group_kind::unknown});
    }
    return {.groups = std::move(groups),
            .is_known_whole = client_->view(topic_).brokers.size() == 1};
  }

  void describe(topic_group& group) override {
    try {
      const partition_count count(static_cast<std::int32_t>(group.commits.size()));
      group.commits = commits_of_group(config_, group.name, topic_, count);
    } catch (const reader_error& failure) {
      if (failure.code() != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED) throw;
      group.kind = group_kind::unknown;
      return;
    }
    if (group.kind == group_kind::consumer) {
      add_members(group);
    } else if (group.reads_topic()) {
      // A share group commits no offsets.
      group.kind = group_kind::streams;
    }
  }

 private:
  template <class Send>
  [[nodiscard]] event_handle ask(const Send& send) const {
    const owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
        rd_kafka_AdminOptions_new(client_->get(), RD_KAFKA_ADMIN_OP_ANY));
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

  // The older call lists groups of every kind, and calls those dead that are not classic.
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

  void add_members(topic_group& group) const {
    const event_handle answer = ask([&](const auto* options, auto* queue) {
      const char* name = group.name.c_str();
      rd_kafka_DescribeConsumerGroups(client_->get(), &name, 1, options, queue);
    });
    for (const auto* each :
         listed_by(rd_kafka_DescribeConsumerGroups_result_groups, answer.get())) {
      if (const auto* error = rd_kafka_ConsumerGroupDescription_error(each))
        throw std::runtime_error(rd_kafka_error_string(error));
      const auto state = rd_kafka_ConsumerGroupDescription_state(each);
      // This is also what a librdkafka before 2.10 is told of a KIP-848 group.
      if (state == RD_KAFKA_CONSUMER_GROUP_STATE_DEAD) return;
      const char* assignor = rd_kafka_ConsumerGroupDescription_partition_assignor(each);
      group_members members{.assignor = assignor == nullptr ? "" : assignor,
                            .is_settled = state == RD_KAFKA_CONSUMER_GROUP_STATE_STABLE};
      for (std::size_t at = 0; at < rd_kafka_ConsumerGroupDescription_member_count(each); ++at)
        add_member(rd_kafka_ConsumerGroupDescription_member(each, at), group, members);
      group.members = std::move(members);
    }
  }

  void add_member(const rd_kafka_MemberDescription_t* member, const topic_group& group,
                  group_members& members) const {
    const rd_kafka_topic_partition_list_t* assigned =
        rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(member));
    for (int at = 0; assigned != nullptr && at < assigned->cnt; ++at) {
      const rd_kafka_topic_partition_t& each = assigned->elems[at];
      if (each.topic == topic_ && static_cast<std::size_t>(each.partition) < group.commits.size())
        members.owners[each.partition] = members.names.size();
    }
    members.names.push_back(std::string(rd_kafka_MemberDescription_client_id(member)) +
                            rd_kafka_MemberDescription_host(member));
  }

  const client* client_;
  client_config config_;
  std::string topic_;
};

}  // namespace

std::unique_ptr<group_source> librdkafka_groups(const client& asker, const client_config& config,
                                                std::string topic) {
  return std::make_unique<librdkafka_group_source>(asker, config, std::move(topic));
}

// librdkafka's ListConsumerGroupOffsets would need no client for each group, but it crashes when a
// coordinator moves.
std::vector<std::int64_t> commits_of_group(client_config config, const std::string& group,
                                           const std::string& topic, partition_count count) {
  config.set("group.id", group);
  config.set("enable.auto.commit", "false");
  config.set("isolation.level", "read_uncommitted");
  const client asker(RD_KAFKA_CONSUMER, config);
  // Or it looks for the coordinator only at its next second.
  static_cast<void>(count_partitions(asker.get(), topic));
  return first_commits(asker.get(), topic, count.value());
}

}  // namespace keyway
