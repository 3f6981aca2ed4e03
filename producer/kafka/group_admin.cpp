#include "kafka/group_admin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "kafka/interrupt.hpp"

namespace keyway {
namespace {

// For librdkafka's getters of a list and its length.
template <class Item>
std::span<Item> listed_by(Item* (*get)(const rd_kafka_event_t*, std::size_t*),
                          const rd_kafka_event_t* answer) {
  std::size_t size = 0;
  Item* first = get(answer, &size);
  return {first, size};
}

// visit(partition, offset)
template <class Visit>
void for_each_of(const std::string& topic, partition_count count,
                 const rd_kafka_topic_partition_list_t* list, const Visit& visit) {
  if (list == nullptr) return;
  for (const auto& each : std::span(list->elems, static_cast<std::size_t>(list->cnt))) {
    if (each.topic == topic && count.contains(partition_id(each.partition)))
      visit(each.partition, each.offset);
  }
}

}  // namespace

void group_admin::note_failure(const char* cause) {
  if (!note_) note_ = fmt::format("some consumer groups may be missing: {}", cause);
}

void group_admin::ask(std::size_t requests, const request& send,
                      const std::function<void(const rd_kafka_event_t*)>& take) {
  constexpr std::size_t most_at_once = 64;
  const owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(client_->get(), RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), 10'000, nullptr, 0);
  const queue_handle queue(rd_kafka_queue_new(client_->get()));
  for (std::size_t sent = 0, answered = 0; answered < requests;) {
    for (; sent < requests && sent - answered < most_at_once; ++sent)
      send(sent, options.get(), queue.get());
    throw_if_interrupted();
    const event_handle answer(rd_kafka_queue_poll(queue.get(), 100));
    if (!answer) continue;
    ++answered;
    if (rd_kafka_event_error(answer.get()) == RD_KAFKA_RESP_ERR_NO_ERROR) {
      take(answer.get());
    } else {
      note_failure(rd_kafka_event_error_string(answer.get()));
    }
  }
}

std::vector<std::string> group_admin::all_groups() {
  std::vector<std::string> names;
  ask(
      1,
      [&](std::size_t, const auto* options, auto* queue) {
        rd_kafka_ListConsumerGroups(client_->get(), options, queue);
      },
      [&](const rd_kafka_event_t* answer) {
        for (const auto* group : listed_by(rd_kafka_ListConsumerGroups_result_valid, answer))
          names.emplace_back(rd_kafka_ConsumerGroupListing_group_id(group));
        for (const auto* error : listed_by(rd_kafka_ListConsumerGroups_result_errors, answer))
          note_failure(rd_kafka_error_string(error));
      });
  return names;
}

std::vector<std::string> group_admin::readers() {
  std::vector<std::string> names = all_groups();
  const auto committed = commits(names);
  auto known = members(names);
  std::erase_if(names, [&](const std::string& name) {
    return !committed.contains(name) && known[name].owners.empty();
  });
  std::ranges::sort(names);
  return names;
}

std::map<std::string, committed_offsets> group_admin::commits(
    const std::vector<std::string>& groups) {
  std::map<std::string, committed_offsets> found;
  ask(
      groups.size(),
      [&](std::size_t at, const auto* options, auto* queue) {
        const owned<rd_kafka_ListConsumerGroupOffsets_t, rd_kafka_ListConsumerGroupOffsets_destroy>
            wanted(rd_kafka_ListConsumerGroupOffsets_new(groups[at].c_str(), nullptr));
        auto* one = wanted.get();
        rd_kafka_ListConsumerGroupOffsets(client_->get(), &one, 1, options, queue);
      },
      [&](const rd_kafka_event_t* answer) {
        for (const auto* group :
             listed_by(rd_kafka_ListConsumerGroupOffsets_result_groups, answer)) {
          if (const auto* error = rd_kafka_group_result_error(group))
            note_failure(rd_kafka_error_string(error));
          for_each_of(topic_, count_, rd_kafka_group_result_partitions(group),
                      [&](std::int32_t partition, std::int64_t offset) {
                        if (offset < 0) return;
                        committed_offsets& offsets = found[rd_kafka_group_result_name(group)];
                        offsets.resize(count_.unsigned_value(), -1);
                        offsets[static_cast<std::size_t>(partition)] = offset;
                      });
        }
      });
  return found;
}

std::map<std::string, group_members> group_admin::members(const std::vector<std::string>& groups) {
  std::map<std::string, group_members> found;
  const auto take_group = [&](const rd_kafka_ConsumerGroupDescription_t* group) {
    // Dead is also what a librdkafka before 2.10 is told of a KIP-848 group.
    if (rd_kafka_ConsumerGroupDescription_error(group) != nullptr ||
        rd_kafka_ConsumerGroupDescription_state(group) == RD_KAFKA_CONSUMER_GROUP_STATE_DEAD) {
      return;
    }
    group_members& known = found[rd_kafka_ConsumerGroupDescription_group_id(group)];
    const char* assignor = rd_kafka_ConsumerGroupDescription_partition_assignor(group);
    known.assignor = assignor == nullptr ? "" : assignor;
    for (std::size_t at = 0; at < rd_kafka_ConsumerGroupDescription_member_count(group); ++at) {
      const auto* member = rd_kafka_ConsumerGroupDescription_member(group, at);
      known.names.push_back(std::string(rd_kafka_MemberDescription_client_id(member)) +
                            rd_kafka_MemberDescription_host(member));
      for_each_of(
          topic_, count_,
          rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(member)),
          [&](std::int32_t partition, std::int64_t) { known.owners[partition] = at; });
    }
  };
  ask(
      groups.size(),
      [&](std::size_t at, const auto* options, auto* queue) {
        const char* name = groups[at].c_str();
        rd_kafka_DescribeConsumerGroups(client_->get(), &name, 1, options, queue);
      },
      [&](const rd_kafka_event_t* answer) {
        for (const auto* group : listed_by(rd_kafka_DescribeConsumerGroups_result_groups, answer))
          take_group(group);
      });
  for (const std::string& group : groups) {
    if (!describe_ || found.contains(group)) continue;
    throw_if_interrupted();
    if (auto known = describe_(group)) found[group] = *std::move(known);
  }
  return found;
}

}  // namespace keyway
