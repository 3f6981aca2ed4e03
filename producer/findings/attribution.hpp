// Finds the partitioners and counts that explain where keys are. docs/auditing.md has the method.
#pragma once

#include <span>
#include <vector>

#include "findings/key_places.hpp"
#include "findings/mixture.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

struct explanation {
  partitioner source;
  partition_count count;
};

struct attribution {
  struct writer {
    explanation best;
    std::vector<explanation> alike;  // These also explain everything that the writer does.
  };

  std::vector<writer> writers;
  std::vector<writer_set> explained_by;  // There is one for each place.
  // If there is no writer, these fit every key, although that may be chance.
  std::vector<explanation> possible;
};

// `places` must have no null keys.
[[nodiscard]] attribution attribute(const key_index& keys, std::span<const key_place> places,
                                    partition_count count, const std::vector<partitioner>& own);

}  // namespace keyway
