#include "cli/cluster_flags.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "cli/console.hpp"
#include "cli/values.hpp"
#include "kafka/client/client.hpp"
#include "kafka/client/config_file.hpp"
#include "kafka/client/java_tls.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "kafka/direct/login.hpp"

namespace keyway {

std::vector<argument> cluster_flags::arguments(const char* brokers_help) {
  return {
      single("-b,--bootstrap-server", "BROKERS", brokers_, brokers_help),
      repeated("-F,--command-config", "FILE", files_,
               "A file of client properties, in the format of kcat or of Kafka's own tools. For a "
               "real cluster, the default is the file that KEYWAY_CONFIG names"),
      repeated("-X", "PROPERTY=VALUE", properties_, "Set a librdkafka property. May be repeated"),
      single("--token-command", "COMMAND", token_command_,
             "A shell command that prints an OAUTHBEARER token. keyway runs it again before the "
             "token expires")};
}

client_config cluster_flags::config(bool needs_cluster) const {
  client_config config = read(files_);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): keyway never changes its environment.
  const char* fallback = std::getenv("KEYWAY_CONFIG");
  if (files_.empty() && fallback != nullptr && *fallback != 0 &&
      (needs_cluster || config.get("bootstrap.servers"))) {
    tell("note", std::string("reading ") + fallback + ", which KEYWAY_CONFIG names");
    config = read({fallback});
  }
  arrange_login(config, token_command_);
  return config;
}

client_config cluster_flags::read(const std::vector<std::string>& files) const {
  client_config config;
  config.set("client.id", "keyway");
  for (const std::string& path : files) tell_notes(read_config_file(path, config));
  for (const std::string& text : properties_) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw std::invalid_argument("-X: write PROPERTY=VALUE");
    config.set(text.substr(0, equals), text.substr(equals + 1), "-X");
  }
  if (brokers_) config.set("bootstrap.servers", *brokers_, "-b");
  if (config.get("bootstrap.servers") == "") {
    throw std::invalid_argument("the list of brokers is empty: give host:port, or leave it out");
  }
  tell_notes(translate_java_tls(config));
  return config;
}

argument producer_flags::value_size_argument() {
  return single("--value-size", "BYTES", value_size_,
                "The size of each record's value (default 100)");
}

std::size_t producer_flags::value_size() const {
  return parse_number("--value-size", value_size_, 0, 1'000'000);
}

std::vector<std::string> producer_specs(std::vector<std::string> specs,
                                        const client_config& config) {
  const auto is_for_plugin = [](const property& each) { return each.name.starts_with("keyway."); };
  if (std::ranges::any_of(config.properties(), is_for_plugin)) {
    throw std::invalid_argument(
        "-X and -F cannot set keyway.* properties: remove them, and use --partitioner "
        "NAME:option=value");
  }
  const auto configured = producer_partitioner::spec_in(config);
  if (specs.empty()) return {configured.value_or("murmur2")};
  if (configured) tell("note", "--partitioner overrides the `partitioner` property in -X or -F");
  return specs;
}

}  // namespace keyway
