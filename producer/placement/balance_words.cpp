#include "placement/balance_words.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string holdout_words(const balance_figures& figures) {
  if (!figures.holdout) {
    return "The input does not show which records are newer, so keyway cannot check that the fit "
           "will last.";
  }
  const holdout_figures& newer = *figures.holdout;
  return fmt::format(
      "As a test, keyway made a second fit from the older half of {}. On the newer half, that fit "
      "gives a skew of {:.3f}, and plain elastic gives {:.3f}. {}",
      newer.is_by_partition ? "each partition's records" : "the records", newer.skew,
      newer.elastic_skew,
      newer.holds_up ? "So the fit holds up."
                     : "So the fit does not hold up, and keyway does not recommend it.");
}

std::string reserved_words(const std::vector<std::int32_t>& reserved) {
  if (reserved.empty()) return "";
  return fmt::format(" The fit sends no other key to the {} that the pins name.",
                     counted(reserved.size(), "new partition"));
}

}  // namespace

std::string balance_words(const placement& placed, const balance_figures& figures) {
  return fmt::format(
      "A balanced growth chooses the keys that move by their load, and that choice is called a "
      "fit. At {}, the fit gives these records a skew (busiest/mean) of {:.3f}. No growth that "
      "keeps order can go below {:.3f}. {} Keys that keyway has not seen are placed by their hash, "
      "and no partition gets more than {} of them.{}",
      counted(placed.count().unsigned_value(), "partition"), placed.busiest_over_mean(),
      figures.least_skew, holdout_words(figures), percent(figures.unseen_share),
      reserved_words(figures.reserved));
}

json balance_fields(const partitioner& source, const balance_figures& figures) {
  const std::optional<holdout_figures>& newer = figures.holdout;
  return {{"spec", source.spec()},
          {"least_busiest_over_mean", figures.least_skew},
          {"holdout_busiest_over_mean", newer ? json(newer->skew) : json()},
          {"holdout_elastic_busiest_over_mean", newer ? json(newer->elastic_skew) : json()},
          {"holds_up", newer ? json(newer->holds_up) : json()},
          {"largest_unseen_share", figures.unseen_share},
          {"given_up_per_partition", figures.given_up},
          {"reserved_partitions", figures.reserved}};
}

}  // namespace keyway
