#include "kafka/direct/stream.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "kafka/direct/fetcher.hpp"

namespace keyway {
namespace {

// A buffer carries one direction of a relay.
class relay_buffer {
 public:
  [[nodiscard]] bool is_empty() const noexcept { return waiting_.empty(); }

  // Moves bytes until either side would block. Returns false once either side has closed. The
  // arguments act like recv() and send().
  template <class Receive, class Send>
  bool pass(const Receive& receive, const Send& send) {
    while (true) {
      const ssize_t moved =
          is_empty() ? receive(room_.data(), room_.size()) : send(waiting_.data(), waiting_.size());
      if (moved <= 0) return moved < 0 && errno == EAGAIN;
      const auto size = static_cast<std::size_t>(moved);
      waiting_ = is_empty() ? std::string_view(room_.data(), size) : waiting_.substr(size);
    }
  }

 private:
  std::array<char, 1U << 16U> room_{};
  std::string_view waiting_;
};

}  // namespace

stream::stream(const broker_address& address, const std::optional<tls_settings>& tls,
               const std::atomic<bool>& stop)
    : name_(address.text()), stop_(&stop) {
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

void stream::relay(int other) {
  relay_buffer up;
  relay_buffer down;
  const auto from_curl = [](CURLcode result, std::size_t size) {
    errno = result == CURLE_AGAIN ? EAGAIN : EIO;
    return result == CURLE_OK ? static_cast<ssize_t>(size) : -1;
  };
  const auto receive = [&](char* room, std::size_t size) {
    const CURLcode result = curl_easy_recv(curl_.get(), room, size, &size);
    return from_curl(result, size);
  };
  const auto send = [&](const char* bytes, std::size_t size) {
    const CURLcode result = curl_easy_send(curl_.get(), bytes, size, &size);
    return from_curl(result, size);
  };
  const auto receive_other = [&](char* room, std::size_t size) {
    return recv(other, room, size, 0);
  };
  const auto send_other = [&](const char* bytes, std::size_t size) {
    return ::send(other, bytes, size, MSG_NOSIGNAL);
  };
  while (!*stop_ && up.pass(receive_other, send) && down.pass(receive, send_other)) {
    const auto events = [](const relay_buffer& filled, const relay_buffer& drained) {
      return static_cast<short>((filled.is_empty() ? POLLIN : 0) |
                                (drained.is_empty() ? 0 : POLLOUT));
    };
    std::array<pollfd, 2> ends{{{.fd = other, .events = events(up, down), .revents = 0},
                                {.fd = socket_, .events = events(down, up), .revents = 0}}};
    poll(ends.data(), ends.size(), 100);
  }
}

}  // namespace keyway
