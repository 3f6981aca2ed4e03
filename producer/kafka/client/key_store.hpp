// Converts Java's key stores and trust stores to the PEM text that librdkafka and libcurl take.
#pragma once

#include <optional>
#include <string>

namespace keyway {

struct store_contents {
  std::string trusted;  // These are the certificates that Java would trust.
  std::string key;      // This is the first private key, if it was asked for. It is not encrypted.
  std::string chain;    // These are that key's certificates, with its own first.
};

// The file may be JKS, PKCS#12 or PEM, whatever its type is said to be. The key is read only if
// `key_password` is set. A key in a PEM file is returned as it is. Throws std::invalid_argument
// with the cause and the remedy.
[[nodiscard]] store_contents read_store(const std::string& path, const std::string& password,
                                        const std::optional<std::string>& key_password);

// Puts the line breaks back into PEM that was written on one line, or on continued lines.
[[nodiscard]] std::string rewrapped_pem(std::string_view text);

}  // namespace keyway
