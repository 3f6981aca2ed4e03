#include "cli/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/text.hpp"
#include "kafka/client/embedded_cluster.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

struct measure {
  double number;     // It is NaN if the text has no number.
  std::string unit;  // It is in lower case.
};

measure measure_in(std::string_view text) {
  text = trim(text);
  measure parsed{.number = NAN, .unit = {}};
  const char* end = std::from_chars(text.begin(), text.end(), parsed.number).ptr;
  for (const char letter : trim({end, text.end()})) {
    parsed.unit += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return parsed;
}

double within(double value, double min, double max, std::string_view flag, std::string_view text,
              const std::string& remedy) {
  if (value >= min && value <= max) return value;
  refuse_value(flag, text, "give " + remedy);
}

}  // namespace

void refuse_value(std::string_view flag, std::string_view text, std::string_view remedy) {
  throw std::invalid_argument(fmt::format("{} {:.60}: {}", flag, text, remedy));
}

double parse_real(std::string_view flag, std::string_view text, double min, double max) {
  const auto [number, unit] = measure_in(text);
  return within(unit.empty() ? number : NAN, min, max, flag, text,
                fmt::format("a plain number from {:g} to {:g}", min, max));
}

double parse_share(std::string_view flag, std::string_view text) {
  const auto [number, unit] = measure_in(text);
  double share = unit == "%" || number > 1 ? number / 100 : number;
  // A bare 1 is refused. It could mean 1% or 100%, and a check with a limit of 100% never fails.
  if (unit != "%" && (!unit.empty() || number == 1)) share = NAN;
  return within(share, 0, 1, flag, text,
                "a percentage such as 30%, or a fraction below 1 such as 0.3");
}

double parse_factor(std::string_view flag, std::string_view text) {
  const auto [number, unit] = measure_in(text);
  double factor = unit == "%" ? 1 + (number / 100) : number;
  if (!unit.empty() && unit != "%" && unit != "x") factor = NAN;
  return within(factor, 1, 1000, flag, text,
                "a factor from 1 to 1000, such as 2, or an increase such as 50%");
}

std::size_t parse_size(std::string_view flag, std::string_view text, std::size_t min) {
  const auto [number, unit] = measure_in(text);
  double bytes = unit.empty() || unit == "b" ? number : NAN;
  double scale = 1;
  for (const std::string letter : {"k", "m", "g", "t"}) {
    scale *= 1024;
    if (unit == letter || unit == letter + "b" || unit == letter + "i" || unit == letter + "ib")
      bytes = number * scale;
  }
  return static_cast<std::size_t>(
      within(bytes, static_cast<double>(min), 1e15, flag, text,
             fmt::format("a size such as 512MiB or 4GiB, of at least {}MiB", min >> 20U)));
}

std::optional<std::chrono::milliseconds> duration_in(std::string_view text) {
  using unit_length = std::pair<std::string_view, double>;
  constexpr auto lengths = std::to_array<unit_length>(
      {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}});
  constexpr double a_century = 3.2e12;
  const measure parsed = measure_in(text);
  const auto* unit = std::ranges::find(lengths, parsed.unit, &unit_length::first);
  const double length = unit == lengths.end() ? NAN : parsed.number * unit->second;
  if (std::isnan(length) || length < 1 || length > a_century) return std::nullopt;
  return std::chrono::milliseconds(std::llround(length));
}

std::chrono::milliseconds parse_duration(std::string_view flag, std::string_view text) {
  const bool is_bare = measure_in(text).unit.empty();
  if (const auto length = duration_in(std::string(text) + (is_bare ? "s" : ""))) return *length;
  refuse_value(flag, text, "give a duration such as 30s or 5m");
}

std::string parse_topic(const std::string& text) {
  if (is_topic_name(text)) return text;
  refuse_value("-t", text, "a topic's name has 1 to 249 letters, digits, '.', '_' and '-'");
}

std::uint64_t parse_number(std::string_view flag, std::string_view text, std::uint64_t min,
                           std::uint64_t max) {
  const auto value = parse_unsigned(trim(text));
  if (value && *value >= min && *value <= max) return *value;
  refuse_value(flag, text, "give a whole number from " + grouped(min) + " to " + grouped(max));
}

partition_count parse_count(std::string_view flag, std::string_view text) {
  return partition_count(static_cast<std::int32_t>(parse_number(flag, text, 1, max_partitions)));
}

partition_count producible(std::string_view flag, partition_count count, bool is_real_cluster) {
  const std::string text = std::to_string(count.value());
  if (count.value() > max_client_partitions) {
    refuse_value(flag, text,
                 "librdkafka cannot produce to a topic of over " + grouped(max_client_partitions) +
                     " partitions. `keyway plan` has a higher limit");
  }
  if (is_real_cluster || count.value() <= embedded_cluster::max_partitions) return count;
  refuse_value(flag, text,
               "the embedded cluster takes up to " + grouped(embedded_cluster::max_partitions) +
                   " partitions: give -b, or use `keyway plan`");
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
          fmt::format("--to: give at most {} counts, which add up to at most {} partitions",
                      grouped(max_counts), grouped(max_total)));
    }
  };
  for (const std::string& list : targets) {
    for (const std::string_view item : split(list, ',')) {
      const std::size_t dots = item.find("..");
      const partition_count first = parse_count("--to", item.substr(0, dots));
      const partition_count last =
          dots == std::string_view::npos ? first : parse_count("--to", item.substr(dots + 2));
      if (last < first) refuse_value("--to", item, "write the lower count first");
      if (first < start) {
        throw std::invalid_argument(
            fmt::format("--to {} is below today's {} partitions, and Kafka cannot shrink a topic: "
                        "give {} or more. keyway repartition plans a copy with fewer partitions",
                        item, start.value(), start.value()));
      }
      for (std::int32_t count = first.value(); count <= last.value(); ++count)
        add(partition_count(count));
    }
  }
  // In --to 12..16 on a topic of 12 partitions, 12 is not a growth, so it is dropped.
  if (counts.size() > 2)
    counts.erase(std::remove(counts.begin() + 1, counts.end(), start), counts.end());
  return counts;
}

std::size_t parse_choice(std::string_view flag, std::string_view text,
                         std::span<const std::string_view> names) {
  const auto match = std::ranges::find(names, text);
  if (match != names.end()) return static_cast<std::size_t>(match - names.begin());
  refuse_value(flag, text, suggest(text, names));
}

}  // namespace keyway
