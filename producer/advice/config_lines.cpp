#include "advice/config_lines.hpp"

#include <fmt/core.h>

#include <map>

#include "loader/equivalents.hpp"

namespace keyway {
namespace {

// Java reads backslashes in a properties file, and other bytes by its charset. These options take
// %XX for any byte.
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

config_lines config_for(const partitioner& source, const std::string& topic) {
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
    if (source.options().empty()) lines.push_back("keyway.topics=" + topic);
    return lines;
  };

  config_lines lines{.librdkafka = with_options("plugin.library.paths=" + source.library().path()),
                     .java = {}};
  if (const auto setting = librdkafka_setting_for(source.spec()))
    lines.librdkafka = {"partitioner=" + *setting};
  if (is_keyways)
    lines.java = with_options("partitioner.class=io.keyway." + java_class->second + "Partitioner");
  if (plain_hash_of(source.spec()) == "murmur2")
    lines.java = {{"# nothing: this is Java's default"}};
  return lines;
}

}  // namespace keyway
