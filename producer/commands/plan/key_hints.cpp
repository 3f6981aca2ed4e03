#include "commands/plan/key_hints.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "hashing/xxhash.hpp"
#include "keys/key_spelling.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

bool is_upper(char letter) noexcept { return letter >= 'A' && letter <= 'Z'; }

bool is_numeric(std::string_view key) noexcept {
  if (key.starts_with('-')) key.remove_prefix(1);
  return key.size() <= 19 && parse_unsigned(key);
}

bool is_record(std::string_view key) noexcept {
  return key.ends_with('}') &&
         (key.starts_with("Struct{") ||
          (key.starts_with('{') && key.find("\":") != std::string_view::npos));
}

// Tests eight bytes at a time. In each, one sum carries into the top bit from 'A' on, and the other
// from after 'Z'.
bool has_upper(std::string_view key) noexcept {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101U;
  if (key.size() < sizeof ones) return std::ranges::any_of(key, is_upper);
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < key.size(); at += sizeof ones) {
    std::uint64_t word = 0;
    std::memcpy(&word, key.data() + std::min(at, key.size() - sizeof word), sizeof word);
    const std::uint64_t ascii = word & (0x7fU * ones);
    found |= (ascii + ((0x80U - 'A') * ones)) & ~(ascii + ((0x7fU - 'Z') * ones)) & ~word;
  }
  return (found & (0x80U * ones)) != 0;
}

bool is_folded(std::string_view key) noexcept {
  return (key.empty() || (key.front() > ' ' && key.back() > ' ') ||
          trim(key).size() == key.size()) &&
         !has_upper(key);
}

void fold(std::string_view key, std::string& folded) {
  folded = trim(key);
  for (char& letter : folded)
    letter = is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Of any two twins, at least one has a capital or a space. The finder keeps such keys by their
// folded form, up to a limit.
class twin_finder {
 public:
  static constexpr std::size_t most_kept = 1U << 18U;

  void keep(std::string_view key) {
    if (kept_ == most_kept || is_folded(key)) return;
    slots_.resize(2 * most_kept);
    slot& place = slot_for(key);
    if (place.key.data() != nullptr) return;
    place = {.hash = hash_, .key = key};
    ++kept_;
  }

  std::optional<std::string_view> twin_of(std::string_view key) {
    const std::string_view kept = slot_for(key).key;
    if (kept.data() == nullptr || kept == key) return std::nullopt;
    return kept;
  }

 private:
  struct slot {
    std::uint64_t hash = 0;
    std::string_view key;
  };

  slot& slot_for(std::string_view key) {
    fold(key, folded_);
    hash_ = xxh3(key_view(folded_).bytes());
    std::size_t at = hash_ % (2 * most_kept);
    while (slots_[at].key.data() != nullptr && slots_[at].hash != hash_)
      at = (at + 1) % (2 * most_kept);
    return slots_[at];
  }

  std::vector<slot> slots_;
  std::size_t kept_ = 0;
  std::string folded_;
  std::uint64_t hash_ = 0;
};

}  // namespace

key_hints hints_for(const key_table& keys, const stream_summary& stream, unsigned threads) {
  std::atomic<bool> has_keys = false;
  std::atomic<bool> all_numeric = true;
  std::atomic<bool> all_records = true;
  std::atomic<bool> all_folded = true;
  keys.for_each_in_parallel(threads, [&](unsigned /*thread*/, std::span<const counted_key> block) {
    const auto holds = [&](auto test) {
      return std::ranges::all_of(block, [&](const counted_key& each) {
        return each.key.size() == 0 || test(each.key.text());
      });
    };
    if (!has_keys && !holds([](std::string_view /*key*/) { return false; })) has_keys = true;
    if (all_numeric && !holds(is_numeric)) all_numeric = false;
    if (all_records && !holds(is_record)) all_records = false;
    if (all_folded && !holds(is_folded)) all_folded = false;
  });
  if (!has_keys) return {};
  key_hints hints{.all_numeric = all_numeric, .all_records = all_records, .near_twins = {}};
  std::vector<std::string_view> hottest;
  for (const hot_key& each : stream.hottest) {
    if (!each.key.empty()) hottest.emplace_back(each.key);
  }
  if (!hints.all_numeric) hints.encoding = apparent_encoding(hottest);
  if (all_folded) return hints;
  twin_finder finder;
  keys.for_each([&](std::span<const counted_key> block) {
    for (const counted_key& each : block) finder.keep(each.key.text());
  });
  keys.for_each([&](std::span<const counted_key> block) {
    for (const counted_key& each : block) {
      const std::string_view key = each.key.text();
      const auto twin = finder.twin_of(key);
      if (!twin) continue;
      // The lowest pair wins, so that the note is the same on every run.
      std::pair<std::string, std::string> pair(std::min(key, *twin), std::max(key, *twin));
      if (!hints.near_twins || pair < *hints.near_twins) hints.near_twins = std::move(pair);
    }
  });
  return hints;
}

}  // namespace keyway
