// Applies the `pin` and `spread` rules, which send named keys to chosen partitions.
#pragma once

#include <cstddef>
#include <deque>
#include <keyway/partitioner.hpp>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "strategies/keyless.hpp"
#include "strategies/rule_syntax.hpp"

namespace keyway {

inline constexpr option pin_option =
    text_option("pin",
                "Send keys or key prefixes to partitions that you choose, as in "
                "vip@3;tenant-7/*@8-11. Each key stays on one partition.",
                nullptr, check_with<parse_rules>);
inline constexpr option spread_option =
    text_option("spread",
                "Send a hot key's records to several partitions in turn, as in hot@0+4+8. That key "
                "loses its order.",
                nullptr, check_with<parse_rules>);

class key_rule {
 public:
  key_rule(rule_text text, bool spreads, const setup& settings);

  [[nodiscard]] const rule_text& text() const noexcept { return text_; }
  [[nodiscard]] bool spreads() const noexcept { return spreads_; }
  // With a hold, a rule gives way to the next rule or the hash until its first entry exists.
  [[nodiscard]] bool applies(partition_count count) const noexcept;

  // Threads: any, concurrently.
  partition_id place(key_view key, partition_count count, const record& rest) noexcept;
  // Does the same as place(), for a pin rule.
  [[nodiscard]] partition_id pin(key_view key, partition_count count) const noexcept;

 private:
  [[nodiscard]] std::uint32_t entries_at(partition_count count) const noexcept;
  [[nodiscard]] partition_id refuse(partition_count count) const noexcept;

  rule_text text_;
  bool spreads_;
  bool has_hold_;
  std::vector<std::int32_t> highest_so_far_;  // There is one for each entry.
  host host_;
  rotation rotation_;
};

// Holds the rules of one instance.
class key_rules {
 public:
  explicit key_rules(const setup& settings);

  [[nodiscard]] bool empty() const noexcept { return rules_.empty(); }
  // Among the rules that apply, returns the rule for the exact key, or else for its longest prefix,
  // or else null.
  [[nodiscard]] key_rule* find(key_view key, partition_count count) const noexcept;
  // Returns true if the key gets a spread rule at some count.
  [[nodiscard]] bool may_spread(key_view key) const noexcept;

 private:
  void add(const setup& settings, const option& source, bool spreads);

  std::deque<key_rule> rules_;
  std::unordered_map<std::string_view, key_rule*> exact_;
  std::unordered_map<std::string_view, key_rule*> prefixes_;
  std::vector<std::size_t> prefix_sizes_;  // The sizes are distinct, with the longest first.
};

}  // namespace keyway
