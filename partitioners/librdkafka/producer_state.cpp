#include "librdkafka/producer_state.hpp"

#include <utility>

namespace keyway {
namespace {

// librdkafka gives a partitioner only the key, so we note the record's size in on_send. That runs
// just before the partitioner on the same thread, unless the record has to wait for metadata.
struct sent_record {
  const rd_kafka_topic_t* topic = nullptr;
  const void* key = nullptr;
  std::int64_t size = KEYWAY_SIZE_UNKNOWN;
};
constinit thread_local sent_record last_sent;

// Up to this version, librdkafka's source frees a topic handle only with its client. A later
// version might reuse a closed handle's address for another topic, so there we also check the name.
constexpr int last_with_lasting_handles = 0x020fffff;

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
               .log = &log_},
      handles_last_(api.version() <= last_with_lasting_handles) {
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
        static_cast<producer_state*>(self)->on_acknowledgement(*message);
        return RD_KAFKA_RESP_ERR_NO_ERROR;
      },
      this);
}

// A missing option can be detected only now, when set-up can no longer fail. So we log it before
// the first record.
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
  if (message.rkt != first_with_shortcut_.load(std::memory_order_relaxed) ||
      message.key == nullptr || message.key_len == 0)
    note_sent(message);
}

void producer_state::note_sent(const rd_kafka_message_t& message) noexcept {
  const shortcut_table* shortcuts = shortcuts_.load(std::memory_order_relaxed);
  if (shortcuts != nullptr && shortcuts->find(message.rkt, message.key, message.key_len) != nullptr)
    return;
  if (message.partition != RD_KAFKA_PARTITION_UA) return;
  topic_state* topic = find(message.rkt);
  if (topic == nullptr || topic->has_shortcut(message.rkt, message.key, message.key_len)) return;
  last_sent = {.topic = message.rkt,
               .key = message.key,
               .size = static_cast<std::int64_t>(message.key_len + message.len)};
  if (topic->note_sent(message)) ++probes_;
}

// We return early if we can, because reading the message misses the cache and costs more than
// placing it did.
void producer_state::on_acknowledgement(const rd_kafka_message_t& message) noexcept {
  if (probes_.load(std::memory_order_relaxed) == 0) return;
  if (topic_state* topic = find(message.rkt); topic != nullptr && topic->note_acknowledged(message))
    --probes_;
}

std::int32_t producer_state::partition(const partition_request& request,
                                       shortcut_table& shortcuts) noexcept {
  topic_state* topic = find(request.topic);
  if (topic == nullptr) return request.count;
  if (topic->has_shortcut(request.topic, request.key, request.key_size)) {
    const key_shortcut shortcut = topic->shortcut();
    if (handles_last_) shortcuts.offer(request.topic, shortcut);
    if (handles_last_ && shortcuts_.load(std::memory_order_relaxed) == nullptr) {
      shortcuts_ = &shortcuts;
      first_with_shortcut_ = request.topic;
    }
    return shortcut.place(request.key, request.key_size, request.count);
  }
  const sent_record sent = std::exchange(last_sent, {});
  const bool is_same = sent.topic == request.topic && sent.key == request.key;
  return topic->partition(request, is_same ? sent.size : KEYWAY_SIZE_UNKNOWN);
}

topic_state* producer_state::find(const rd_kafka_topic_t* handle) noexcept {
  if (handle == nullptr) return nullptr;
  topic_state* topic = by_handle_.find(handle);
  const auto has_its_name = [&] { return topic->name() == context_.api->topic_name(handle); };
  if (topic != nullptr && (handles_last_ || has_its_name())) [[likely]] {
    return topic;
  }
  return find_by_name(handle);
}

topic_state* producer_state::find_by_name(const rd_kafka_topic_t* handle) noexcept {
  const char* name = context_.api->topic_name(handle);
  try {
    const std::lock_guard lock(mutex_);
    topic_state& topic = topics_.try_emplace(name, context_, name).first->second;
    by_handle_.set(handle, &topic);
    return &topic;
  } catch (const std::exception& failure) {
    log_.write(KEYWAY_LOG_ERROR, name, failure.what());
    return nullptr;
  }
}

}  // namespace keyway
