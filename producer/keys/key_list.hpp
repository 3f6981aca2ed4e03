#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// One key on each line, byte for byte. `notes` say why it is read so.
[[nodiscard]] std::unique_ptr<row_format> key_list_format(const input_options& options,
                                                          std::vector<std::string> notes = {});

}  // namespace keyway
