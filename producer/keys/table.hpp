#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"
#include "keys/table_shape.hpp"

namespace keyway {

// The rows below a table's header. Throws std::invalid_argument, with the columns' names, if a
// column that is needed is absent or cannot be chosen safely.
[[nodiscard]] std::unique_ptr<row_format> table_format(const table_shape& shape,
                                                       const input_options& options,
                                                       std::vector<std::string> notes);

}  // namespace keyway
