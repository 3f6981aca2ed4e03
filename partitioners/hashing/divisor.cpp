#include "hashing/divisor.hpp"

namespace keyway {

constinit const std::array<std::uint64_t, 4097> divisor::inverses = [] {
  std::array<std::uint64_t, 4097> table{};
  for (std::size_t value = 1; value < table.size(); ++value) table[value] = UINT64_MAX / value;
  return table;
}();

}  // namespace keyway
