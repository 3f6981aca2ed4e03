// Works out from the client properties how keyway and librdkafka log in to brokers.
#pragma once

#include <optional>
#include <string>

#include "kafka/direct/broker_link.hpp"

namespace keyway {

// Gives `config` the helper that its login needs, if any. Throws std::invalid_argument on a bad
// property, and std::runtime_error if the command gives no token.
void arrange_login(client_config& config, const std::optional<std::string>& command_for_tokens);

// Returns the settings with which keyway connects in the same way as librdkafka.
[[nodiscard]] link_settings link_settings_of(const client_config& config);
// Returns the reason why only librdkafka can connect with `config`, or an empty string.
[[nodiscard]] std::string obstacle_to_links(const client_config& config);

}  // namespace keyway
