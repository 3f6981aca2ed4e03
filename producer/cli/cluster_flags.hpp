// Reads the flags that say how to reach a cluster and how to set up a producer.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "kafka/client/client_config.hpp"

namespace keyway {

// These are -b, -F and -X, which work as in kcat, and --token-command.
class cluster_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments(
      const char* brokers_help =
          "host:port[,host:port...] of a real cluster (default: the embedded cluster)");

  // -X overrides -F, and -b overrides both. If the result has no bootstrap.servers, the caller uses
  // the embedded cluster. KEYWAY_CONFIG stands in for -F only if the command would use a real
  // cluster anyway: either it needs one, or a flag names one.
  [[nodiscard]] client_config config(bool needs_cluster = false) const;

 private:
  [[nodiscard]] client_config read(const std::vector<std::string>& files) const;

  std::optional<std::string> brokers_;
  std::optional<std::string> token_command_;
  std::vector<std::string> files_;
  std::vector<std::string> properties_;
};

// `produce`, `bench` and `rehearse` take these flags for the records that they write.
class producer_flags {
 public:
  [[nodiscard]] argument value_size_argument();
  [[nodiscard]] std::size_t value_size() const;

 private:
  std::string value_size_ = "100";
};

// Returns `specs`. If that is empty, returns the partitioner that `config` sets, or else murmur2.
[[nodiscard]] std::vector<std::string> producer_specs(std::vector<std::string> specs,
                                                      const client_config& config);

}  // namespace keyway
