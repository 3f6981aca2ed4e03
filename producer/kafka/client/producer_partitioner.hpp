// Chooses a producer's partitioner: a library, or `builtin[:partitioner=NAME]` for librdkafka's
// own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kafka/client/client.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

class producer_partitioner {
 public:
  // Throws std::invalid_argument.
  producer_partitioner(std::string spec, std::optional<partition_count> starting_count);
  // `label` takes the place of the spec in reports.
  producer_partitioner(partitioner plugin, std::string label);

  [[nodiscard]] const std::string& spec() const noexcept { return spec_; }
  // A built-in partitioner has no plugin.
  [[nodiscard]] const std::optional<partitioner>& plugin() const noexcept { return plugin_; }
  // This is only for a built-in partitioner.
  [[nodiscard]] partitioner_function builtin_function() const;

  // Adds the same properties that a user's own producer would need for these topics.
  [[nodiscard]] client_config configure(client_config config,
                                        const std::vector<std::string>& topics) const;

  // Says whether the partitioner promises one partition for each key that it does not scatter.
  [[nodiscard]] bool keeps_keys_together() const noexcept;
  [[nodiscard]] bool ignores_keys() const noexcept;
  // This answers only for a built-in partitioner. Ask a library's instance instead.
  [[nodiscard]] bool scatters_empty_keys() const noexcept;

  // Returns the spec for the `partitioner` property, if `config` sets that.
  [[nodiscard]] static std::optional<std::string> spec_in(const client_config& config);

 private:
  std::string spec_;
  std::optional<partitioner> plugin_;
  std::string builtin_ = "consistent_random";
};

// Throws std::invalid_argument unless librdkafka can load the library.
void require_loadable(const library& plugin);

}  // namespace keyway
