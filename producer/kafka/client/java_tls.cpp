#include "kafka/client/java_tls.hpp"

#include <fmt/core.h>
#include <openssl/ssl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "kafka/client/key_store.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Removes the property, and returns it unless it is empty.
std::optional<property> take_property(client_config& config, std::string_view name) {
  const auto match = std::ranges::find(config.properties(), name, &property::name);
  if (match == config.properties().end()) return std::nullopt;
  property taken = *match;
  config.erase(name);
  return taken.value.empty() ? std::nullopt : std::optional(std::move(taken));
}

std::string take_value(client_config& config, std::string_view name) {
  return take_property(config, name).value_or(property()).value;
}

// librdkafka's own property wins, because -X may have set it.
void add_translation(client_config& config, const char* name, const std::string& value,
                     const property& source) {
  if (!config.get(name)) config.set(name, value, source.origin);
}

// Older versions of librdkafka send intermediate certificates only if they come from a file. This
// file is in memory, and lasts as long as the process.
void add_chain(client_config& config, const std::string& chain, const property& source) {
  const int file = memfd_create("certificates", MFD_CLOEXEC);
  if (file < 0 || write(file, chain.data(), chain.size()) != std::ssize(chain))
    throw std::system_error(errno, std::generic_category(),
                            "cannot hold the client's certificates");
  add_translation(config, "ssl.certificate.location", fmt::format("/proc/self/fd/{}", file),
                  source);
}

store_contents opened_store(const property& location, const std::string& password,
                            const std::optional<std::string>& key_password) {
  try {
    return read_store(location.value, password, key_password);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(
        fmt::format("{}: {}: {}", location.origin, location.name, failure.what()));
  }
}

void translate_trust_store(client_config& config) {
  const std::string password = take_value(config, "ssl.truststore.password");
  const bool is_pem = take_value(config, "ssl.truststore.type") == "PEM";
  if (const auto text = take_property(config, "ssl.truststore.certificates"))
    add_translation(config, "ssl.ca.pem", text->value, *text);
  const auto location = take_property(config, "ssl.truststore.location");
  if (location && is_pem) add_translation(config, "ssl.ca.location", location->value, *location);
  if (location && !is_pem)
    add_translation(config, "ssl.ca.pem", opened_store(*location, password, std::nullopt).trusted,
                    *location);
}

void translate_key_store(client_config& config) {
  const std::string password = take_value(config, "ssl.keystore.password");
  const bool is_pem = take_value(config, "ssl.keystore.type") == "PEM";
  if (const auto key = take_property(config, "ssl.keystore.key"))
    add_translation(config, "ssl.key.pem", key->value, *key);
  for (const char* name : {"ssl.certificate.pem", "ssl.keystore.certificate.chain"}) {
    if (const auto chain = take_property(config, name))
      add_chain(config, rewrapped_pem(chain->value), *chain);
  }
  const auto location = take_property(config, "ssl.keystore.location");
  if (location && is_pem) {
    add_translation(config, "ssl.key.location", location->value, *location);
    add_translation(config, "ssl.certificate.location", location->value, *location);
  } else if (location) {
    const std::string key_password = config.get("ssl.key.password").value_or("");
    const store_contents store =
        opened_store(*location, password, key_password.empty() ? password : key_password);
    add_translation(config, "ssl.key.pem", store.key, *location);
    add_chain(config, store.chain, *location);
  }
}

// Returns a note if some of the names cannot be applied.
std::optional<std::string> translate_ciphers(client_config& config) {
  if (config.get("ssl.cipher.suites").value_or("").find("TLS_") == std::string::npos)
    return std::nullopt;
  const property suites = take_property(config, "ssl.cipher.suites").value_or(property());
  std::string names;
  bool is_whole = true;
  for (const std::string_view suite : split(suites.value, ',')) {
    const std::string_view name = OPENSSL_cipher_name(std::string(trim(suite)).c_str());
    // The suites of TLS 1.3 have the same names in both.
    if (name == "(NONE)" || name.starts_with("TLS_")) {
      is_whole = false;
    } else {
      names.append(names.empty() ? "" : ":").append(name);
    }
  }
  if (!names.empty()) config.set(suites.name, names, suites.origin);
  return fmt::format(
      "{}: ssl.cipher.suites {}, because librdkafka cannot limit the suites of TLS 1.3{}",
      suites.origin, names.empty() ? "was left out" : "applies only to TLS 1.2",
      is_whole ? "" : ", or those that OpenSSL lacks");
}

}  // namespace

std::vector<std::string> translate_java_tls(client_config& config) {
  translate_trust_store(config);
  translate_key_store(config);
  for (const char* name : {"ssl.ca.pem", "ssl.key.pem"}) {
    if (const auto text = take_property(config, name))
      config.set(name, rewrapped_pem(text->value), text->origin);
  }
  const auto note = translate_ciphers(config);
  return note ? std::vector{*note} : std::vector<std::string>();
}

}  // namespace keyway
