#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// Files, "-" and generators, one after another, as one source. Its finish() throws if they
// hold no record. Throws std::invalid_argument at once for an input that is not there.
[[nodiscard]] std::unique_ptr<key_source> open_keys(const std::vector<std::string>& inputs,
                                                    const input_options& options);

}  // namespace keyway
