// Builds the specs of elastic partitioners that have steps.
#pragma once

#include <optional>

#include "loader/partitioner.hpp"
#include "strategies/steps.hpp"

namespace keyway {

// `source` must be elastic. The result has its base and function, even if it has no steps.
[[nodiscard]] elastic_steps steps_of(const partitioner& source);

// Returns `source` with these steps in place of its own, and with all its options in its spec.
[[nodiscard]] partitioner with_steps(const partitioner& source, const elastic_steps& steps);

// Returns the step of `source` that starts at this count, if it has one.
[[nodiscard]] std::optional<planned_step> step_from(const partitioner& source,
                                                    partition_count count);

// Returns the elastic partitioner that places keys as `source` does at `count`, and has no step
// past that count. The result is empty if there is none.
[[nodiscard]] std::optional<partitioner> start_of_step(const partitioner& source,
                                                       partition_count count);

// This is the cause and the remedy if start_of_step() has no result.
[[nodiscard]] std::string no_start_text(const partitioner& source);

}  // namespace keyway
