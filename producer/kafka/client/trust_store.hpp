#pragma once

#include <string>
#include <string_view>

namespace keyway {

// The certificates of a Java trust store, JKS or PKCS#12, as PEM. Throws std::invalid_argument.
[[nodiscard]] std::string trust_store_as_pem(std::string_view store, const std::string& password);

}  // namespace keyway
