#include "commands/survey/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace keyway {

std::string next_commands::on(std::string_view command, const std::string& topic,
                              std::string_view flags) const {
  std::string line = fmt::format("keyway {}", command);
  for (const std::string& word : cluster) line += ' ' + shell_word(word);
  line += " -t " + shell_word(topic);
  for (const std::string& word : state_topic) line += ' ' + shell_word(word);
  return flags.empty() ? line : fmt::format("{} {}", line, flags);
}

std::string next_commands::copy(const std::string& topic, std::int32_t partitions,
                                const std::optional<partitioner>& placer) const {
  return on("repartition", topic,
            fmt::format("--into {}-v2 --partitions {}{}", topic.substr(0, 246), partitions,
                        placer ? " --partitioner " + shell_word(placer->spec()) : ""));
}

bool survey_request::is_joined(const std::string& topic) const {
  return std::ranges::any_of(joins,
                             [&](const auto& join) { return std::ranges::count(join, topic) > 0; });
}

bool may_be_of_streams(const std::string& topic) {
  return std::ranges::any_of(
      std::array{"-changelog", "-repartition", "-subscription-response-topic",
                 "-subscription-registration-topic"},
      [&](const char* end) { return topic.ends_with(end); });
}

bool is_internal_topic(const std::string& topic, const std::set<std::string>& groups) {
  const auto ends_with = [&](const char* end) { return topic.ends_with(end); };
  if (topic.starts_with('_') || topic.ends_with(".checkpoints.internal") ||
      (topic.starts_with("mm2-") && topic.ends_with(".internal")) ||
      std::ranges::any_of(std::array{"connect-configs", "connect-offsets", "connect-status"},
                          ends_with))
    return true;
  if (!may_be_of_streams(topic)) return false;
  for (std::size_t dash = topic.find('-'); dash != std::string::npos;
       dash = topic.find('-', dash + 1)) {
    if (groups.contains(topic.substr(0, dash))) return true;
  }
  return false;
}

}  // namespace keyway
