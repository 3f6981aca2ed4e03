#pragma once

#include <memory>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// One key on each line, byte for byte.
[[nodiscard]] std::unique_ptr<row_format> key_list_format(const input_options& options);

}  // namespace keyway
