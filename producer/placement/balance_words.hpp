// Words the figures of a balanced growth, for the commands that fit one.
#pragma once

#include <string>

#include "base/json.hpp"
#include "placement/balancer.hpp"

namespace keyway {

// Tables and JSON call a fitted partitioner by this name, because its spec is long.
inline constexpr const char* balanced_name = "balanced";

// Says how even the fit is, whether it holds up on newer records, and where unseen keys go.
[[nodiscard]] std::string balance_words(const placement& placed, const balance_figures& figures);

[[nodiscard]] json balance_fields(const partitioner& source, const balance_figures& figures);

}  // namespace keyway
