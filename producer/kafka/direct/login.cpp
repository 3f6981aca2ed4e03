#include "kafka/direct/login.hpp"

#include <algorithm>
#include <array>

#include "kafka/direct/scram_relay.hpp"
#include "kafka/direct/token_command.hpp"
#include "kafka/reader/reader_settings.hpp"

namespace keyway {
namespace {

std::optional<std::string> unknown_tls_property(const client_config& config) {
  constexpr std::array<std::string_view, 10> known{"ssl.cipher.suites",
                                                   "ssl.ca.location",
                                                   "ssl.ca.pem",
                                                   "ssl.certificate.location",
                                                   "ssl.certificate.pem",
                                                   "ssl.crl.location",
                                                   "ssl.endpoint.identification.algorithm",
                                                   "ssl.key.location",
                                                   "ssl.key.password",
                                                   "ssl.key.pem"};
  for (const property& each : config.properties()) {
    if (each.name.starts_with("ssl.") && std::ranges::find(known, each.name) == known.end())
      return each.name;
  }
  return std::nullopt;
}

void use_token_command(client_config& config, const std::string& command) {
  for (const property& each : std::vector(config.properties())) {
    if (each.name.find("sasl.oauthbearer.") != std::string::npos) config.erase(each.name);
  }
  config.set_default("security.protocol", "SASL_SSL");
  config.set_default("sasl.mechanism", "OAUTHBEARER");
  const auto login = link_settings_of(config).login;
  if (!login || login->mechanism != "OAUTHBEARER") {
    throw std::invalid_argument(
        "--token-command needs sasl.mechanism=OAUTHBEARER over SASL_SSL or SASL_PLAINTEXT: "
        "change those properties, or leave out the flag");
  }
  config.helper = token_command::start(command);
}

}  // namespace

void arrange_login(client_config& config, const std::optional<std::string>& command_for_tokens) {
  if (command_for_tokens) {
    use_token_command(config, *command_for_tokens);
    return;
  }
  if (config.get("sasl.mechanism") == "OAUTHBEARER" && !config.get("sasl.oauthbearer.method") &&
      !config.get("enable.sasl.oauthbearer.unsecure.jwt") && !config.get("plugin.library.paths")) {
    const auto mechanism = std::ranges::find(config.properties(), "OAUTHBEARER", &property::value);
    throw std::invalid_argument(
        mechanism->origin +
        ": OAUTHBEARER needs tokens: give --token-command with a command that prints a token");
  }
  link_settings settings = link_settings_of(config);
  if (settings.login && settings.login->mechanism.starts_with("SCRAM") &&
      obstacle_to_links(config).empty() && has_faulty_scram()) {
    config.helper = scram_relay::start(std::move(settings));
  }
}

link_settings link_settings_of(const client_config& config) {
  const conf_handle conf = checked_conf(config);
  const auto setting = [&](const char* name) { return conf_value(conf.get(), name); };
  link_settings settings;
  settings.client_id = setting("client.id");
  settings.largest_response = std::stoul(setting("receive.message.max.bytes"));
  const std::string protocol = setting("security.protocol");
  if (protocol.ends_with("ssl")) {
    settings.tls = tls_settings_in([&](const std::string& name) { return config.get(name); });
    settings.tls->verifies_peer = setting("enable.ssl.certificate.verification") == "true";
    settings.tls->verifies_host =
        settings.tls->verifies_peer && setting("ssl.endpoint.identification.algorithm") != "none";
  }
  if (!protocol.starts_with("sasl")) return settings;
  settings.login = {.mechanism = setting("sasl.mechanisms"),
                    .username = setting("sasl.username"),
                    .password = setting("sasl.password")};
  if (const auto tokens = std::dynamic_pointer_cast<token_command>(config.helper))
    settings.login->bearer_message = [tokens] { return tokens->current().sasl_message(); };
  return settings;
}

std::string obstacle_to_links(const client_config& config) {
  if (const auto name = unknown_tls_property(config)) return "only librdkafka supports " + *name;
  const auto login = link_settings_of(config).login;
  if (login && !login->bearer_message && !is_known_mechanism(login->mechanism))
    return "only librdkafka can log in with " + login->mechanism;
  return {};
}

}  // namespace keyway
