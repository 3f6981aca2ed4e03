#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// Adds the properties of a kcat config, or of a Java client's as --command-config takes it, and
// returns notes on those that it leaves out. Throws std::invalid_argument with the line, and never
// with its text.
std::vector<std::string> read_config(const std::string& name, std::string_view text,
                                     client_config& config);

std::vector<std::string> read_config_file(const std::string& path, client_config& config);

}  // namespace keyway
