// Parses `pin` and `spread` rules, which are written KEY[*]@PARTITIONS with ';' between rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

struct rule_text {
  std::string written;  // Messages show the KEY as the user typed it.
  std::string key;
  bool is_prefix = false;
  std::vector<std::int32_t> partitions;  // They are in the order written.
};

// Throws with the rule and the cause.
[[nodiscard]] std::vector<rule_text> parse_rules(std::string_view text);

}  // namespace keyway
