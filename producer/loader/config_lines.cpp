#include "loader/config_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "loader/equivalents.hpp"

namespace keyway {
namespace {

// Java treats a backslash in a properties file as an escape, and decodes other bytes by its
// charset. These options accept %XX for any byte, which avoids both.
std::string portable_value(const std::string& option, const std::string& value) {
  if (option != "pin" && option != "spread" && option != "delimiter") return value;
  std::string text;
  for (const char letter : value) {
    const auto byte = static_cast<unsigned char>(letter);
    text += byte <= ' ' || byte > '~' || letter == '\\' ? fmt::format("%{:02X}", byte)
                                                        : std::string(1, letter);
  }
  return text;
}

std::vector<std::string> option_lines(const settings& options, const std::string& topic,
                                      bool is_keyways) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : options) {
    lines.push_back(fmt::format("keyway.topic.{}.{}={}", topic, name,
                                is_keyways ? portable_value(name, value) : value));
  }
  // A library with no topic named serves every topic. That would also happen later if `hold` were
  // the only option and were removed.
  if (options.size() == options.count("hold")) lines.push_back("keyway.topics=" + topic);
  return lines;
}

client_lines port_lines(const kafka_client& client, const std::string& spec,
                        const settings& options, const std::string& topic) {
  const std::string name(client.name);
  const std::optional<std::string> hash = plain_hash_of(spec);
  const char* own = hash == "murmur2" ? client.murmur2
                    : hash == "crc32" ? client.crc32
                    : hash == "fnv1a" ? client.fnv1a
                                      : nullptr;
  if (own != nullptr)
    return {name, *own == 0 ? std::vector<std::string>() : std::vector{std::string(own)}};
  if (const auto core = core_profile_of({spec, partitioner_spec::parse(spec).name, options}))
    return {name, option_lines(*core, topic, true), std::string(client.usage), true};
  return {name, std::nullopt,
          "this client cannot run this partitioner: it has only murmur2, crc32, fnv1a and elastic "
          "over them, "
          "and no options but steps, hold, delimiter, range and empty-keys"};
}

client_lines java_lines(const config_lines& config, std::string name) {
  return {std::move(name), config.java, config.java ? "" : "this client cannot load this library"};
}

}  // namespace

std::vector<client_lines> config_lines::shown() const {
  if (!named.empty()) return named;
  return {{"librdkafka", librdkafka}, java_lines(*this, "Java")};
}

config_lines config_for(const partitioner& source, const std::optional<std::string>& topic_name,
                        const client_list& clients) {
  // No topic can have this name, so a producer refuses it if it is pasted as it is.
  const std::string topic = topic_name.value_or("<topic>");
  const std::map<std::string, std::string> java_classes{{"murmur2", "Murmur2"},
                                                        {"round-robin", "RoundRobin"},
                                                        {"sticky", "Sticky"},
                                                        {"hash", "Hash"},
                                                        {"elastic", "Elastic"}};
  const auto java_class = java_classes.find(partitioner_spec::parse(source.spec()).name);
  const bool is_keyways = java_class != java_classes.end();
  const auto with_options = [&](std::string first) {
    std::vector<std::string> lines = option_lines(source.options(), topic, is_keyways);
    lines.insert(lines.begin(), std::move(first));
    return lines;
  };

  config_lines lines{.librdkafka = with_options("plugin.library.paths=" + source.library().path()),
                     .java = {},
                     .cautions = {}};
  const auto setting = librdkafka_setting_for(source.spec());
  if (setting) lines.librdkafka = {"partitioner=" + *setting};
  if (is_keyways)
    lines.java = with_options("partitioner.class=io.keyway." + java_class->second + "Partitioner");
  if (plain_hash_of(source.spec()) == "murmur2") lines.java.emplace();
  for (const kafka_client* client : clients) {
    const std::string name(client->name);
    if (client->hook == client_hook::plugin)
      lines.named.push_back(
          {name, lines.librdkafka, std::string(setting ? client->setting_usage : client->usage)});
    if (client->hook == client_hook::jar) lines.named.push_back(java_lines(lines, name));
    if (client->hook == client_hook::port)
      lines.named.push_back(port_lines(*client, source.spec(), source.options(), topic));
  }

  const auto shows_librdkafka = [&](const client_lines& each) {
    return each.lines == lines.librdkafka;
  };
  if (lines.librdkafka.front() == "partitioner=consistent_random" &&
      std::ranges::any_of(lines.shown(), shows_librdkafka) &&
      source.options().contains("function")) {
    lines.cautions.emplace_back("This setting places empty keys at random, but crc32 does not.");
  }
  const auto names_topic = [](const client_lines& each) {
    return properties_text(each).find("<topic>") != std::string::npos;
  };
  if (!topic_name && std::ranges::any_of(lines.shown(), names_topic))
    lines.cautions.emplace_back("Replace <topic> with the topic's name, or give -t.");
  return lines;
}

std::string properties_text(const client_lines& client, std::string_view indent) {
  std::vector<std::string> shown = client.lines.value_or(std::vector<std::string>());
  // This form is an entry of a Go map, of a JavaScript object and of a Python dict alike.
  for (std::string& line : shown) {
    const std::size_t equals = line.find('=');
    if (client.is_for_code)
      line =
          json(line.substr(0, equals)).dump() + ": " + json(line.substr(equals + 1)).dump() + ',';
  }
  if (client.lines && shown.empty()) shown.emplace_back("# set nothing: this is the default");
  if (!client.note.empty()) shown.insert(shown.begin(), "# " + client.note);
  std::string text;
  for (const std::string& line : shown) text.append(indent).append(printable(line)).append("\n");
  return text;
}

std::string producer_config_text(const std::string& spec, const config_lines& config) {
  std::string text = fmt::format("Producer config for {}:\n", shown_spec(spec));
  for (const client_lines& client : config.shown())
    text += fmt::format("  # {}\n{}", client.name, properties_text(client, "  "));
  for (const std::string& caution : config.cautions) text += paragraph(caution);
  if (config.named.empty()) text += "For another client, such as sarama, give --client NAME.\n";
  return text;
}

json config_fields(const config_lines& config) {
  json named = json::object();
  for (const client_lines& client : config.named)
    named[client.name] = {{"lines", or_null(client.lines)}, {"note", client.note}};
  return {{"librdkafka", config.librdkafka},
          {"java", or_null(config.java)},
          {"clients", named},
          {"cautions", config.cautions}};
}

}  // namespace keyway
