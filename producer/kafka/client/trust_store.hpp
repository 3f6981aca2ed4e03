// Converts a Java trust store to the PEM text that librdkafka takes.
#pragma once

#include <string>

namespace keyway {

// The file may be JKS, PKCS#12 or PEM. Throws std::invalid_argument.
[[nodiscard]] std::string trust_store_as_pem(const std::string& path, const std::string& password);

}  // namespace keyway
