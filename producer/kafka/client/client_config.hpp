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
  std::string origin;  // where the user gave it, for messages
};

// Confluent's names, which share a file with a client's properties and never reach librdkafka.
[[nodiscard]] inline bool is_for_registry(std::string_view name) noexcept {
  return name.starts_with("schema.registry.") || name.starts_with("basic.auth.") ||
         name.starts_with("bearer.auth.");
}

// librdkafka's properties, in order. They may hold secrets: never print a value.
class client_config {
 public:
  // Replaces an earlier value, also one under another name for the same property.
  void set(std::string name, std::string value, std::string origin = "keyway");
  void set_default(std::string name, std::string value);
  void erase(std::string_view name);

  [[nodiscard]] std::optional<std::string> get(std::string_view name) const;
  [[nodiscard]] const std::vector<property>& properties() const noexcept { return properties_; }

  // Without what concerns one producer alone, for the clients that work beside it.
  [[nodiscard]] client_config for_connection_only() const;

  std::shared_ptr<login_helper> helper;  // may be null

 private:
  std::vector<property> properties_;
};

}  // namespace keyway
