// Logs in with SCRAM on behalf of a librdkafka whose own SCRAM login Kafka 4 refuses.
#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>

#include "kafka/client/login_helper.hpp"
#include "kafka/direct/broker_link.hpp"

namespace keyway {

// keyway connects to the broker and logs in. librdkafka speaks plaintext Kafka over a socket pair
// to a thread of this process, which relays the bytes. A process has one relay at a time.
class scram_relay final : public login_helper {
 public:
  [[nodiscard]] static std::shared_ptr<scram_relay> start(link_settings settings);

  explicit scram_relay(link_settings settings) : settings_(std::move(settings)) {}
  ~scram_relay() override { stop_ = true; }

  void prepare(rd_kafka_conf_t* conf) override;

 private:
  // Puts one end of a socket pair in the place of `socket`. Returns an errno.
  [[nodiscard]] int connect(int socket, std::string_view broker) noexcept;
  void relay(int socket, const broker_address& broker) noexcept;

  link_settings settings_;
  std::atomic<bool> stop_ = false;
  std::mutex relays_mutex_;
  std::list<std::future<void>> relays_;
};

}  // namespace keyway
