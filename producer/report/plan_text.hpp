#pragma once

#include <optional>
#include <string>

#include "analysis/placement.hpp"

namespace keyway {

// "227,496 records, 3,320 distinct keys"
[[nodiscard]] std::string stream_text(const stream_summary& stream);

// Records per partition, for the starting count and the next.
[[nodiscard]] std::string bars_text(const scenario& shown);

// The figures that `plan` and `rehearse` share. `alternative` was not asked for, and gets no bars.
[[nodiscard]] std::string plan_text(const plan_result& result,
                                    const std::optional<scenario>& alternative = std::nullopt);

}  // namespace keyway
