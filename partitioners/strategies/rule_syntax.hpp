// The grammar of `pin` and `spread`: KEY[*]@PARTITIONS, with ';' between rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

struct rule_text {
  std::string written;  // the KEY as the user typed it, for messages
  std::string key;
  bool is_prefix = false;
  std::vector<std::int32_t> partitions;  // in the order written
};

// Throws with the rule and the cause.
[[nodiscard]] std::vector<rule_text> parse_rules(std::string_view text);

}  // namespace keyway
