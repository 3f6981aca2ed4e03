#include "kafka/client/admin.hpp"

#include <fmt/core.h>

#include <array>

namespace keyway {
namespace {

constexpr auto admin_timeout_ms =
    static_cast<int>(std::chrono::milliseconds(admin::timeout).count());

void require_done(const std::string& action, rd_kafka_resp_err_t error, const char* cause) {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  throw admin_error(error, fmt::format("cannot {}: {}", action,
                                       cause == nullptr ? rd_kafka_err2str(error) : cause));
}

// `send` is one of librdkafka's admin calls, and `request` is its only item.
template <class Send, class Request>
event_handle send_admin(const client& sender, const std::string& action, Send send,
                        Request* request, bool only_validates = false) {
  const admin_options options(rd_kafka_AdminOptions_new(sender.get(), RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), admin_timeout_ms, nullptr, 0);
  rd_kafka_AdminOptions_set_operation_timeout(options.get(), admin_timeout_ms - 5000, nullptr, 0);
  if (only_validates && rd_kafka_AdminOptions_set_validate_only(options.get(), 1, nullptr, 0) !=
                            RD_KAFKA_RESP_ERR_NO_ERROR) {
    throw std::logic_error("librdkafka cannot validate a request without making it");
  }
  const queue_handle queue(rd_kafka_queue_new(sender.get()));
  send(sender.get(), &request, 1, options.get(), queue.get());

  event_handle answer;
  while (!answer) answer.reset(rd_kafka_queue_poll(queue.get(), admin_timeout_ms));
  require_done(action, rd_kafka_event_error(answer.get()),
               rd_kafka_event_error_string(answer.get()));
  return answer;
}

template <class Results>
auto* only_result(const std::string& action, const event_handle& answer, Results results_of) {
  const auto results = listed_by(results_of, answer.get());
  if (results.size() != 1) require_done(action, RD_KAFKA_RESP_ERR__BAD_MSG, nullptr);
  return results.front();
}

template <class Results>
void require_topic_done(const std::string& action, const event_handle& answer, Results results_of) {
  const rd_kafka_topic_result_t* result = only_result(action, answer, results_of);
  require_done(action, rd_kafka_topic_result_error(result),
               rd_kafka_topic_result_error_string(result));
}

}  // namespace

admin::admin(const client_config& config)
    : client_(RD_KAFKA_PRODUCER, config.for_connection_only()) {}

void admin::create_topic(const std::string& topic, partition_count count,
                         const std::map<std::string, std::string>& topic_config, int replicas,
                         bool only_validates) {
  std::array<char, 256> cause{};
  const owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> request(
      rd_kafka_NewTopic_new(topic.c_str(), count.value(), replicas, cause.data(), cause.size()));
  if (!request) throw std::invalid_argument(cause.data());
  for (const auto& [name, value] : topic_config) {
    rd_kafka_NewTopic_set_config(request.get(), name.c_str(), value.c_str());
  }
  const std::string action = "create topic " + topic;
  require_topic_done(
      action, send_admin(client_, action, rd_kafka_CreateTopics, request.get(), only_validates),
      rd_kafka_CreateTopics_result_topics);
}

void admin::add_partitions(const std::string& topic, partition_count count, bool only_validates) {
  std::array<char, 256> cause{};
  const owned<rd_kafka_NewPartitions_t, rd_kafka_NewPartitions_destroy> request(
      rd_kafka_NewPartitions_new(topic.c_str(), count.unsigned_value(), cause.data(),
                                 cause.size()));
  if (!request) throw std::invalid_argument(cause.data());
  const std::string action = "add partitions to topic " + topic;
  require_topic_done(
      action, send_admin(client_, action, rd_kafka_CreatePartitions, request.get(), only_validates),
      rd_kafka_CreatePartitions_result_topics);
}

void admin::delete_topic(const std::string& topic) {
  const owned<rd_kafka_DeleteTopic_t, rd_kafka_DeleteTopic_destroy> request(
      rd_kafka_DeleteTopic_new(topic.c_str()));
  const std::string action = "delete topic " + topic;
  require_topic_done(action, send_admin(client_, action, rd_kafka_DeleteTopics, request.get()),
                     rd_kafka_DeleteTopics_result_topics);
}

topic_settings admin::settings_of(const std::string& topic) {
  const std::string action = "get the config of topic " + topic;
  const owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy> request(
      rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
  const event_handle answer = send_admin(client_, action, rd_kafka_DescribeConfigs, request.get());
  const auto* resource = only_result(action, answer, rd_kafka_DescribeConfigs_result_resources);
  require_done(action, rd_kafka_ConfigResource_error(resource),
               rd_kafka_ConfigResource_error_string(resource));
  topic_settings settings;
  for (const auto* entry : listed_by(rd_kafka_ConfigResource_configs, resource)) {
    const char* value = rd_kafka_ConfigEntry_value(entry);
    if (value == nullptr) continue;
    settings.effective.emplace(rd_kafka_ConfigEntry_name(entry), value);
    if (rd_kafka_ConfigEntry_source(entry) == RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG)
      settings.own.emplace(rd_kafka_ConfigEntry_name(entry), value);
  }
  return settings;
}

void admin::replace_settings(const std::string& topic,
                             const std::map<std::string, std::string>& own) {
  const std::string action = "change the config of topic " + topic;
  const owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy> request(
      rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
  for (const auto& [name, value] : own)
    rd_kafka_ConfigResource_set_config(request.get(), name.c_str(), value.c_str());
  const event_handle answer = send_admin(client_, action, rd_kafka_AlterConfigs, request.get());
  const auto* resource = only_result(action, answer, rd_kafka_AlterConfigs_result_resources);
  require_done(action, rd_kafka_ConfigResource_error(resource),
               rd_kafka_ConfigResource_error_string(resource));
}

}  // namespace keyway
