#pragma once

#include <memory>

#include "cli/cluster_flags.hpp"
#include "decode/payload_decoder.hpp"
#include "kafka/direct/schema_registry.hpp"
#include "kafka/topic/bounds.hpp"
#include "kafka/topic/parallel_read.hpp"
#include "kafka/topic/topic_access.hpp"
#include "keys/key_type.hpp"
#include "placement/placement.hpp"

namespace keyway {

// What the commands that read a live topic share: the cluster, the registry, and how to fetch.
class topic_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();
  [[nodiscard]] std::vector<argument> fetch_arguments();

  // Checks the flags, and connects to nothing. False if they name no broker.
  [[nodiscard]] bool load();

  [[nodiscard]] std::unique_ptr<topic_access> open(const std::string& topic) const;
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  [[nodiscard]] const read_options& options() const noexcept { return options_; }
  // Null if there is none.
  [[nodiscard]] schema_registry* registry() const noexcept { return registry_.get(); }
  [[nodiscard]] schema_lookup lookup() const;
  // Where they are Avro, or integers of `shown_type`. Throws std::runtime_error if the registry
  // fails.
  void decode_keys(const std::vector<hot_key*>& keys, std::optional<key_type> shown_type) const;

 private:
  cluster_flags cluster_;
  std::optional<std::string> registry_url_;
  std::optional<std::string> slices_;
  std::string timeout_ = "60s";
  std::string fetcher_ = "auto";

  client_config config_;
  read_options options_;
  fetcher_choice choice_ = fetcher_choice::automatic;
  std::unique_ptr<schema_registry> registry_;
};

// A time, or how long ago, in milliseconds since 1970.
[[nodiscard]] std::int64_t parse_time(std::string_view flag, std::string_view text);
// An offset, one counted back from the end, or a time.
[[nodiscard]] bound parse_bound(std::string_view flag, std::string_view text);

}  // namespace keyway
