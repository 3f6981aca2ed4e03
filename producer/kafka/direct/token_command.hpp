// Gets OAUTHBEARER tokens from the user's shell command.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "kafka/client/login_helper.hpp"

namespace keyway {

struct bearer_token {
  std::string value;
  // The expiry counts from 1970.
  std::int64_t expires_ms = 0;
  std::map<std::string, std::string> extensions = {};

  // Returns the client's only message, as RFC 7628 defines it.
  [[nodiscard]] std::string sasl_message() const;
};

// Parses `TOKEN`, `TOKEN EXPIRY` or a JSON object. Throws std::runtime_error, which never quotes
// the output.
[[nodiscard]] bearer_token parse_token(std::string_view output, std::int64_t now_ms);

// All clients share the tokens. A process has one token command at a time.
class token_command final : public login_helper {
 public:
  // Runs the command once, and throws std::runtime_error if it gives no token.
  [[nodiscard]] static std::shared_ptr<token_command> start(std::string command);

  explicit token_command(std::string command) : command_(std::move(command)) {}

  void prepare(rd_kafka_conf_t* conf) override;
  // Runs the command again once half of a token's life is over. Throws std::runtime_error.
  [[nodiscard]] bearer_token current();

 private:
  void hand_to(rd_kafka_t* client) noexcept;

  std::string command_;
  std::mutex token_mutex_;
  bearer_token token_;
  std::int64_t renew_at_ms_ = 0;
};

}  // namespace keyway
