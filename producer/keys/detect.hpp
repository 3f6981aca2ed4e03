// Detects the format of a key file, and opens it with that format's reader.
#pragma once

#include <memory>
#include <string>

#include "base/byte_source.hpp"
#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// `options` may name the format. Otherwise it is detected from the file's start and name. Throws
// std::invalid_argument if that cannot be done safely, and the caller adds the file's name.
[[nodiscard]] std::unique_ptr<key_source> read_any_form(const std::string& name,
                                                        std::unique_ptr<byte_source> file,
                                                        const input_options& options);

}  // namespace keyway
