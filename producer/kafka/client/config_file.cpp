#include "kafka/client/config_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "base/small_file.hpp"
#include "kafka/client/java_escapes.hpp"
#include "kafka/client/trust_store.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

bool is_java_login_or_store(const property& each) {
  return each.name == "sasl.jaas.config" || each.name.starts_with("ssl.truststore.") ||
         each.name == "ssl.keystore.type";
}

// kcat has no escapes. So a secret that both clients accept keeps its backslashes, unless the file
// is clearly for Java.
void remove_escapes(std::vector<property>& properties) {
  const bool is_java = std::ranges::any_of(properties, is_java_login_or_store);
  for (property& each : properties) {
    const bool is_shared =
        each.name.starts_with("ssl.keystore.") || each.name == "ssl.key.password";
    if (is_java_login_or_store(each) || each.name == "bootstrap.servers" || (is_java && is_shared))
      each.value = without_property_escapes(each.value);
  }
}

std::vector<property> parse_properties(const std::string& name, std::string_view text) {
  std::vector<property> properties;
  bool continues = false;
  std::size_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    const std::string origin = fmt::format("{}, line {}", name, ++number);
    if (line.ends_with('\r')) line.remove_suffix(1);
    line = trim(line);
    if (!continues) {
      if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
      const std::size_t separator = line.find_first_of("=:");
      const std::string_view key = trim(line.substr(0, separator));
      if (separator == std::string_view::npos || key.find(' ') != std::string_view::npos) {
        throw std::invalid_argument(origin + ": write property=value, with one on each line");
      }
      properties.push_back({.name = std::string(key), .value = {}, .origin = origin});
      line = trim(line.substr(separator + 1));
    }
    // Only kcat has sasl.password, and kcat has no continued lines.
    continues = (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1 &&
                properties.back().name != "sasl.password";
    properties.back().value += line.substr(0, line.size() - (continues ? 1 : 0));
  }
  remove_escapes(properties);
  return properties;
}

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

void add_jaas_login(const property& login, client_config& config) {
  if (const auto subject = jaas_field(login.value, "unsecuredLoginStringClaim_sub")) {
    config.set("enable.sasl.oauthbearer.unsecure.jwt", "true", login.origin);
    config.set("sasl.oauthbearer.config", "principal=" + *subject, login.origin);
    return;
  }
  // These modules get their tokens from Java classes. keyway uses --token-command instead.
  for (const char* module : {"OAuthBearerLoginModule", "IAMLoginModule"}) {
    if (login.value.substr(0, login.value.find(' ')).ends_with(module)) return;
  }
  const auto username = jaas_field(login.value, "username");
  const auto password = jaas_field(login.value, "password");
  if (!username || !password) {
    throw std::invalid_argument(login.origin +
                                ": sasl.jaas.config works only with a username and a password: for "
                                "another login, set librdkafka's own sasl.* properties");
  }
  config.set("sasl.username", *username, login.origin);
  config.set("sasl.password", *password, login.origin);
}

// These Java properties have no effect on how a client connects.
bool is_for_java_alone(std::string_view name) {
  constexpr std::array starts{
      "key.serializer",    "value.serializer",       "key.deserializer", "value.deserializer",
      "client.dns.lookup", "partitioner.",           "max.block.ms",     "buffer.memory",
      "max.poll.records",  "default.api.timeout.ms", "max.request.size", "kcat.",
      "sasl.login.",       "sasl.client.callback.",  "ssl.protocol",     "ssl.enabled.protocols"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

std::string value_among(const std::vector<property>& properties, std::string_view name) {
  const auto last =
      std::ranges::find(properties.rbegin(), properties.rend(), name, &property::name);
  return last == properties.rend() ? "" : last->value;
}

void add_java_store(const property& store, const std::vector<property>& all,
                    client_config& config) {
  if (store.name.ends_with(".type") || store.name == "ssl.truststore.password") return;
  const std::string kind = store.name.substr(0, store.name.rfind('.'));
  const bool is_pem_file =
      store.name.ends_with(".location") && value_among(all, kind + ".type") == "PEM";
  std::string cause = "librdkafka cannot read this";
  if (is_pem_file && kind == "ssl.truststore") {
    config.set("ssl.ca.location", store.value, store.origin);
    return;
  }
  if (is_pem_file) {
    config.set("ssl.key.location", store.value, store.origin);
    config.set("ssl.certificate.location", store.value, store.origin);
    return;
  }
  if (store.name == "ssl.truststore.location") {
    try {
      const std::string password = value_among(all, "ssl.truststore.password");
      config.set("ssl.ca.pem", trust_store_as_pem(store.value, password), store.origin);
      return;
    } catch (const std::invalid_argument& failure) {
      cause = failure.what();
    }
  }
  throw std::invalid_argument(
      fmt::format("{}: {}: {}; correct it, or export the store as PEM and give ssl.ca.location, "
                  "ssl.certificate.location and ssl.key.location",
                  store.origin, store.name, cause));
}

}  // namespace

std::vector<std::string> read_config(const std::string& name, std::string_view text,
                                     client_config& config) {
  const std::vector<property> properties = parse_properties(name, text);
  // librdkafka has ssl.keystore.location and .password too, for PKCS#12.
  const std::string keystore_type = value_among(properties, "ssl.keystore.type");
  const bool reads_keystore = keystore_type != "JKS" && keystore_type != "PEM";
  std::vector<std::string> notes;
  for (const property& each : properties) {
    if (each.name == "sasl.jaas.config") {
      add_jaas_login(each, config);
    } else if (is_for_java_alone(each.name)) {
      notes.push_back(fmt::format("{}: ignored {}, because librdkafka has no such property",
                                  each.origin, each.name));
    } else if (each.name.starts_with("ssl.truststore.") || each.name == "ssl.keystore.type" ||
               (each.name.starts_with("ssl.keystore.") && !reads_keystore)) {
      add_java_store(each, properties, config);
    } else if (each.name == "sasl.mechanism" && each.value == "AWS_MSK_IAM") {
      config.set(each.name, "OAUTHBEARER", each.origin);
    } else if (each.name == "ssl.endpoint.identification.algorithm" && each.value.empty()) {
      config.set(each.name, "none", each.origin);
    } else {
      config.set(each.name, each.value, each.origin);
    }
  }
  return notes;
}

std::vector<std::string> read_config_file(const std::string& path, client_config& config) {
  std::string text;
  try {
    text = read_small_file(path, 1U << 20U);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(
        fmt::format("{}: {}; give a readable file of client properties", path, failure.what()));
  }
  return read_config(path, text, config);
}

}  // namespace keyway
