#include "kafka/client/java_login.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "kafka/client/java_escapes.hpp"
#include "kafka/client/properties_text.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Returns the value of field="value" in a JAAS login line.
std::optional<std::string> jaas_field(std::string_view login, std::string_view field) {
  for (std::size_t equals = login.find('='); equals != std::string_view::npos;
       equals = login.find('=')) {
    const bool is_field = trim(login.substr(0, equals)).ends_with(field);
    login = trim(login.substr(equals + 1));
    const bool quoted = login.starts_with('"') || login.starts_with('\'');
    const std::string ends = quoted ? std::string(1, login.front()) : " ;";
    std::size_t at = quoted ? 1 : 0;
    while (at < login.size() && ends.find(login[at]) == std::string::npos)
      at = std::min(at + (login[at] == '\\' ? 2 : 1), login.size());
    if (is_field) return without_jaas_escapes(login.substr(0, at).substr(quoted ? 1 : 0));
    login.remove_prefix(at);
  }
  return std::nullopt;
}

// Returns whether the login is OAuth's grant for a client id and secret, which librdkafka has too.
bool add_client_credentials(const property& login, const std::vector<property>& all,
                            client_config& config) {
  const auto setting = [&](const char* name, const char* field) {
    const std::string value = value_among(all, fmt::format("sasl.oauthbearer.{}", name));
    return value.empty() ? jaas_field(login.value, field).value_or("") : value;
  };
  const std::string id = setting("client.credentials.client.id", "clientId");
  const std::string secret = setting("client.credentials.client.secret", "clientSecret");
  if (id.empty() || secret.empty() ||
      value_among(all, "sasl.oauthbearer.token.endpoint.url").empty())
    return false;
  config.set("sasl.oauthbearer.method", "oidc", login.origin);
  config.set("sasl.oauthbearer.client.id", id, login.origin);
  config.set("sasl.oauthbearer.client.secret", secret, login.origin);
  if (const std::string scope = setting("scope", "scope"); !scope.empty())
    config.set("sasl.oauthbearer.scope", scope, login.origin);
  std::vector<std::string> extensions;
  for (const std::string_view word : split(login.value, ' ')) {
    constexpr std::string_view prefix = "extension_";
    if (!word.starts_with(prefix)) continue;
    const std::string_view field = word.substr(0, word.find('='));
    extensions.push_back(fmt::format("{}={}", field.substr(prefix.size()),
                                     jaas_field(login.value, field).value_or("")));
  }
  if (!extensions.empty())
    config.set("sasl.oauthbearer.extensions", fmt::format("{}", fmt::join(extensions, ",")),
               login.origin);
  return true;
}

}  // namespace

void add_jaas_login(const property& login, const std::vector<property>& all,
                    client_config& config) {
  if (const auto subject = jaas_field(login.value, "unsecuredLoginStringClaim_sub")) {
    config.set("enable.sasl.oauthbearer.unsecure.jwt", "true", login.origin);
    config.set("sasl.oauthbearer.config", "principal=" + *subject, login.origin);
    return;
  }
  if (add_client_credentials(login, all, config)) return;
  // These modules get their tokens from Java classes. keyway uses --token-command instead.
  for (const char* module : {"OAuthBearerLoginModule", "IAMLoginModule"}) {
    if (login.value.substr(0, login.value.find_first_of(" \t")).ends_with(module)) return;
  }
  const auto username = jaas_field(login.value, "username");
  const auto password = jaas_field(login.value, "password");
  if ((!username || !password) && login.value.find(';') == std::string::npos) {
    throw std::invalid_argument(login.origin +
                                ": sasl.jaas.config stops before its semicolon: end each of its "
                                "lines but the last with a backslash");
  }
  if (!username || !password) {
    throw std::invalid_argument(login.origin +
                                ": sasl.jaas.config works only with a username and a password: for "
                                "another login, set librdkafka's own sasl.* properties");
  }
  config.set("sasl.username", *username, login.origin);
  config.set("sasl.password", *password, login.origin);
}

}  // namespace keyway
