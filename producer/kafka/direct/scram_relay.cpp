#include "kafka/direct/scram_relay.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace keyway {
namespace {

// librdkafka's callbacks have no pointer of their own.
std::weak_ptr<scram_relay> running_relay;

broker_address address_in(std::string_view name) {
  const std::size_t colon = name.rfind(':');
  std::string_view host = name.substr(0, colon);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return {.host = std::string(host), .port = std::stoi(std::string(name.substr(colon + 1)))};
}

}  // namespace

std::shared_ptr<scram_relay> scram_relay::start(link_settings settings) {
  auto started = std::make_shared<scram_relay>(std::move(settings));
  running_relay = started;
  return started;
}

void scram_relay::prepare(rd_kafka_conf_t* conf) {
  rd_kafka_conf_set(conf, "security.protocol", "plaintext", nullptr, 0);
  // Threads: librdkafka's, one for each broker.
  rd_kafka_conf_set_connect_cb(conf, [](int socket, const sockaddr*, int, const char* name, void*) {
    const auto relay = running_relay.lock();
    return relay ? relay->connect(socket, name) : ESHUTDOWN;
  });
}

int scram_relay::connect(int socket, std::string_view broker) noexcept {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return errno;
  int error = dup3(ends[0], socket, O_CLOEXEC) < 0 ? errno : 0;
  close(ends[0]);
  try {
    const std::lock_guard lock(relays_mutex_);
    relays_.remove_if([](const std::future<void>& each) {
      return each.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (error == 0)
      relays_.push_back(
          std::async(std::launch::async, &scram_relay::relay, this, ends[1], address_in(broker)));
  } catch (const std::exception&) {
    error = EAGAIN;
  }
  if (error != 0) close(ends[1]);
  return error;
}

void scram_relay::relay(int socket, const broker_address& broker) noexcept {
  try {
    broker_link link(broker, settings_, stop_);
    note_failure({});
    link.relay(socket);
  } catch (const std::exception& failure) {
    note_failure(failure.what());
  }
  close(socket);
}

}  // namespace keyway
