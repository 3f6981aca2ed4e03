#include "librdkafka/producer_config.hpp"

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "librdkafka/exec_environment.hpp"
#include "options/option_text.hpp"
#include "options/plugin_instance.hpp"

namespace keyway {
namespace {

bool consume(std::string_view& text, std::string_view start) noexcept {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// An invalid name is refused, or the intended topic would silently go without the partitioner.
std::string checked_topic(std::string_view name) {
  if (!is_topic_name(name)) {
    throw std::invalid_argument("\"" + std::string(name.substr(0, 60)) +
                                "\" is not a topic's name: use letters, digits, '.', '_' and '-'");
  }
  return std::string(name);
}

bool is_needed(const keyway_option& row) noexcept {
  return (row.flags & (KEYWAY_OPTION_REQUIRED | KEYWAY_OPTION_EXPLICIT)) != 0;
}

}  // namespace

void producer_config::set(std::string_view property, const std::string& value) {
  consume(property, prefix);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): set before the program started.
  const bool under_exec = std::getenv(exec_environment::library) != nullptr;
  if (under_exec && !consume(property, "exec.")) {
    throw std::invalid_argument(
        "`keyway exec` sets the options: remove this property, or run without `keyway exec`");
  }
  if (property == "topics") {
    set_topic_list(value);
  } else if (consume(property, "topic.")) {
    set_for_topic(property, value);
  } else {
    const keyway_option& row = options_.check(property, value);
    // Only `keyway exec` may give a per-topic option to every topic.
    if ((row.flags & KEYWAY_OPTION_PER_TOPIC) != 0 && !under_exec) {
      throw std::invalid_argument("this option is per topic: set keyway.topic.TOPIC." +
                                  std::string(property) + " instead");
    }
    for_all_[row.name] = value;
  }
}

void producer_config::set_topic_list(std::string_view list) {
  std::set<std::string> topics;
  for (const std::string_view name : split(list, ',')) topics.insert(checked_topic(trim(name)));
  listed_topics_ = std::move(topics);
}

void producer_config::set_for_topic(std::string_view topic_and_option, const std::string& value) {
  // Topics may have dots in their names, and options may not.
  const std::size_t dot = topic_and_option.rfind('.');
  if (dot == std::string_view::npos) throw std::invalid_argument("write keyway.topic.TOPIC.OPTION");
  const keyway_option& row = options_.check(topic_and_option.substr(dot + 1), value);
  const std::string topic = checked_topic(topic_and_option.substr(0, dot));
  settings changed = by_topic_.contains(topic) ? by_topic_.at(topic) : settings();
  changed[row.name] = value;
  check_dependent_options(topic, changed);
  by_topic_[topic] = std::move(changed);
}

// An option for all topics does not count here, because the topic may yet override it.
void producer_config::check_dependent_options(const std::string& topic, const settings& own) const {
  settings tried;
  bool has_dependent = false;
  for (const keyway_option& row : options_.rows()) {
    const auto given = own.find(row.name);
    const bool is_dependent = (row.flags & KEYWAY_OPTION_DEPENDENT) != 0;
    if (given == own.end() && is_needed(row)) return;
    if (given == own.end() || !(is_needed(row) || is_dependent)) continue;
    tried.insert(*given);
    has_dependent = has_dependent || is_dependent;
  }
  if (has_dependent)
    static_cast<void>(plugin_instance(*plugin_, silent_host, topic, std::move(tried)));
}

std::set<std::string> producer_config::named_topics() const {
  std::set<std::string> topics = listed_topics_;
  for (const auto& entry : by_topic_) topics.insert(entry.first);
  return topics;
}

bool producer_config::covers(const std::string& topic) const {
  return (listed_topics_.empty() && by_topic_.empty()) || listed_topics_.contains(topic) ||
         by_topic_.contains(topic);
}

settings producer_config::settings_for(const std::string& topic) const {
  const auto own = by_topic_.find(topic);
  settings merged = own == by_topic_.end() ? settings() : own->second;
  merged.insert(for_all_.begin(), for_all_.end());
  for (const keyway_option& row : options_.rows()) {
    if (!is_needed(row) || merged.contains(row.name)) continue;
    std::string property(prefix);
    if ((row.flags & KEYWAY_OPTION_PER_TOPIC) != 0) {
      property += "topic." + (own == by_topic_.end() ? "TOPIC" : topic) + ".";
    }
    throw std::invalid_argument("set " + property + row.name + ". " +
                                (row.help == nullptr ? "" : row.help));
  }
  return merged;
}

}  // namespace keyway
