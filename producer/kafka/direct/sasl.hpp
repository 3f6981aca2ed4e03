// Logs in to a broker with SASL: PLAIN, SCRAM or OAUTHBEARER.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace keyway {

struct sasl_login {
  std::string mechanism;
  std::string username;
  std::string password;
  // This is set only for OAUTHBEARER.
  std::function<std::string()> bearer_message = {};
};

// The known mechanisms are PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512.
[[nodiscard]] bool is_known_mechanism(std::string_view mechanism) noexcept;

// `exchange` sends one message and returns the server's. Throws fetch_failure if the server does
// not prove that it knows the password. An empty `nonce` is drawn at random.
void log_in(const sasl_login& login, const std::function<std::string(const std::string&)>& exchange,
            std::string nonce = {});

}  // namespace keyway
