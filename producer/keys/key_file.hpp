// Reads the keys of one file, and says if the file changed meanwhile.
#pragma once

#include <memory>
#include <string>

#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// The path "-" means standard input. Messages call the file `name`. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<key_source> open_key_file(const std::string& path, std::string name,
                                                        const input_options& options);

}  // namespace keyway
