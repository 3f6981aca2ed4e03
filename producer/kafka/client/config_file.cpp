#include "kafka/client/config_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/small_file.hpp"
#include "base/text.hpp"
#include "kafka/client/config_providers.hpp"
#include "kafka/client/java_escapes.hpp"
#include "kafka/client/java_login.hpp"
#include "kafka/client/properties_text.hpp"
#include "kafka/reader/handles.hpp"
#include "options/nearest.hpp"

namespace keyway {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

bool is_only_in_java_files(const property& each) {
  return starts_with_any(each.name, {"sasl.jaas.config", "ssl.truststore.", "ssl.keystore.type",
                                     "ssl.keystore.key", "ssl.keystore.certificate.",
                                     "config.providers", "schema.registry.ssl.truststore."});
}

// kcat has no escapes. So a value keeps its backslashes unless the file is clearly for Java, and
// always in a property that only librdkafka has.
void remove_escapes(std::vector<property>& properties) {
  const bool is_java = std::ranges::any_of(properties, is_only_in_java_files);
  for (property& each : properties) {
    const bool is_librdkafkas =
        starts_with_any(each.name, {"sasl.username", "sasl.password", "sasl.oauthbearer.config",
                                    "sasl.oauthbearer.client.secret", "keyway."});
    if ((is_java && !is_librdkafkas) || each.name == "bootstrap.servers" ||
        each.name.ends_with(".url") || each.name.ends_with(".pem")) {
      each.value = without_property_escapes(each.value);
    }
  }
}

// These are Java's security settings that have no counterpart in librdkafka or in keyway.
bool is_security_for_java_alone(const property& each) {
  // In librdkafka, kinit.cmd is a whole command. In Java, it is the path of the program.
  if (each.name == "sasl.kerberos.kinit.cmd") return each.value.ends_with("/kinit");
  const std::string_view name =
      std::string_view(each.name).substr(each.name.starts_with("schema.registry.") ? 16 : 0);
  return starts_with_any(name, {"bearer.auth.client.",
                                "bearer.auth.custom.",
                                "bearer.auth.issuer.",
                                "bearer.auth.scope",
                                "sasl.client.callback.",
                                "sasl.kerberos.ticket.",
                                "sasl.login.",
                                "sasl.oauthbearer.clock.",
                                "sasl.oauthbearer.expected.",
                                "sasl.oauthbearer.header.",
                                "sasl.oauthbearer.jwks.",
                                "sasl.oauthbearer.jwt.",
                                "sasl.oauthbearer.scope.claim.",
                                "sasl.oauthbearer.sub.",
                                "security.providers",
                                "ssl.enabled.protocols",
                                "ssl.engine.factory.",
                                "ssl.keymanager.",
                                "ssl.protocol",
                                "ssl.secure.random.",
                                "ssl.trustmanager."}) ||
         name == "ssl.provider";
}

// keyway joins none of the user's groups or transactions, and these settings would only disturb its
// own clients.
bool is_for_the_users_program(std::string_view name) {
  return starts_with_any(
      name, {"auto.offset.reset", "group.instance.id", "group.protocol", "group.remote.assignor",
             "heartbeat.interval.ms", "max.poll.interval.ms", "partition.assignment.strategy",
             "session.timeout.ms", "transactional.id"});
}

class file_translation {
 public:
  file_translation(std::vector<property> properties, client_config& config)
      : all_(std::move(properties)), config_(&config) {
    remove_escapes(all_);
    for (property& each : all_) {
      if (is_for_connecting(each.name)) each.value = with_provided_values(each, all_);
    }
    for (const property& each : all_) add(each);
    // Java's longest pause between connections gives way to the shortest, but librdkafka's does
    // not.
    constexpr std::int64_t longest_by_default = 10'000;
    const std::string shortest = config.get("reconnect.backoff.ms").value_or("");
    const std::string longest = config.get("reconnect.backoff.max.ms").value_or("");
    if (number_in<std::int64_t>(shortest) >
        number_in<std::int64_t>(longest).value_or(longest_by_default))
      config.set("reconnect.backoff.max.ms", shortest);
  }

  [[nodiscard]] std::vector<std::string> notes(const std::string& file) const {
    std::vector<std::string> notes;
    if (!unneeded_.empty())
      notes.push_back(fmt::format("{}: left out {}, which keyway does not need to connect", file,
                                  listed(unneeded_)));
    if (!security_.empty())
      notes.push_back(
          fmt::format("{}: left out these security settings, which keyway cannot apply: {}", file,
                      listed(security_)));
    if (!mistaken_.empty())
      notes.push_back(
          fmt::format("{}: {}. To apply such a setting, correct its name or give it with -X", file,
                      listed(mistaken_)));
    return notes;
  }

