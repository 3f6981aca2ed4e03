#include "strategies/key_rules.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "hashing/jump.hpp"
#include "hashing/xxhash.hpp"

namespace keyway {

key_rule::key_rule(rule_text text, bool spreads, const setup& settings)
    : text_(std::move(text)),
      spreads_(spreads),
      has_hold_(settings.has_hold()),
      highest_so_far_(text_.partitions.size()),
      host_(settings.host()),
      rotation_(first_turn(host_.seed())) {
  std::inclusive_scan(text_.partitions.begin(), text_.partitions.end(), highest_so_far_.begin(),
                      std::ranges::max);
}

bool key_rule::applies(partition_count count) const noexcept {
  return !has_hold_ || highest_so_far_.front() < count.value();
}

// Returns how many of the leading entries to use, or 0 if the record must fail.
std::uint32_t key_rule::entries_at(partition_count count) const noexcept {
  if (highest_so_far_.back() < count.value())
    return static_cast<std::uint32_t>(highest_so_far_.size());
  if (!has_hold_) return 0;
  return static_cast<std::uint32_t>(std::ranges::lower_bound(highest_so_far_, count.value()) -
                                    highest_so_far_.begin());
}

// If we used only the partitions that exist, the key would move when the other partitions are
// added. Only a hold makes that move happen in all producers at once.
partition_id key_rule::refuse(partition_count count) const noexcept {
  std::array<char, 256> cause{};
  static_cast<void>(std::snprintf(
      cause.data(), cause.size(),
      "the %s rule for \"%.60s\" names partition %d, but there are only %d partitions: "
      "correct the rule, or add partitions",
      spreads_ ? "spread" : "pin", text_.written.c_str(), highest_so_far_.back(), count.value()));
  host_.log_error(cause.data());
  return no_partition;
}

partition_id key_rule::pin(key_view key, partition_count count) const noexcept {
  const std::uint32_t slots = entries_at(count);
  if (slots == 0) return refuse(count);
  return partition_id(text_.partitions[jump_back_hash(xxh3(key.bytes()), slots)]);
}

partition_id key_rule::place(key_view key, partition_count count, const record& rest) noexcept {
  if (!spreads_) return pin(key, count);
  const std::uint32_t slots = entries_at(count);
  if (slots == 0) return refuse(count);
  const auto at = [&](std::uint32_t slot) { return partition_id(text_.partitions[slot]); };
  return at(rotation_.next(slots, [&](std::uint32_t slot) { return rest.is_available(at(slot)); }));
}

key_rules::key_rules(const setup& settings) {
  add(settings, pin_option, false);
  add(settings, spread_option, true);
  std::ranges::sort(prefix_sizes_, std::greater());
  prefix_sizes_.erase(std::ranges::unique(prefix_sizes_).begin(), prefix_sizes_.end());
}

void key_rules::add(const setup& settings, const option& source, bool spreads) {
  const auto value = settings.given(source.name);
  if (!value) return;
  for (rule_text& parsed : parse_rules(*value)) {
    key_rule& rule = rules_.emplace_back(std::move(parsed), spreads, settings);
    const rule_text& text = rule.text();
    if (!(text.is_prefix ? prefixes_ : exact_).emplace(text.key, &rule).second) {
      throw std::invalid_argument("pin and spread both name \"" + text.written.substr(0, 60) +
                                  "\": keep one of the rules");
    }
    if (text.is_prefix) prefix_sizes_.push_back(text.key.size());
  }
}

key_rule* key_rules::find(key_view key, partition_count count) const noexcept {
  const auto exact = exact_.find(key.text());
  if (exact != exact_.end() && exact->second->applies(count)) return exact->second;
  for (const std::size_t size : prefix_sizes_) {
    if (size > key.size()) continue;
    const auto rule = prefixes_.find(key.text().substr(0, size));
    if (rule != prefixes_.end() && rule->second->applies(count)) return rule->second;
  }
  return nullptr;
}

bool key_rules::may_spread(key_view key) const noexcept {
  // A rule that does not apply below its first entry leaves the key to the next rule there.
  for (const key_rule* rule = find(key, partition_count(INT32_MAX)); rule != nullptr;
       rule = find(key, partition_count(rule->text().partitions.front()))) {
    if (rule->spreads()) return true;
    if (rule->applies(partition_count(1))) break;
  }
  return false;
}

}  // namespace keyway
