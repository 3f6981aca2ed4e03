// Holds the client properties that the user gave, and where each one came from.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

class login_helper;

struct property {
  std::string name;
  std::string value;
  // Error messages name the flag or the line that set the property.
  std::string origin;
};

// Confluent's registry properties share a file with a client's, and never reach librdkafka.
[[nodiscard]] inline bool is_for_registry(std::string_view name) noexcept {
  return name.starts_with("schema.registry.") || name.starts_with("basic.auth.") ||
         name.starts_with("bearer.auth.");
}

// The properties keep their order. They may hold secrets, so never print a value.
class client_config {
 public:
  // Replaces an earlier value, even if that was set under an alias of the property.
  void set(std::string name, std::string value, std::string origin = "keyway");
  void set_default(std::string name, std::string value);
  void erase(std::string_view name);

  [[nodiscard]] std::optional<std::string> get(std::string_view name) const;
  [[nodiscard]] const std::vector<property>& properties() const noexcept { return properties_; }

  // Drops the properties that belong to one producer or group, for the clients that work beside it.
  [[nodiscard]] client_config for_connection_only() const;
  // Returns the config of a client that reads a group's committed offsets without joining it.
  [[nodiscard]] client_config for_commits_of(const std::string& group) const;

  // The helper is null unless the login needs one.
  std::shared_ptr<login_helper> helper;

 private:
  std::vector<property> properties_;
};

}  // namespace keyway
