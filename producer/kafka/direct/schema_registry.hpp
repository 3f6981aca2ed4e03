#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <set>

#include "decode/payload_decoder.hpp"
#include "kafka/client/client_config.hpp"
#include "kafka/direct/curl_handle.hpp"

namespace keyway {

// A registry with Confluent's REST API. Each id is asked for once. All throw std::runtime_error if
// it cannot be reached or refuses the credentials, which no message shows. Threads: any,
// concurrently.
class schema_registry {
 public:
  // `urls` has one or several, with commas between. `config` may have Confluent's basic.auth.*,
  // bearer.auth.token and schema.registry.ssl.* properties.
  schema_registry(const std::string& urls, const client_config& config);

  [[nodiscard]] registered_schema by_id(std::uint32_t id);
  // Every version, or none if the registry does not tell them all.
  [[nodiscard]] std::vector<registered_schema> versions_of(const std::string& subject);

 private:
  struct answer {
    long status = 0;
    std::string body;
  };

  [[nodiscard]] answer get(const std::string& path);
  // Null if there is nothing at the path.
  [[nodiscard]] nlohmann::json get_json(const std::string& path);
  [[nodiscard]] registered_schema schema_in(const nlohmann::json& entry);
  void add_texts(const nlohmann::json& entry, std::set<std::string>& seen,
                 std::vector<std::string>& texts);
  [[nodiscard]] std::string versions_path(const std::string& subject);

  std::mutex mutex_;
  std::vector<std::string> urls_;  // the one that last answered first
  curl_handle curl_;
  std::map<std::uint32_t, registered_schema> by_id_;
  std::size_t unknown_ids_ = 0;
  std::optional<std::string> breakdown_;
};

}  // namespace keyway
