#include "librdkafka/host_log.hpp"

#include <cstdio>
#include <cstdlib>

#include "options/plugin_instance.hpp"

namespace keyway {
namespace {

// Threads: any, concurrently.
rd_kafka_resp_err_t fail_once_if_waiting(rd_kafka_t* /*producer*/, rd_kafka_message_t* /*message*/,
                                         void* flag) noexcept {
  auto& waiting = *static_cast<std::atomic<bool>*>(flag);
  return waiting.load(std::memory_order_relaxed) && waiting.exchange(false)
             ? RD_KAFKA_RESP_ERR__INVALID_ARG
             : RD_KAFKA_RESP_ERR_NO_ERROR;
}

}  // namespace

host_log::host_log(const host_api& api, rd_kafka_t* producer, const rd_kafka_conf_t* conf)
    : api_(&api),
      producer_(producer),
      callback_(api.callback<log_callback>(conf, "log_cb")),
      max_level_(std::stoi(api.property(conf, "log_level"))),
      queued_(api.property(conf, "log.queue") == "true") {}

void host_log::expect(const std::string& message) {
  if (!queued_) return;
  const auto [entry, is_new] = expected_.try_emplace(message, false);
  if (!is_new) return;
  api_->interceptor_add_on_acknowledgement(producer_, ("keyway (" + message + ")").c_str(),
                                           fail_once_if_waiting, &entry->second);
}

bool host_log::is_due(const std::string& line) {
  constexpr std::int64_t quiet_ms = 10'000;
  constexpr std::size_t max_remembered = 1000;
  const std::int64_t now_ms = wall_clock_ms(nullptr);
  const std::lock_guard lock(mutex_);
  if (said_at_ms_.size() >= max_remembered) said_at_ms_.clear();
  std::int64_t& said_at_ms = said_at_ms_[line];
  if (std::abs(now_ms - said_at_ms) < quiet_ms) return false;
  said_at_ms = now_ms;
  return true;
}

void host_log::forget_written() {
  const std::lock_guard lock(mutex_);
  said_at_ms_.clear();
}

void host_log::write(int level, std::string_view topic, std::string_view message) noexcept {
  if (level > max_level_) return;
  try {
    std::string line = "keyway: ";
    if (!topic.empty()) line.append("topic ").append(topic).append(": ");
    if (!is_due(line.append(message))) return;
    if (const auto entry = expected_.find(message); entry != expected_.end()) {
      entry->second = true;
    } else if (queued_) {
      static_cast<void>(std::fprintf(stderr, "%s\n", line.c_str()));
    } else if (callback_ != nullptr) {
      callback_(producer_, level, "KEYWAY", line.c_str());
    }
  } catch (const std::exception&) {
    static_cast<void>(std::fputs("keyway: out of memory while logging\n", stderr));
  }
}

}  // namespace keyway
