#pragma once

#include <string>

#include "commands/plan/moved_keys.hpp"

namespace keyway {

inline constexpr const char* moved_keys_heading =
    "key,old_partition,new_partition,records,key_hex\n";

// A key that is not printable text, or that a spreadsheet would run as a formula, is altered in
// `key` and exact in `key_hex`, which is otherwise empty.
[[nodiscard]] std::string moved_key_line(const moved_key& moved);

}  // namespace keyway
