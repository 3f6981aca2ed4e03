#pragma once

#include <memory>
#include <vector>

#include "placement/key_table.hpp"
#include "placement/plan_request.hpp"

namespace keyway {

struct plan_result {
  stream_summary stream;
  std::vector<scenario> scenarios;  // for each candidate
  std::unique_ptr<key_table> keys;  // all of them, unless the stream is estimated
};

// Reads the keys once. Throws std::invalid_argument on bad input or too little memory, and
// std::runtime_error if a partitioner fails any record.
[[nodiscard]] plan_result plan(key_source& keys, const plan_request& request);

}  // namespace keyway
