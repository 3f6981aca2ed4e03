// Resolves references such as ${env:PASSWORD}, as Kafka's own config providers do.
#pragma once

#include <string>
#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// `all` are the file's properties, which declare the providers. As in Java, a reference to a
// provider that is not declared is ordinary text. Throws std::invalid_argument.
[[nodiscard]] std::string with_provided_values(const property& each,
                                               const std::vector<property>& all);

}  // namespace keyway
