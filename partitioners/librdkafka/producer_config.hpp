// Holds and checks the keyway.* properties of one producer.
#pragma once

#include <keyway/plugin.h>

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "options/option_table.hpp"

namespace keyway {

class producer_config {
 public:
  static constexpr std::string_view prefix = "keyway.";

  explicit producer_config(const keyway_plugin& plugin) : plugin_(&plugin), options_(plugin) {}

  // `property` starts with the prefix. Throws std::invalid_argument, and then changes nothing.
  void set(std::string_view property, const std::string& value);

  // If the config names any topics, the partitioner applies only to those topics.
  [[nodiscard]] std::set<std::string> named_topics() const;
  [[nodiscard]] bool covers(const std::string& topic) const;

  // Throws std::invalid_argument if an option that the topic needs is missing.
  [[nodiscard]] settings settings_for(const std::string& topic) const;

 private:
  void set_topic_list(std::string_view list);
  void set_for_topic(std::string_view topic_and_option, const std::string& value);
  void check_dependent_options(const std::string& topic, const settings& own) const;

  const keyway_plugin* plugin_;
  option_table options_;
  settings for_all_;
  std::map<std::string, settings> by_topic_;
  std::set<std::string> listed_topics_;
};

}  // namespace keyway
