#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kafka/client/client.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// What a producer partitions with: a library, or `builtin[:partitioner=NAME]` for librdkafka's own.
class producer_partitioner {
 public:
  // Throws std::invalid_argument.
  producer_partitioner(std::string spec, std::optional<partition_count> starting_count);

  [[nodiscard]] const std::string& spec() const noexcept { return spec_; }
  // None for a built-in one.
  [[nodiscard]] const std::optional<partitioner>& plugin() const noexcept { return plugin_; }
  // For a built-in one.
  [[nodiscard]] partitioner_function builtin_function() const;

  // Adds the very properties that a user's own producer would need for these topics.
  [[nodiscard]] client_config configure(client_config config,
                                        const std::vector<std::string>& topics) const;

  // Does it promise to keep each key on one partition, scattered keys apart?
  [[nodiscard]] bool keeps_keys_together() const noexcept;
  [[nodiscard]] bool ignores_keys() const noexcept;
  // For a built-in one. A library is asked itself.
  [[nodiscard]] bool scatters_empty_keys() const noexcept;

  // The spec that leaves the choice to `config`, if that makes one.
  [[nodiscard]] static std::optional<std::string> spec_in(const client_config& config);

 private:
  std::string spec_;
  std::optional<partitioner> plugin_;
  std::string builtin_ = "consistent_random";
};

// Throws std::invalid_argument unless librdkafka can load it.
void require_loadable(const library& plugin);

}  // namespace keyway
