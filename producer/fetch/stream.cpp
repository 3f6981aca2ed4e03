#include "fetch/stream.hpp"

#include <fmt/core.h>
#include <poll.h>

#include "fetch/fetcher.hpp"

namespace keyway {

stream::stream(const broker_address& address, const std::optional<tls_settings>& tls,
               const std::atomic<bool>& stop)
    : name_(fmt::format(
          fmt::runtime(address.host.find(':') == std::string::npos ? "{}:{}" : "[{}]:{}"),
          address.host, address.port)),
      stop_(&stop) {
  // The scheme only chooses TLS: nothing of HTTP is sent.
  curl_.set(CURLOPT_URL, (tls ? "https://" : "http://") + name_);
  curl_.set(CURLOPT_CONNECT_ONLY, 1L);
  curl_.set(CURLOPT_PROXY, "");
  curl_.set(CURLOPT_SSL_ENABLE_ALPN, 0L);
  if (tls) curl_.use(*tls);
  const curl_xferinfo_callback is_stopped = [](void* flag, curl_off_t, curl_off_t, curl_off_t,
                                               curl_off_t) {
    return static_cast<const std::atomic<bool>*>(flag)->load() ? 1 : 0;
  };
  curl_.set(CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_.set(CURLOPT_XFERINFODATA, stop_);
  curl_.set(CURLOPT_NOPROGRESS, 0L);
  if (const auto failure = curl_.perform()) fail(*failure);
  curl_easy_getinfo(curl_.get(), CURLINFO_ACTIVESOCKET, &socket_);
}

void stream::fail(std::string_view cause) const {
  throw fetch_failure(fmt::format("broker {}: {}", name_, cause));
}

void stream::await(CURLcode result, short event) const {
  constexpr int tick_ms = 100;
  constexpr int silence_ms = 20'000;
  if (result != CURLE_AGAIN) fail(curl_easy_strerror(result));
  pollfd watched{.fd = socket_, .events = event, .revents = 0};
  for (int waited = 0; poll(&watched, 1, tick_ms) <= 0; waited += tick_ms) {
    if (*stop_ || waited > silence_ms) fail("it did not answer in 20 seconds");
  }
}

void stream::send(std::string_view bytes) {
  while (!bytes.empty()) {
    std::size_t sent = 0;
    const CURLcode result = curl_easy_send(curl_.get(), bytes.data(), bytes.size(), &sent);
    if (result != CURLE_OK) await(result, POLLOUT);
    bytes.remove_prefix(sent);
  }
}

void stream::receive(std::span<char> room) {
  while (!room.empty()) {
    std::size_t received = 0;
    const CURLcode result = curl_easy_recv(curl_.get(), room.data(), room.size(), &received);
    if (result != CURLE_OK) {
      await(result, POLLIN);
    } else if (received == 0) {
      fail("it closed the connection");
    }
    room = room.subspan(received);
  }
}

}  // namespace keyway
