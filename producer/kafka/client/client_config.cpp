#include "kafka/client/client_config.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace keyway {
namespace {

std::string_view canonical(std::string_view name) noexcept {
  using alias = std::pair<std::string_view, std::string_view>;
  static constexpr std::array aliases{
      alias{"metadata.broker.list", "bootstrap.servers"},
      alias{"sasl.mechanisms", "sasl.mechanism"},
      alias{"message.timeout.ms", "delivery.timeout.ms"},
      alias{"queue.buffering.max.ms", "linger.ms"},
      alias{"max.in.flight.requests.per.connection", "max.in.flight"}};
  if (name.starts_with("topic.")) name.remove_prefix(6);
  const auto* entry = std::ranges::find(aliases, name, &alias::first);
  return entry == aliases.end() ? name : entry->second;
}

}  // namespace

void client_config::set(std::string name, std::string value, std::string origin) {
  erase(name);
  properties_.push_back({std::move(name), std::move(value), std::move(origin)});
}

void client_config::set_default(std::string name, std::string value) {
  if (!get(name)) set(std::move(name), std::move(value));
}

void client_config::erase(std::string_view name) {
  std::erase_if(properties_,
                [&](const property& each) { return canonical(each.name) == canonical(name); });
}

std::optional<std::string> client_config::get(std::string_view name) const {
  for (const property& each : properties_) {
    if (canonical(each.name) == canonical(name)) return each.value;
  }
  return std::nullopt;
}

client_config client_config::for_connection_only() const {
  client_config rest = *this;
  std::erase_if(rest.properties_,
                [](const property& each) { return each.name.starts_with("keyway."); });
  for (const char* name :
       {"plugin.library.paths", "enable.idempotence", "transactional.id", "group.id"}) {
    rest.erase(name);
  }
  return rest;
}

client_config client_config::for_commits_of(const std::string& group) const {
  client_config config = for_connection_only();
  config.set("group.id", group);
  config.set("enable.auto.commit", "false");
  config.set("isolation.level", "read_uncommitted");
  return config;
}

}  // namespace keyway
