// A stream is a TCP or TLS connection, which libcurl makes and verifies.
#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "kafka/client/client.hpp"
#include "kafka/direct/curl_handle.hpp"

namespace keyway {

// Every call may throw fetch_failure. A call that is waiting throws soon after `stop` is set.
class stream {
 public:
  stream(const broker_address& address, const std::optional<tls_settings>& tls,
         const std::atomic<bool>& stop);

  void send(std::string_view bytes);
  void receive(std::span<char> room);
  // Passes bytes both ways, until either end closes. `other` is a socket that does not block.
  void relay(int other);

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void await(CURLcode result, short event) const;

  std::string name_;
  const std::atomic<bool>* stop_;
  curl_handle curl_;
  curl_socket_t socket_ = CURL_SOCKET_BAD;
};

}  // namespace keyway
