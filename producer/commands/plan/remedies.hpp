#pragma once

#include <string>
#include <vector>

#include "loader/partitioner.hpp"
#include "placement/placement.hpp"

namespace keyway {

// Rules for the hottest keys, at today's count.
struct remedy {
  std::string spec;  // today's, with the rules added
  double skew = 1;
  // Records of keys that change partition once, and of keys that lose their order for good.
  std::uint64_t pinned_records = 0;
  std::uint64_t spread_records = 0;
  std::vector<std::string> spread_keys;
};

// The best with `pin` alone and then with `spread` too, each if it is clearly better than what
// comes before. Greedy, so good and not always optimal. None unless today's partitioner takes such
// rules and has none yet.
[[nodiscard]] std::vector<remedy> find_remedies(const partitioner& source,
                                                const stream_summary& stream,
                                                const placement& today);

// A key as `pin` and `spread` take it, which is also safe in a shell and a properties file.
[[nodiscard]] std::string rule_key(std::string_view key);

}  // namespace keyway
