#include "commands/scan/scan_text.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string range_words(const offset_range& range) {
  return fmt::format("partition {}, offsets {} to {}", range.partition, range.begin, range.end - 1);
}

}  // namespace

std::vector<std::string> unread_words(const scan_account& account) {
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> lines;
  for (const unread_range& each : account.unread) {
    if (!each.cause.empty()) lines.push_back(range_words(each.range) + ": " + each.cause);
  }
  if (lines.size() > most_listed) {
    lines[most_listed] = "and " + counted(lines.size() - most_listed, "more range");
    lines.resize(most_listed + 1);
  }
  return lines;
}

std::string account_words(const scan_account& account, double seconds) {
  const scan_tally& tally = account.tally;
  std::string text =
      fmt::format("{} read in {:.1f} s, {} matched, {} undecodable", counted(tally.read, "record"),
                  seconds, grouped(tally.matched), grouped(tally.undecodable));
  if (const auto& first = tally.first_undecodable) {
    text += fmt::format(" (the first at partition {}, offset {}; {})", first->partition,
                        first->offset, first->cause);
  }
  text += ", " + counted(account.unread.size(), "range") + " not read";
  if (account.unread.empty()) return text;
  std::uint64_t offsets = 0;
  for (const unread_range& each : account.unread)
    offsets += static_cast<std::uint64_t>(each.range.size());
  return text + fmt::format(" ({}; {}{})", counted(offsets, "offset"),
                            account.unread.size() == 1 ? "" : "the first is ",
                            range_words(account.unread.front().range));
}

}  // namespace keyway
