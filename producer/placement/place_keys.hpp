// Counts a stream's keys, and places them with every candidate partitioner at every count.
#pragma once

#include <memory>
#include <vector>

#include "placement/balancer.hpp"
#include "placement/key_table.hpp"
#include "placement/placement_request.hpp"

namespace keyway {

struct placement_result {
  stream_summary stream;
  std::vector<scenario> scenarios;  // There is one for each candidate.
  std::unique_ptr<key_table> keys;  // This has every key, unless the stream is estimated.
};

// Reads the keys once. Throws std::invalid_argument on bad input or too little memory, and
// std::runtime_error if a partitioner fails any record. `fitter` is given the order of the records,
// and the keys that the result's table has no room for.
[[nodiscard]] placement_result place_keys(key_source& keys, const placement_request& request,
                                          balancer* fitter = nullptr);

}  // namespace keyway
