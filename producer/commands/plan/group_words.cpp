#include "commands/plan/group_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string per_second(double rate) {
  return (rate < 10 ? fmt::format("{:.2g}", rate)
                    : grouped(static_cast<std::uint64_t>(std::llround(rate)))) +
         "/s";
}

// "0-3, 7, 9, …"
std::string partition_ranges(const std::vector<std::int32_t>& partitions) {
  constexpr int most_ranges = 8;
  std::string text;
  int ranges = 0;
  for (std::size_t first = 0, last = 0; first < partitions.size(); first = ++last) {
    if (++ranges > most_ranges) return text + ", …";
    while (last + 1 < partitions.size() && partitions[last + 1] == partitions[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", partitions[first]);
    if (last > first) text += fmt::format("-{}", partitions[last]);
  }
  return text;
}

std::string handover_words(const handover& moved) {
  if (moved.most == 0) return "none";
  return moved.least == moved.most ? grouped(moved.most)
                                   : grouped(moved.least) + " to " + grouped(moved.most);
}

std::string which_words(const handover& moved, const char* condition) {
  if (!moved.partitions || moved.partitions->empty()) return "";
  return fmt::format(" (partition{} {}{})", moved.partitions->size() == 1 ? "" : "s",
                     partition_ranges(*moved.partitions), condition);
}

std::string capacity_words(const group_capacity& capacity, double rate_per_consumer) {
  const std::string rates =
      fmt::format("the busiest gets {}, and can do {}", per_second(capacity.busiest_rate),
                  per_second(rate_per_consumer));
  if (capacity.consumers_behind == 0) return " It keeps up: " + rates + '.';
  return fmt::format(" It falls behind on {}, by {} in all: {}.",
                     counted(capacity.consumers_behind, "consumer"),
                     per_second(capacity.lag_growth), rates);
}

}  // namespace

std::string group_words(const consumer_group& group) {
  const std::string shape =
      fmt::format("{}, {}", counted(group.shape.members, "consumer"),
                  assignor_names[static_cast<std::size_t>(group.shape.method)]);
  return fmt::format("{} ({})", group.name.empty() ? "the group" : shown_key(group.name), shape);
}

std::string busiest_words(const group_outcome& outcome) {
  const std::string least = percent(outcome.least_busiest_share);
  const std::string most = percent(outcome.most_busiest_share);
  return least == most ? most : least + " to " + most;
}

std::string outcome_words(const decision& made, const plan_row& row, std::size_t group) {
  const consumer_group& asked = made.asked.groups[group];
  const group_outcome& outcome = row.groups[group];
  std::string words = outcome.idle_consumers == 0
                          ? "No consumer is idle."
                          : fmt::format("{} {} idle.", counted(outcome.idle_consumers, "consumer"),
                                        outcome.idle_consumers == 1 ? "is" : "are");
  if (outcome.least_busiest_share != outcome.most_busiest_share) {
    words +=
        fmt::format(" This is one outcome: member ids and history decide, and the busiest gets {}.",
                    busiest_words(outcome));
  }
  if (outcome.capacity)
    words += capacity_words(*outcome.capacity, asked.rate_per_consumer.value_or(0));
  words += " Partitions that change hands, with their offsets: ";
  if (outcome.growth)
    words +=
        handover_words(*outcome.growth) + " on growth" + which_words(*outcome.growth, "") + "; ";
  words += handover_words(outcome.join) + " if a consumer joins" +
           which_words(outcome.join, ", if its id sorts last");
  if (outcome.leave)
    words += "; " + handover_words(*outcome.leave) + " if one leaves" +
             which_words(*outcome.leave, ", if the last");
  return words + '.';
}

std::string needs_words(const decision& made, std::size_t group) {
  const auto needs = std::ranges::find(made.needs, group, &group_needs::group);
  if (needs == made.needs.end()) return "";
  const std::string rate =
      per_second(made.asked.rate.value_or(0) * made.asked.headroom.value_or(1)) +
      (made.asked.headroom ? ", with headroom," : ",");
  if (const auto partitions = needs->partitions) {
    return fmt::format("To keep up with {} it needs {} on {}{} under {}.", rate,
                       counted(needs->consumers, "consumer"),
                       *partitions == made.asked.counts.front() ? "today's " : "",
                       counted(partitions->unsigned_value(), "partition"),
                       shown_spec(made.advised().source.spec()));
  }
  return fmt::format("At {} {}", rate,
                     needs->hottest_key_is_too_much
                         ? "the hottest key alone is too much for one consumer, so no count helps: "
                           "spread the key, or speed up the consumer."
                         : "every count tried has a partition that is too much for one consumer.");
}

table consumers_table(const decision& made, const plan_row& row, std::size_t group,
                      std::size_t most) {
  const group_outcome& outcome = row.groups[group];
  std::vector<std::size_t> ranks(outcome.records_per_consumer.size());
  std::iota(ranks.begin(), ranks.end(), std::size_t{0});
  const bool is_cut = ranks.size() > most;
  if (is_cut) {
    std::ranges::stable_sort(ranks, std::greater(),
                             [&](std::size_t rank) { return outcome.load_per_consumer[rank]; });
    ranks.resize(most);
  }
  table consumers("rlrr");
  consumers.add({is_cut ? "busiest consumers" : "consumer", "partitions",
                 made.stream.weighs_bytes ? "bytes" : "records", "share"});
  for (const std::size_t rank : ranks) {
    const std::vector<std::int32_t>& own = outcome.partitions_per_consumer[rank];
    consumers.add({std::to_string(rank), own.empty() ? "idle" : partition_ranges(own),
                   grouped(outcome.load_per_consumer[rank]),
                   percent(outcome.load_per_consumer[rank], made.stream.total.load)});
  }
  return consumers;
}

}  // namespace keyway
