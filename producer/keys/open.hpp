// Opens a command's inputs as one stream of keys.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// Each input is a file, a folder of files, "-" or a generator. The source's finish() throws if the
// inputs had no record. Throws std::invalid_argument at once for an input that does not exist.
[[nodiscard]] std::unique_ptr<key_source> open_keys(const std::vector<std::string>& inputs,
                                                    const input_options& options);

}  // namespace keyway
