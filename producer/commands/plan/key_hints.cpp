#include "commands/plan/key_hints.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <iterator>
#include <vector>

#include "keys/key_spelling.hpp"
#include "options/option_text.hpp"
#include "placement/key_bytes.hpp"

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

using key_pair = std::pair<std::string, std::string>;

// Of any two twins, at least one has a capital or a space. The finder keeps such keys by their
// folded form, up to a limit.
class twin_finder {
 public:
  void keep(std::span<const counted_key> block) {
    if (kept_ == most_kept) return;
    std::vector<counted_key> unfolded;
    std::ranges::remove_copy_if(block, std::back_inserter(unfolded), is_folded,
                                [](const counted_key& each) { return each.key.text(); });
    const std::vector<std::uint64_t> hashes = fetch(unfolded);
    for (std::size_t at = 0; at < unfolded.size() && kept_ < most_kept; ++at) {
      const std::size_t slot = slot_for(hashes[at]);
      if (hashes_[slot] != 0) continue;
      hashes_[slot] = hashes[at];
      keys_[slot] = unfolded[at].key.text();
      ++kept_;
    }
  }

  // Keeps the lowest pair in `lowest`, so that the note is the same on every run. Threads: any,
  // concurrently.
  void find_twins(std::span<const counted_key> block, std::optional<key_pair>& lowest) const {
    const std::vector<std::uint64_t> hashes = fetch(block);
    for (std::size_t at = 0; at < block.size(); ++at) {
      const std::size_t slot = slot_for(hashes[at]);
      const std::string_view key = block[at].key.text();
      if (hashes_[slot] == 0 || keys_[slot] == key) continue;
      key_pair pair(std::min(key, keys_[slot]), std::max(key, keys_[slot]));
      if (!lowest || pair < *lowest) lowest = std::move(pair);
    }
  }

 private:
  static constexpr std::size_t most_kept = 1U << 18U;
  static constexpr std::size_t slots = 2 * most_kept;

  // Returns the hash of each key's folded form, and prefetches its slot. No hash is 0.
  [[nodiscard]] std::vector<std::uint64_t> fetch(std::span<const counted_key> block) const {
    std::string folded;
    for (const counted_key& each : block) folded += trim(each.key.text());
    for (char& letter : folded)
      letter = static_cast<char>(letter + (is_upper(letter) ? 'a' - 'A' : 0));
    std::vector<std::uint64_t> hashes;
    hashes.reserve(block.size());
    std::string_view rest = folded;
    for (const counted_key& each : block) {
      const std::string_view own = rest.substr(0, trim(each.key.text()).size());
      rest.remove_prefix(own.size());
      hashes.push_back(table_hash(key_view(own)) | (std::uint64_t{1} << 63U));
      __builtin_prefetch(&hashes_[hashes.back() % slots]);
    }
    return hashes;
  }

  [[nodiscard]] std::size_t slot_for(std::uint64_t hash) const noexcept {
    std::size_t at = hash % slots;
    while (hashes_[at] != 0 && hashes_[at] != hash) at = (at + 1) % slots;
    return at;
  }

  large_vector<std::uint64_t> hashes_ = large_vector<std::uint64_t>(slots);
  large_vector<std::string_view> keys_ = large_vector<std::string_view>(slots);
  std::size_t kept_ = 0;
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
  keys.for_each(std::bind_front(&twin_finder::keep, &finder));
  std::vector<std::optional<key_pair>> lowest(threads);
  keys.for_each_in_parallel(threads, [&](unsigned thread, std::span<const counted_key> block) {
    finder.find_twins(block, lowest[thread]);
  });
  std::erase(lowest, std::nullopt);
  if (!lowest.empty()) hints.near_twins = std::ranges::min(lowest);
  return hints;
}

}  // namespace keyway
