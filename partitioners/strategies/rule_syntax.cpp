#include "strategies/rule_syntax.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "options/option_text.hpp"

namespace keyway {
namespace {

constexpr std::size_t max_rules = 10'000;
constexpr std::size_t max_partitions = 2'000'000;

std::int32_t parse_partition(std::string_view digits) {
  const auto value = parse_unsigned(digits);
  if (!value || *value >= max_partitions) {
    throw std::invalid_argument(
        "write partitions as numbers below 2000000 or ranges, joined by '+', as in 0+4+8-11");
  }
  return static_cast<std::int32_t>(*value);
}

std::vector<std::int32_t> parse_partitions(std::string_view text, std::size_t room) {
  std::vector<std::int32_t> partitions;
  for (const std::string_view item : split(text, '+')) {
    const std::size_t dash = item.find('-');
    const std::int32_t first = parse_partition(item.substr(0, dash));
    const std::int32_t last =
        dash == std::string_view::npos ? first : parse_partition(item.substr(dash + 1));
    if (last < first) throw std::invalid_argument("write a range's lower partition first");
    if (partitions.size() + static_cast<std::size_t>(last - first) >= room) {
      throw std::invalid_argument("the rules list over 2000000 partitions in all: list fewer");
    }
    for (std::int32_t partition = first; partition <= last; ++partition) {
      partitions.push_back(partition);
    }
  }
  std::vector<std::int32_t> sorted = partitions;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw std::invalid_argument("it lists partition " + std::to_string(*twice) +
                                " twice: list it once");
  }
  return partitions;
}

rule_text parse_rule(std::string_view text, std::size_t room) {
  const std::size_t at = text.rfind('@');
  if (at == std::string_view::npos) {
    throw std::invalid_argument("write KEY@PARTITIONS, as in vip@3 or tenant-7/*@8-11");
  }
  const std::string_view written = text.substr(0, at);
  const bool is_prefix = written.ends_with('*');
  return {.written = std::string(written),
          .key = percent_decode(written.substr(0, at - (is_prefix ? 1 : 0))),
          .is_prefix = is_prefix,
          .partitions = parse_partitions(text.substr(at + 1), room)};
}

}  // namespace

std::vector<rule_text> parse_rules(std::string_view text) {
  const std::vector<std::string_view> pieces = split(text, ';');
  if (pieces.size() > max_rules)
    throw std::invalid_argument("there are over 10000 rules: use fewer");
  std::vector<rule_text> rules;
  std::set<std::pair<bool, std::string>> named;
  std::size_t room = max_partitions;
  for (const std::string_view piece : pieces) {
    try {
      const rule_text& rule = rules.emplace_back(parse_rule(piece, room));
      room -= rule.partitions.size();
      if (!named.emplace(rule.is_prefix, rule.key).second) {
        throw std::invalid_argument("an earlier rule has the same key: keep one of them");
      }
    } catch (const std::invalid_argument& failure) {
      throw std::invalid_argument("rule \"" + std::string(piece.substr(0, 60)) +
                                  "\": " + failure.what());
    }
  }
  return rules;
}

}  // namespace keyway
