// Fetches schemas from a registry with Confluent's REST API.
#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <set>

#include "decode/payload_decoder.hpp"
#include "kafka/client/client_config.hpp"
#include "kafka/direct/curl_handle.hpp"

namespace keyway {

// Each schema id is requested once. Every call throws std::runtime_error if the registry cannot be
// reached or refuses the credentials. No message shows the credentials. Threads: any, concurrently.
class schema_registry {
 public:
  // `urls` is a comma-separated list. `config` may have Confluent's basic.auth.*, bearer.auth.*
  // and schema.registry.ssl.* properties.
  schema_registry(const std::string& urls, const client_config& config);

  // `id` is an envelope's. Ids repeat in a registry's contexts, and `subject` says which is meant.
  // It may be empty.
  [[nodiscard]] registered_schema by_id(std::string_view id, const std::string& subject);
  // Returns every version, or none if the registry does not return them all.
  [[nodiscard]] std::vector<registered_schema> versions_of(const std::string& subject);

 private:
  using named_texts = std::vector<std::pair<std::string, std::string>>;

  struct answer {
    long status = 0;
    std::string body;
  };

  [[nodiscard]] answer get(const std::string& path);
  // Returns null if there is nothing at the path.
  [[nodiscard]] nlohmann::json get_json(const std::string& path);
  [[nodiscard]] nlohmann::json entry_of(std::string_view id, const std::string& subject);
  [[nodiscard]] registered_schema schema_in(const nlohmann::json& entry,
                                            const std::string& subject);
  // Adds each schema that the entry refers to after those that it refers to in turn.
  void add_references(const nlohmann::json& entry, const std::string& subject,
                      std::set<std::string>& visited, named_texts& texts);
  [[nodiscard]] std::string escaped_in_url(const std::string& text);
  [[nodiscard]] std::string versions_path(const std::string& subject);

  std::mutex mutex_;
  // The URL that answered last comes first.
  std::vector<std::string> urls_;
  owned<curl_slist, curl_slist_free_all> headers_;
  curl_handle curl_;
  // The key is a subject and an id.
  std::map<std::pair<std::string, std::string>, registered_schema> by_id_;
  std::size_t unknown_ids_ = 0;
  std::optional<std::string> breakdown_;
};

// Returns the ":.NAME:" that starts a subject outside the default context, or an empty string.
[[nodiscard]] std::string context_of(const std::string& subject);

}  // namespace keyway
