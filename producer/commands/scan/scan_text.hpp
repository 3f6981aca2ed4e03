// Words the summary that a scan prints at its end.
#pragma once

#include <string>
#include <vector>

#include "kafka/topic/ledger.hpp"

namespace keyway {

// Returns a line for each of the first few ranges that were given up.
[[nodiscard]] std::vector<std::string> unread_words(const scan_account& account);

// Returns a scan's last line, which counts what was read, matched, undecodable and not read.
[[nodiscard]] std::string account_words(const scan_account& account, double seconds);

}  // namespace keyway
