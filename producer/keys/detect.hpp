#pragma once

#include <memory>
#include <string>

#include "base/byte_source.hpp"
#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// Reads a file in the form that `options` name, or else that its start and its name show. Throws
// std::invalid_argument, without the name, if that cannot be done safely.
[[nodiscard]] std::unique_ptr<key_source> read_any_form(const std::string& name,
                                                        std::unique_ptr<byte_source> file,
                                                        const input_options& options);

}  // namespace keyway
