#include "librdkafka/producer_state.hpp"

#include <cstring>
#include <utility>

#include "hashing/split_mix.hpp"

namespace keyway {
namespace {

// librdkafka tells a partitioner the key alone, but runs on_send just before, on the same thread,
// unless the record has to wait for the topic's metadata.
struct sent_record {
  const rd_kafka_topic_t* topic = nullptr;
  const void* key = nullptr;
  std::int64_t size = KEYWAY_SIZE_UNKNOWN;
};
constinit thread_local sent_record last_sent;

}  // namespace

producer_state::producer_state(const host_api& api, const keyway_plugin& plugin,
                               const producer_config& config, rd_kafka_t* producer,
                               rd_kafka_conf_t* conf)
    : placement_(api, conf),
      log_(api, producer, conf),
      context_{.api = &api,
               .plugin = &plugin,
               .config = &config,
               .placement = &placement_,
               .log = &log_} {
  add_interceptors(producer);
  log_.expect(topic_state::bypass_message);
  log_.expect(hold::ended_early_message);
  report_faults();
}

void producer_state::add_interceptors(rd_kafka_t* producer) {
  context_.api->interceptor_add_on_send(
      producer, "keyway",
      [](rd_kafka_t*, rd_kafka_message_t* message, void* self) {
        static_cast<producer_state*>(self)->on_send(*message);
        return RD_KAFKA_RESP_ERR_NO_ERROR;
      },
      this);
  context_.api->interceptor_add_on_acknowledgement(
      producer, "keyway",
      [](rd_kafka_t*, rd_kafka_message_t* message, void* self) {
        if (topic_state* topic = static_cast<producer_state*>(self)->find(message->rkt)) {
          topic->note_acknowledged(*message);
        }
        return RD_KAFKA_RESP_ERR_NO_ERROR;
      },
      this);
}

// A missing option shows only now, when set-up can no longer fail: say so before the first record.
void producer_state::report_faults() {
  std::set<std::string> names = context_.config->named_topics();
  if (names.empty()) names.emplace();
  for (const std::string& name : names) {
    const topic_state& topic = topics_.try_emplace(name, context_, name).first->second;
    if (topic.fault().empty()) continue;
    log_.expect(topic.fault());
    log_.write(KEYWAY_LOG_ERROR, name, topic.fault());
  }
  // node-rdkafka shows nothing logged during set-up until another line follows, so the first
  // record that fails must say it again.
  log_.forget_written();
}

void producer_state::on_send(const rd_kafka_message_t& message) noexcept {
  if (message.partition != RD_KAFKA_PARTITION_UA) return;
  last_sent = {.topic = message.rkt,
               .key = message.key,
               .size = static_cast<std::int64_t>(message.key_len + message.len)};
  if (topic_state* topic = find(message.rkt)) topic->note_sent(message);
}

std::int32_t producer_state::partition(const partition_request& request) noexcept {
  const sent_record sent = std::exchange(last_sent, {});
  const bool is_same = sent.topic == request.topic && sent.key == request.key;
  topic_state* topic = find(request.topic);
  if (topic == nullptr) return request.count;
  return topic->partition(request, is_same ? sent.size : KEYWAY_SIZE_UNKNOWN);
}

topic_state* producer_state::find(const rd_kafka_topic_t* handle) noexcept {
  if (handle == nullptr) return nullptr;
  const char* name = context_.api->topic_name(handle);
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(handle) * split_mix::increment;
  std::atomic<topic_state*>& cached = by_handle_[(mixed >> 40U) % by_handle_.size()];
  // A closed handle's address can come back as another topic, so the name decides.
  topic_state* topic = cached.load(std::memory_order_acquire);
  if (topic != nullptr && std::strcmp(topic->name().c_str(), name) == 0) [[likely]] {
    return topic;
  }
  try {
    const std::lock_guard lock(mutex_);
    topic = &topics_.try_emplace(name, context_, name).first->second;
  } catch (const std::exception& failure) {
    log_.write(KEYWAY_LOG_ERROR, name, failure.what());
    return nullptr;
  }
  cached.store(topic, std::memory_order_release);
  return topic;
}

}  // namespace keyway
