// Reads a kcat or Java client's config file, and translates it for librdkafka.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// Adds the properties to `config`, and returns notes that name those that it left out. Java's TLS
// settings are left for translate_java_tls(). An error names the line and never quotes it, because
// it may hold a secret. Throws std::invalid_argument.
std::vector<std::string> read_config(const std::string& name, std::string_view text,
                                     client_config& config);

std::vector<std::string> read_config_file(const std::string& path, client_config& config);

}  // namespace keyway
