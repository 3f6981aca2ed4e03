#include "commands/plan/group_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "commands/plan/decision_words.hpp"

namespace keyway {
namespace {

// Returns text such as "0-3, 7, 9, …".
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

// `event` opens the first sentence, and `example` opens the sentence that lists the partitions.
std::string handover_words(const char* event, const handover& moved, const char* example) {
  if (moved.most == 0) return fmt::format(" {}, no partition changes owner.", event);
  std::string words = fmt::format(
      " {}, {}{} {} owner.", event, moved.least == moved.most ? "" : grouped(moved.least) + " to ",
      counted(moved.most, "partition"), moved.most == 1 ? "changes" : "change");
  if (!moved.partitions || moved.partitions->empty()) return words;
  return fmt::format("{} {} affects partition{} {}.", words, example,
                     moved.partitions->size() == 1 ? "" : "s", partition_ranges(*moved.partitions));
}

std::string capacity_words(const group_capacity& capacity, double rate_per_consumer) {
  const std::string rates =
      fmt::format(" The busiest consumer gets {} records a second, and can handle {}.",
                  rate_text(capacity.busiest_rate), rate_text(rate_per_consumer));
  if (capacity.consumers_behind == 0) return rates + " The group keeps up.";
  return rates + fmt::format(" The lag grows on {}, by {} records a second in total.",
                             counted(capacity.consumers_behind, "consumer"),
                             rate_text(capacity.lag_growth));
}

}  // namespace

std::string group_heading(const decision& plan, const plan_row& row, std::size_t group) {
  return fmt::format("How {} shares {}", group_words(plan.request.groups[group]), row_words(row));
}

std::string group_words(const consumer_group& group) {
  const std::string shape =
      fmt::format("{}, {} assignor", counted(group.shape.members, "consumer"),
                  assignor_names[static_cast<std::size_t>(group.shape.method)]);
  return fmt::format("{} ({})", group.name.empty() ? "the group" : shown_key(group.name), shape);
}

std::string busiest_words(const group_outcome& outcome) {
  const std::string least = percent(outcome.least_busiest_share);
  const std::string most = percent(outcome.most_busiest_share);
  return least == most ? most : least + " to " + most;
}

std::string outcome_words(const decision& plan, const plan_row& row, std::size_t group) {
  const group_outcome& outcome = row.groups[group];
  std::string words = outcome.idle_consumers == 0
                          ? "No consumer is idle."
                          : fmt::format("{} {} idle.", counted(outcome.idle_consumers, "consumer"),
                                        outcome.idle_consumers == 1 ? "is" : "are");
  if (outcome.least_busiest_share != outcome.most_busiest_share) {
    words += fmt::format(
        " The table shows one possible assignment. Depending on member ids and the group's "
        "history, the busiest consumer gets {}.",
        busiest_words(outcome));
  }
  if (outcome.capacity)
    words +=
        capacity_words(*outcome.capacity, plan.request.groups[group].rate_per_consumer.value_or(0));
  constexpr const char* if_last = "If that consumer's member id sorts last, this";
  if (outcome.growth) words += handover_words("When the topic grows", *outcome.growth, "This");
  words += handover_words("If a consumer joins", outcome.join, if_last);
  if (outcome.leave) words += handover_words("If a consumer leaves", *outcome.leave, if_last);
  return words;
}

std::string needs_words(const decision& plan, std::size_t group) {
  const auto needs = std::ranges::find(plan.needs, group, &group_needs::group);
  if (needs == plan.needs.end()) return "";
  const std::string rate =
      rate_text(plan.request.rate.value_or(0) * plan.request.headroom.value_or(1)) +
      (plan.request.headroom ? " records a second, including headroom," : " records a second,");
  if (const auto partitions = needs->partitions) {
    return fmt::format("To keep up with {} the group needs {} on {}{} with {}.", rate,
                       counted(needs->consumers, "consumer"),
                       *partitions == plan.request.counts.front() ? "today's " : "",
                       counted(partitions->unsigned_value(), "partition"), shown_spec(needs->spec));
  }
  return fmt::format(
      "At {} {}", rate,
      needs->hottest_key_is_too_much
          ? "the hottest key alone is too much for one consumer, so no partition count helps. "
            "Spread the key, or speed up the consumer."
          : "every count that keyway tried has a partition that is too busy for one consumer.");
}

table consumers_table(const decision& plan, const plan_row& row, std::size_t group,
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
                 plan.stream.weighs_bytes ? "bytes" : "records", "share"});
  for (const std::size_t rank : ranks) {
    const std::vector<std::int32_t>& own = outcome.partitions_per_consumer[rank];
    consumers.add({std::to_string(rank), own.empty() ? "idle" : partition_ranges(own),
                   grouped(outcome.load_per_consumer[rank]),
                   percent(outcome.load_per_consumer[rank], plan.stream.total.load)});
  }
  return consumers;
}

}  // namespace keyway
