// Translates a Java client's TLS settings for librdkafka and libcurl.
#pragma once

#include <string>
#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// Replaces the stores, inline PEM and cipher names in `config` with librdkafka's ssl.* properties.
// Returns notes on what it could not apply. Throws std::invalid_argument.
std::vector<std::string> translate_java_tls(client_config& config);

}  // namespace keyway
