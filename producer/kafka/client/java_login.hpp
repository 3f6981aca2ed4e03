// Translates a Java client's sasl.jaas.config for librdkafka.
#pragma once

#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// `all` are the properties of the login's file. Throws std::invalid_argument.
void add_jaas_login(const property& login, const std::vector<property>& all, client_config& config);

}  // namespace keyway
