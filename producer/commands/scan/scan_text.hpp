#pragma once

#include <string>
#include <vector>

#include "kafka/topic/ledger.hpp"

namespace keyway {

// One for each of the first few ranges that were given up.
[[nodiscard]] std::vector<std::string> unread_words(const scan_account& account);

// A scan's last line: read, matched, undecodable, and not read.
[[nodiscard]] std::string account_words(const scan_account& account, double seconds);

}  // namespace keyway
