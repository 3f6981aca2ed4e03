// Seeded keys to try a partitioner on.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace keyway {

// Distinct decimal numbers of up to ten digits, which even a partitioner for numeric ids accepts.
[[nodiscard]] std::vector<std::string> numeric_keys(std::size_t count);

// Random bytes, of every length from 0 to 300 in turn.
[[nodiscard]] std::vector<std::string> binary_keys(std::size_t count);

}  // namespace keyway
