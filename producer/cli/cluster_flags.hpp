#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "kafka/client/client_config.hpp"

namespace keyway {

// -b, -F and -X, as in kcat, and --token-command.
class cluster_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments(
      const char* brokers_help =
          "host:port[,host:port...] of a real cluster (default: the embedded cluster)");

  // -X wins over -F, and -b over both. With no bootstrap.servers, use the embedded cluster.
  [[nodiscard]] client_config config() const;

 private:
  std::optional<std::string> brokers_;
  std::optional<std::string> token_command_;
  std::vector<std::string> files_;
  std::vector<std::string> properties_;
};

// What `produce` and `rehearse` take to shape their producer.
class producer_flags {
 public:
  [[nodiscard]] argument value_size_argument();
  [[nodiscard]] std::size_t value_size() const;

 private:
  std::string value_size_ = "100";
};

// The specs given; or else the one that `config` chooses; or else the default.
[[nodiscard]] std::vector<std::string> producer_specs(std::vector<std::string> specs,
                                                      const client_config& config);

}  // namespace keyway
