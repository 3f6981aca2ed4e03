#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kafka/client/login_helper.hpp"

namespace keyway {

struct bearer_token {
  std::string value;
  std::int64_t expires_ms = 0;               // since 1970
  std::vector<std::string> extensions = {};  // names and values in turn

  // The client's one message, by RFC 7628.
  [[nodiscard]] std::string sasl_message() const;
};

// Takes `TOKEN`, `TOKEN EXPIRY` or a JSON object. Throws std::runtime_error, never with the text.
[[nodiscard]] bearer_token parse_token(std::string_view output, std::int64_t now_ms);

// OAUTHBEARER tokens from a shell command, shared by all clients. A process has one at a time.
class token_command final : public login_helper {
 public:
  // Runs it once, and throws std::runtime_error if that gives no token.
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
