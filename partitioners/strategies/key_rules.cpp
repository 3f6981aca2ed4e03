#include "strategies/key_rules.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "hashing/jump.hpp"
#include "hashing/xxhash.hpp"

namespace keyway {

key_rule::key_rule(rule_text text, bool spreads, host owner)
    : text_(std::move(text)),
      spreads_(spreads),
      highest_(std::ranges::max(text_.partitions)),
      host_(owner),
      rotation_(first_turn(owner.seed())) {}

// We fail the record. If we used only the partitions that exist, the key would move when the other
// partitions are added.
partition_id key_rule::refuse(partition_count count) const noexcept {
  std::array<char, 256> cause{};
  static_cast<void>(std::snprintf(
      cause.data(), cause.size(),
      "the %s rule for \"%.60s\" names partition %d, but there are only %d partitions: "
      "correct the rule, or add partitions",
      spreads_ ? "spread" : "pin", text_.written.c_str(), highest_.value(), count.value()));
  host_.log_error(cause.data());
  return no_partition;
}

partition_id key_rule::pin(key_view key, partition_count count) const noexcept {
  if (!count.contains(highest_)) return refuse(count);
  const auto slots = static_cast<std::uint32_t>(text_.partitions.size());
  return partition_id(text_.partitions[jump_back_hash(xxh3(key.bytes()), slots)]);
}

partition_id key_rule::place(key_view key, partition_count count, const record& rest) noexcept {
  if (!spreads_) return pin(key, count);
  if (!count.contains(highest_)) return refuse(count);
  const auto slots = static_cast<std::uint32_t>(text_.partitions.size());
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
    key_rule& rule = rules_.emplace_back(std::move(parsed), spreads, settings.host());
    const rule_text& text = rule.text();
    if (!(text.is_prefix ? prefixes_ : exact_).emplace(text.key, &rule).second) {
      throw std::invalid_argument("pin and spread both name \"" + text.written.substr(0, 60) +
                                  "\": keep one of the rules");
    }
    if (text.is_prefix) prefix_sizes_.push_back(text.key.size());
  }
}

key_rule* key_rules::find(key_view key) const noexcept {
  if (const auto rule = exact_.find(key.text()); rule != exact_.end()) return rule->second;
  for (const std::size_t size : prefix_sizes_) {
    if (size > key.size()) continue;
    const auto rule = prefixes_.find(key.text().substr(0, size));
    if (rule != prefixes_.end()) return rule->second;
  }
  return nullptr;
}

}  // namespace keyway
