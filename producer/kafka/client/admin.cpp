#include "kafka/client/admin.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

namespace keyway {
namespace {

void require_done(const std::string& action, rd_kafka_resp_err_t error, const char* cause) {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  throw admin_error(error, fmt::format("cannot {}: {}", action,
                                       cause == nullptr ? rd_kafka_err2str(error) : cause));
}

}  // namespace

admin::admin(const client_config& config)
    : client_(RD_KAFKA_PRODUCER, config.for_connection_only()) {}

void admin::create_topic(const std::string& topic, partition_count count,
                         const std::map<std::string, std::string>& topic_config, int replicas) {
  std::array<char, 256> cause{};
  const owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> wanted(
      rd_kafka_NewTopic_new(topic.c_str(), count.value(), replicas, cause.data(), cause.size()));
  if (!wanted) throw std::invalid_argument(cause.data());
  for (const auto& [name, value] : topic_config) {
    rd_kafka_NewTopic_set_config(wanted.get(), name.c_str(), value.c_str());
  }
  perform(
      "create topic " + topic,
      [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        auto* one = wanted.get();
        rd_kafka_CreateTopics(client_.get(), &one, 1, options, queue);
      },
      rd_kafka_CreateTopics_result_topics);
}

void admin::grow_topic(const std::string& topic, partition_count count) {
  add_partitions(topic, count, false);
}

void admin::try_growing(const std::string& topic, partition_count count) {
  add_partitions(topic, count, true);
}

void admin::add_partitions(const std::string& topic, partition_count count, bool only_validates) {
  std::array<char, 256> cause{};
  const owned<rd_kafka_NewPartitions_t, rd_kafka_NewPartitions_destroy> wanted(
      rd_kafka_NewPartitions_new(topic.c_str(), count.unsigned_value(), cause.data(),
                                 cause.size()));
  if (!wanted) throw std::invalid_argument(cause.data());
  perform(
      "add partitions to topic " + topic,
      [&](rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        if (rd_kafka_AdminOptions_set_validate_only(options, only_validates ? 1 : 0, nullptr, 0) !=
            RD_KAFKA_RESP_ERR_NO_ERROR) {
          throw std::logic_error("librdkafka cannot validate a request without making it");
        }
        auto* one = wanted.get();
        rd_kafka_CreatePartitions(client_.get(), &one, 1, options, queue);
      },
      rd_kafka_CreatePartitions_result_topics);
}

void admin::delete_topic(const std::string& topic) {
  const owned<rd_kafka_DeleteTopic_t, rd_kafka_DeleteTopic_destroy> wanted(
      rd_kafka_DeleteTopic_new(topic.c_str()));
  perform(
      "delete topic " + topic,
      [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        auto* one = wanted.get();
        rd_kafka_DeleteTopics(client_.get(), &one, 1, options, queue);
      },
      rd_kafka_DeleteTopics_result_topics);
}

std::map<std::string, std::string> admin::topic_config(const std::string& topic) {
  const std::string action = "get the config of topic " + topic;
  const owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy> wanted(
      rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
  const event_handle answer =
      ask(action, [&](const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        auto* one = wanted.get();
        rd_kafka_DescribeConfigs(client_.get(), &one, 1, options, queue);
      });
  std::size_t count = 0;
  const auto* const* found = rd_kafka_DescribeConfigs_result_resources(answer.get(), &count);
  if (count != 1) require_done(action, RD_KAFKA_RESP_ERR__BAD_MSG, nullptr);
  require_done(action, rd_kafka_ConfigResource_error(*found),
               rd_kafka_ConfigResource_error_string(*found));
  const auto* const* entries = rd_kafka_ConfigResource_configs(*found, &count);
  std::map<std::string, std::string> config;
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
    if (const char* value = rd_kafka_ConfigEntry_value(entry))
      config.emplace(rd_kafka_ConfigEntry_name(entry), value);
  }
  return config;
}

event_handle admin::ask(const std::string& action, const request& send) {
  constexpr auto timeout_ms = static_cast<int>(std::chrono::milliseconds(timeout).count());
  const owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(client_.get(), RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), timeout_ms, nullptr, 0);
  rd_kafka_AdminOptions_set_operation_timeout(options.get(), timeout_ms - 5000, nullptr, 0);
  const queue_handle queue(rd_kafka_queue_new(client_.get()));
  send(options.get(), queue.get());

  event_handle answer;
  while (!answer) answer.reset(rd_kafka_queue_poll(queue.get(), timeout_ms));
  require_done(action, rd_kafka_event_error(answer.get()),
               rd_kafka_event_error_string(answer.get()));
  return answer;
}

void admin::perform(const std::string& action, const request& send, result_reader results_of) {
  const event_handle answer = ask(action, send);
  std::size_t count = 0;
  const rd_kafka_topic_result_t** results = results_of(answer.get(), &count);
  if (count != 1) require_done(action, RD_KAFKA_RESP_ERR__BAD_MSG, nullptr);
  require_done(action, rd_kafka_topic_result_error(*results),
               rd_kafka_topic_result_error_string(*results));
}

}  // namespace keyway
