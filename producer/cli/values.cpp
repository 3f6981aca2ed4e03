#include "cli/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "analysis/placement.hpp"
#include "kafka/client.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"
#include "report/text.hpp"

namespace keyway {

std::uint64_t parse_number(std::string_view flag, std::string_view text, std::uint64_t min,
                           std::uint64_t max) {
  const auto value = parse_unsigned(trim(text));
  if (!value || *value < min || *value > max) {
    throw std::invalid_argument(fmt::format("{} {:.60}: give a whole number from {} to {}", flag,
                                            text, grouped(min), grouped(max)));
  }
  return *value;
}

partition_count parse_count(std::string_view flag, std::string_view text) {
  return partition_count(static_cast<std::int32_t>(parse_number(flag, text, 1, max_partitions)));
}

partition_count producible(std::string_view flag, partition_count count) {
  if (count.value() <= max_client_partitions) return count;
  throw std::invalid_argument(fmt::format(
      "{} {}: librdkafka cannot produce to a topic of over {} partitions; `keyway plan` takes more",
      flag, count.value(), grouped(max_client_partitions)));
}

std::vector<partition_count> parse_growth(partition_count start,
                                          const std::vector<std::string>& targets) {
  constexpr std::size_t max_counts = 1000;
  constexpr std::int64_t max_total = 20'000'000;
  std::vector<partition_count> counts{start};
  std::int64_t total = 0;
  const auto add = [&](partition_count count) {
    if (std::find(counts.begin() + 1, counts.end(), count) != counts.end()) return;
    counts.push_back(count);
    total += count.value();
    if (counts.size() > max_counts + 1 || total > max_total) {
      throw std::invalid_argument(
          fmt::format("--to: give at most {} counts, of {} partitions in all", grouped(max_counts),
                      grouped(max_total)));
    }
  };
  for (const std::string& list : targets) {
    for (const std::string_view item : split(list, ',')) {
      const std::size_t dots = item.find("..");
      const partition_count first = parse_count("--to", item.substr(0, dots));
      const partition_count last =
          dots == std::string_view::npos ? first : parse_count("--to", item.substr(dots + 2));
      if (last < first)
        throw std::invalid_argument(fmt::format("--to {}: write the lower count first", item));
      if (first < start) {
        throw std::invalid_argument(fmt::format(
            "--to {} is below --partitions {}, and Kafka cannot shrink a topic: give {} or more",
            item, start.value(), start.value()));
      }
      for (std::int32_t count = first.value(); count <= last.value(); ++count)
        add(partition_count(count));
    }
  }
  return counts;
}

std::size_t parse_choice(std::string_view flag, std::string_view text,
                         std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw std::invalid_argument(fmt::format("{} {:.60}: {}", flag, text, suggest(text, names)));
}

}  // namespace keyway
