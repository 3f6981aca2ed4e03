// Reads the flags for reading a live topic: the cluster, the schema registry and the fetcher.
#pragma once

#include <memory>

#include "cli/cluster_flags.hpp"
#include "cli/schema_flags.hpp"
#include "decode/payload_decoder.hpp"
#include "kafka/direct/schema_registry.hpp"
#include "kafka/topic/bounds.hpp"
#include "kafka/topic/parallel_read.hpp"
#include "kafka/topic/topic_access.hpp"
#include "keys/key_type.hpp"
#include "placement/placement.hpp"

namespace keyway {

// These are the flags, as typed, with which another command reaches the same cluster.
struct typed_cluster {
  std::vector<std::string> words;
  bool omits_secrets = false;  // The user gave -X or --token-command, which are never repeated.
};

class topic_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();
  [[nodiscard]] std::vector<argument> fetch_arguments();
  [[nodiscard]] schema_flags& key_schema() noexcept { return key_schema_; }
  [[nodiscard]] const schema_flags& key_schema() const noexcept { return key_schema_; }

  // Checks the flags without connecting. Returns false if they name no broker.
  [[nodiscard]] bool load(bool needs_cluster = true);

  [[nodiscard]] std::unique_ptr<topic_access> open(const std::string& topic) const;
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  [[nodiscard]] const read_options& options() const noexcept { return options_; }
  [[nodiscard]] fetcher_choice choice() const noexcept { return choice_; }
  [[nodiscard]] const typed_cluster& typed() const noexcept { return typed_; }
  // Returns null if no schema registry was given.
  [[nodiscard]] schema_registry* registry() const noexcept { return registry_.get(); }
  // `subject` may be empty.
  [[nodiscard]] schema_lookup lookup(const std::string& subject) const;
  // Decodes the keys that have a schema, or are integers of `shown_type`. `topic` may be empty.
  // Throws std::runtime_error if the registry fails.
  void decode_keys(const std::vector<hot_key*>& keys, const std::string& topic,
                   std::optional<key_type> shown_type) const;

 private:
  cluster_flags cluster_;
  schema_flags key_schema_{schema_flags::part::key};
  typed_cluster typed_;
  std::optional<std::string> registry_url_;
  std::optional<std::string> slices_;
  std::string timeout_ = "60s";
  std::string fetcher_ = "auto";

  client_config config_;
  read_options options_;
  fetcher_choice choice_ = fetcher_choice::automatic;
  std::unique_ptr<schema_registry> registry_;
};

// Parses a time or an age such as 15m, and returns milliseconds since 1970.
[[nodiscard]] std::int64_t parse_time(std::string_view flag, std::string_view text);
// Parses an offset, a negative offset that counts back from the log end offset, or a time.
[[nodiscard]] bound parse_bound(std::string_view flag, std::string_view text);

[[nodiscard]] argument state_topic_argument(std::optional<std::string>& name);
// Returns the default if no name is given. Throws std::invalid_argument.
[[nodiscard]] std::string parse_state_topic(const std::optional<std::string>& name,
                                            const std::string& topic);

}  // namespace keyway
