// Works out the target's settings, both while it is being filled and afterwards.
#pragma once

#include "kafka/client/admin.hpp"

namespace keyway {

using setting_list = std::map<std::string, std::string>;

// Returns the settings that keep old records from being refused, restamped, deleted or compacted
// before the check. It leaves out those that this cluster does not have.
[[nodiscard]] setting_list filling_settings(const topic_settings& any_topic);

// Returns the topic's own values for the settings that filling_settings() changes.
[[nodiscard]] setting_list suspended_settings(const topic_settings& topic);

// Returns the settings with which to create the target.
[[nodiscard]] setting_list first_settings(const topic_settings& source);

// Returns -1 for a setting that is absent or is not a number.
[[nodiscard]] std::int64_t number_setting(const topic_settings& topic, const std::string& name);

// Both change nothing else, wait until the cluster shows the change, and throw std::runtime_error.
void suspend_settings(const client_config& config, const std::string& target);
void restore_settings(const client_config& config, const std::string& target,
                      const setting_list& suspended);

}  // namespace keyway
