#include "loader/config_lines.hpp"

#include <fmt/core.h>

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

}  // namespace

config_lines config_for(const partitioner& source, const std::optional<std::string>& topic_name) {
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
    std::vector<std::string> lines{std::move(first)};
    for (const auto& [name, value] : source.options()) {
      lines.push_back(fmt::format("keyway.topic.{}.{}={}", topic, name,
                                  is_keyways ? portable_value(name, value) : value));
    }
    // A library with no topic named serves every topic. That would also happen later if `hold` were
    // the only option and were removed.
    if (source.options().size() == source.options().count("hold"))
      lines.push_back("keyway.topics=" + topic);
    return lines;
  };

  config_lines lines{.librdkafka = with_options("plugin.library.paths=" + source.library().path()),
                     .java = {},
                     .cautions = {}};
  if (const auto setting = librdkafka_setting_for(source.spec()))
    lines.librdkafka = {"partitioner=" + *setting};
  if (is_keyways)
    lines.java = with_options("partitioner.class=io.keyway." + java_class->second + "Partitioner");
  if (plain_hash_of(source.spec()) == "murmur2") lines.java.emplace();

  if (lines.librdkafka.front() == "partitioner=consistent_random" &&
      source.options().contains("function")) {
    lines.cautions.emplace_back("This setting places empty keys at random, but crc32 does not.");
  }
  if (!topic_name &&
      (lines.librdkafka.size() > 1 || lines.java.value_or(lines.librdkafka).size() > 1)) {
    lines.cautions.emplace_back("Replace <topic> with the topic's name, or give -t.");
  }
  return lines;
}

std::string properties_text(const std::optional<std::vector<std::string>>& lines,
                            std::string_view indent) {
  std::vector<std::string> shown =
      lines.value_or(std::vector<std::string>{"# this client cannot load this library"});
  if (shown.empty()) shown.emplace_back("# set nothing: this is the default");
  std::string text;
  for (const std::string& line : shown) text.append(indent).append(printable(line)).append("\n");
  return text;
}

std::string producer_config_text(const std::string& spec, const config_lines& config) {
  std::string text =
      fmt::format("Producer config for {}:\n  # librdkafka\n{}  # Java\n{}", shown_spec(spec),
                  properties_text(config.librdkafka, "  "), properties_text(config.java, "  "));
  for (const std::string& caution : config.cautions) text += paragraph(caution);
  return text;
}

json config_fields(const config_lines& config) {
  return {{"librdkafka", config.librdkafka},
          {"java", or_null(config.java)},
          {"cautions", config.cautions}};
}

}  // namespace keyway