 private:
  static bool is_for_connecting(std::string_view name) {
    return is_for_registry(name) ||
           starts_with_any(name, {"ssl.", "sasl.", "security.", "enable.ssl.", "enable.sasl.",
                                  "bootstrap.servers", "metadata.broker.list", "client.id"});
  }

  // Loading a plugin runs its code, so it is not tried here.
  [[nodiscard]] rd_kafka_conf_res_t try_in_librdkafka(const property& each) const {
    if (each.name == "plugin.library.paths" || each.name.starts_with("keyway."))
      return RD_KAFKA_CONF_OK;
    std::array<char, 512> cause{};
    return rd_kafka_conf_set(trial_.get(), each.name.c_str(), each.value.c_str(), cause.data(),
                             cause.size());
  }

  [[nodiscard]] bool is_unneeded(const property& each) const {
    if (is_for_connecting(each.name)) return false;
    if (is_for_the_users_program(each.name) || each.value.empty()) return true;
    const rd_kafka_conf_res_t result = try_in_librdkafka(each);
    // A plugin may have properties of its own. Java allows wider numbers than librdkafka does.
    if (result == RD_KAFKA_CONF_UNKNOWN)
      return value_among(all_, "plugin.library.paths").empty() || each.name.starts_with("kcat.");
    return result != RD_KAFKA_CONF_OK &&
           (number_in<std::int64_t>(each.value) || each.value.starts_with("${") ||
            each.value == "true" || each.value == "false");
  }

  // librdkafka may refuse a setting of Kerberos or OAuth that this file's login does not even use.
  [[nodiscard]] bool is_for_another_login(const property& each) const {
    const bool is_oauth = each.name.starts_with("sasl.oauthbearer.");
    if (!is_oauth && !each.name.starts_with("sasl.kerberos.")) return false;
    const rd_kafka_conf_res_t result = try_in_librdkafka(each);
    if (result == RD_KAFKA_CONF_UNKNOWN)
      return each.name.starts_with("sasl.oauthbearer.assertion.");
    const std::string mechanism =
        value_among(all_, "sasl.mechanism") + value_among(all_, "sasl.mechanisms");
    return result != RD_KAFKA_CONF_OK && mechanism != (is_oauth ? "OAUTHBEARER" : "GSSAPI");
  }

  // Java ignores these too, but without one of them keyway may connect in a way that was not meant.
  [[nodiscard]] std::optional<std::string_view> meant_instead_of(const property& each) const {
    if (is_for_connecting(each.name) || !is_property_name(each.name)) return std::nullopt;
    std::string dotted = each.name;
    std::ranges::replace(dotted, '-', '.');
    for (const char* name :
         {"bootstrap.servers", "security.protocol", "sasl.mechanism", "sasl.jaas.config"}) {
      if (value_among(all_, name).empty() &&
          (dotted.ends_with(name) || is_misspelling(dotted, name)))
        return name;
    }
    return std::nullopt;
  }

  void add(const property& each) {
    if (each.name.starts_with("config.providers") ||
        each.name.starts_with("sasl.oauthbearer.client.credentials."))
      return;
    if (each.name == "sasl.jaas.config") {
      if (!each.value.empty()) add_jaas_login(each, all_, *config_);
    } else if (is_security_for_java_alone(each) || is_for_another_login(each)) {
      security_.push_back(each.name);
    } else if (const auto meant = meant_instead_of(each)) {
      mistaken_.push_back(fmt::format("{} was NOT applied as {}", each.name, *meant));
    } else if (is_unneeded(each)) {
      const bool is_safe =
          is_property_name(each.name) || try_in_librdkafka(each) != RD_KAFKA_CONF_UNKNOWN;
      unneeded_.push_back(is_safe ? each.name : each.origin.substr(each.origin.rfind("line ")));
    } else if (each.name == "sasl.mechanism" && each.value == "AWS_MSK_IAM") {
      config_->set(each.name, "OAUTHBEARER", each.origin);
    } else if (each.name == "ssl.endpoint.identification.algorithm" && each.value.empty()) {
      config_->set(each.name, "none", each.origin);
    } else {
      config_->set(each.name, each.value, each.origin);
    }
  }

  std::vector<property> all_;
  client_config* config_;
  conf_handle trial_{rd_kafka_conf_new()};
  std::vector<std::string> unneeded_;
  std::vector<std::string> security_;
  std::vector<std::string> mistaken_;
};

}  // namespace

std::vector<std::string> read_config(const std::string& name, std::string_view text,
                                     client_config& config) {
  return file_translation(parse_properties(name, text), config).notes(name);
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
