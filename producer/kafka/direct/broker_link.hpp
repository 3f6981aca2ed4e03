// A link is a logged-in connection to one broker, for one request at a time.
#pragma once

#include <map>
#include <vector>

#include "kafka/direct/sasl.hpp"
#include "kafka/direct/stream.hpp"
#include "kafka/direct/wire.hpp"

namespace keyway {

struct link_settings {
  std::string client_id;
  std::optional<tls_settings> tls;
  std::optional<sasl_login> login;
  std::size_t largest_response = 0;
};

// Each call may throw fetch_failure, after which the link cannot be used.
class broker_link {
 public:
  // `settings` and `stop` must outlive the link.
  broker_link(const broker_address& address, const link_settings& settings,
              const std::atomic<bool>& stop);

  // The answer is valid until the next request. `rest` continues the body, and is not copied.
  [[nodiscard]] cursor ask(api kind, const request_body& body,
                           std::span<const std::string_view> rest = {});
  [[nodiscard]] bool supports(api kind);
  void relay(int socket) { stream_.relay(socket); }

  // Fails if `answer` could not be parsed.
  void require_well_formed(const cursor& answer) const {
    if (answer.has_failed()) fail("its response is malformed");
  }
  [[noreturn]] void fail(std::string_view cause) const { stream_.fail(cause); }

 private:
  void authenticate(const sasl_login& login);

  const link_settings* settings_;
  stream stream_;
  std::int32_t requests_ = 0;
  std::vector<char> response_;
  std::map<std::int16_t, std::pair<std::int16_t, std::int16_t>> versions_;  // by API key
};

}  // namespace keyway
