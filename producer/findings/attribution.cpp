#include "findings/attribution.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "findings/chance.hpp"
#include "findings/suspects.hpp"

namespace keyway {
namespace {

constexpr std::size_t most_writers = 8;
constexpr std::size_t most_sampled = 2048;
constexpr std::size_t most_tried_in_full = 12;
constexpr std::size_t most_alike = 8;
constexpr double false_alarms = 1e-3;

struct lead {
  const suspect* who;
  std::int32_t count;
  double share = 0;  // This is the share of a sample that it explains, beyond chance.
  bool fits_whole_sample = false;
};

class writer_search {
 public:
  writer_search(const key_index& keys, std::span<const key_place> places, partition_count count,
                const std::vector<partitioner>& own)
      : places_(places), count_(count), suspects_(own), explained_by_(places.size()) {
    keys_.reserve(places.size());
    for (const key_place& place : places)
      keys_.push_back({keys.key(place.key).data(), keys.key(place.key).size()});
  }

  attribution run() {
    while (chosen_.size() < most_writers && add_writer()) {
    }
    // An early choice may have been a blend of later ones.
    for (std::size_t at = chosen_.size(); at-- > 0;) {
      if (!stands_out(chosen_[at], answers_of(chosen_[at]), ~(1U << at))) drop_writer(at);
    }
    attribution result;
    for (std::size_t at = 0; at < chosen_.size(); ++at) {
      const auto is_its = [at](writer_set agreeing) { return ((agreeing >> at) & 1U) != 0; };
      result.writers.push_back({{chosen_[at].who->source, partition_count(chosen_[at].count)},
                                all_that_fit(where(is_its), &chosen_[at])});
    }
    if (chosen_.empty()) result.possible = all_that_fit(where(std::logical_not()), nullptr);
    result.explained_by = std::move(explained_by_);
    return result;
  }

 private:
  template <class Test>
  [[nodiscard]] large_vector<std::size_t> where(const Test& test) const {
    large_vector<std::size_t> indexes;
    indexes.reserve(places_.size());
    for (std::size_t at = 0; at < places_.size(); ++at) {
      if (test(explained_by_[at])) indexes.push_back(at);
    }
    return indexes;
  }

  [[nodiscard]] bool agrees(std::int32_t answer, std::size_t at) const {
    return answer == places_[at].partition || answer == suspect::anywhere;
  }

  [[nodiscard]] std::vector<std::int32_t> answers_of(const lead& tried) const {
    std::vector<std::int32_t> answers(keys_.size());
    tried.who->place(keys_, {&tried.count, 1}, answers);
    return answers;
  }

  // Tries every suspect at every count on a sample of `among`. The leads are in order of
  // preference.
  std::vector<lead> survey(std::span<const std::size_t> among) {
    std::vector<std::size_t> sample(std::min(among.size(), most_sampled));
    std::vector<keyway_key> keys;
    std::int32_t highest = 0;
    for (std::size_t at = 0; at < sample.size(); ++at) {
      sample[at] = among[at * among.size() / sample.size()];
      keys.push_back(keys_[sample[at]]);
      highest = std::max(highest, places_[sample[at]].partition);
    }
    const std::vector<std::int32_t> counts = counts_to_try(count_, highest);
    std::vector<std::int32_t> answers(counts.size() * sample.size());
    std::vector<lead> leads;
    // The list of suspects grows during this loop.
    for (std::size_t next = 0; next < suspects_.all().size() && !sample.empty(); ++next) {
      const suspect& who = suspects_.all()[next];
      const auto is_taken = [&](const keyway_key& key) {
        return who.takes_key(key_view(key.data, key.size).text());
      };
      if (who.takes_key != nullptr && 10 * std::ranges::count_if(keys, is_taken) < std::ssize(keys))
        continue;
      who.place(keys, counts, answers);
      const std::size_t first = leads.size();
      for (std::size_t row = 0; row < counts.size() && counts[row] >= who.least_count; ++row) {
        if (counts[row] == count_.value() || !suspects_.is_blend(who, counts[row]))
          leads.push_back(lead_from(who, counts[row], sample, &answers[row * sample.size()]));
      }
      suspect_elastic_over({leads.begin() + static_cast<std::ptrdiff_t>(first), leads.end()});
    }
    std::ranges::stable_sort(leads, std::greater(), &lead::count);
    return leads;
  }

  [[nodiscard]] lead lead_from(const suspect& who, std::int32_t count,
                               const std::vector<std::size_t>& sample,
                               const std::int32_t* answers) const {
    double hits = 0;
    double within = 0;
    for (const std::size_t at : sample) {
      hits += agrees(*answers++, at) ? 1 : 0;
      within += places_[at].partition < count ? 1 : 0;
    }
    const auto size = static_cast<double>(sample.size());
    return {.who = &who,
            .count = count,
            .share = (hits - (within / count)) / (size - (within / count)),
            .fits_whole_sample = hits == size};
  }

  // Keys that `elastic` did not move are where its hash puts them at its base.
  void suspect_elastic_over(std::vector<lead> of_one_suspect) {
    std::erase_if(of_one_suspect, [&](const lead& each) { return each.count == count_.value(); });
    std::ranges::stable_sort(of_one_suspect, std::greater(), &lead::share);
    of_one_suspect.resize(std::min<std::size_t>(of_one_suspect.size(), 3));
    for (const lead& each : of_one_suspect) suspects_.add_elastic(*each.who, each.count);
  }

  // Returns true if the lead explains more than chance would, among the places that none of
  // `others` explains.
  [[nodiscard]] bool stands_out(const lead& tried, const std::vector<std::int32_t>& answers,
                                unsigned others) const {
    const auto count = static_cast<std::size_t>(tried.count);
    const auto is_within = [&](std::int32_t partition) {
      return static_cast<std::size_t>(partition) < count;
    };
    // This counts the suspect's answers for each partition, over all keys.
    std::vector<double> favour(count, 1);
    for (const std::int32_t answer : answers) {
      if (is_within(answer)) ++favour[static_cast<std::size_t>(answer)];
    }
    std::vector<double> by_miss(count);  // This counts places by their distance from the answer.
    double expected = 0;
    double tries = 0;
    for (std::size_t at = 0; at < answers.size(); ++at) {
      if ((explained_by_[at] & others) != 0 || answers[at] == suspect::anywhere) continue;
      ++tries;
      if (!is_within(places_[at].partition)) continue;
      const auto partition = static_cast<std::size_t>(places_[at].partition);
      expected += favour[partition] / static_cast<double>(answers.size() + count);
      if (!is_within(answers[at])) continue;
      const auto answer = static_cast<std::size_t>(answers[at]);
      ++by_miss[partition + (partition < answer ? count : 0) - answer];
    }
    // After two growths, few keys are left that only the middle count explains. They are still not
    // chance, because `elastic` places almost every key the same way at the other counts.
    const auto is_other_step = [&](const lead& each) {
      return each.who == tried.who && each.count != tried.count;
    };
    // A fitted step may also move only a few keys.
    const partitioner& source = tried.who->source;
    const bool is_next_step =
        source.options().contains("steps") && tried.count == count_.value() && !chosen_.empty();
    if (source.is_elastic() && 2 * by_miss[0] > tries &&
        (is_next_step || std::ranges::any_of(chosen_, is_other_step)))
      return true;
    // Records that were written on a lower count make the partitions below it fuller than the
    // others.
    const double within = std::reduce(by_miss.begin(), by_miss.end());
    if (tried.count < count_.value() &&
        within - ((tries - within) * tried.count / (count_.value() - tried.count)) <
            (by_miss[0] - expected) / 2) {
      return false;
    }
    // With patterned keys, a weak hash can correlate with another placement. But then some misses
    // are as common as the hits.
    const double commonest_miss = *std::max_element(by_miss.begin() + 1, by_miss.end());
    const double rivals = tried.who->is_likely && tried.count == count_.value()
                              ? 10
                              : 100.0 * std::min(count_.value(), 512);
    return by_miss[0] >
               std::max(1.25 * commonest_miss, commonest_miss + (4 * std::sqrt(commonest_miss))) &&
           surprise_of(by_miss[0], expected, tries) > std::log(rivals / false_alarms);
  }

  [[nodiscard]] std::vector<writer_set> with_writer(
      const std::vector<std::int32_t>& answers) const {
    std::vector<writer_set> sets = explained_by_;
    for (std::size_t at = 0; at < sets.size(); ++at) {
      if (agrees(answers[at], at)) sets[at] |= static_cast<writer_set>(1U << chosen_.size());
    }
    return sets;
  }

  [[nodiscard]] double likelihood_of(const std::vector<writer_set>& sets) const {
    std::vector<double> tally(std::size_t{2} << chosen_.size());
    for (const writer_set set : sets) ++tally[set];
    std::map<writer_set, double> observed;
    for (std::size_t set = 0; set < tally.size(); ++set) {
      if (tally[set] > 0) observed[static_cast<writer_set>(set)] = tally[set];
    }
    return fit_mixture(observed, chosen_.size() + 1, 1.0 / count_.value()).log_likelihood;
  }

  bool add_writer() {
    std::vector<lead> leads = survey(where(std::logical_not()));
    std::ranges::stable_sort(leads, std::greater(), &lead::share);
    std::optional<lead> best;
    std::vector<writer_set> best_sets;
    double best_likelihood = 0;
    for (const lead& tried : leads) {
      if (best && tried.share < best->share / 2) break;
      // `elastic` explains about as much at each count since its base, so those leads can crowd out
      // the one on today's count.
      const bool is_last_resort = !best && tried.who->is_likely && tried.count == count_.value();
      if (std::cmp_greater_equal(&tried - leads.data(), most_tried_in_full) && !is_last_resort)
        continue;
      const std::vector<std::int32_t> answers = answers_of(tried);
      if (!stands_out(tried, answers, ~0U)) continue;
      std::vector<writer_set> sets = with_writer(answers);
      const double likelihood = likelihood_of(sets);
      if (best && likelihood < best_likelihood + 1e-6) continue;
      best = tried;
      best_sets = std::move(sets);
      best_likelihood = likelihood;
    }
    if (!best) return false;
    chosen_.push_back(*best);
    explained_by_ = std::move(best_sets);
    if (best->count < count_.value()) suspects_.add_elastic(*best->who, best->count);
    return true;
  }

  void drop_writer(std::size_t at) {
    chosen_.erase(chosen_.begin() + static_cast<std::ptrdiff_t>(at));
    const unsigned below = (1U << at) - 1;
    for (writer_set& set : explained_by_)
      set = static_cast<writer_set>((set & below) | ((set >> 1U) & ~below));
  }

  std::vector<explanation> all_that_fit(std::span<const std::size_t> among, const lead* known) {
    std::vector<explanation> fitting;
    for (const lead& tried : survey(among)) {
      const bool is_known =
          known != nullptr && tried.who == known->who && tried.count == known->count;
      if (!tried.fits_whole_sample || is_known || fitting.size() == most_alike) continue;
      const std::vector<std::int32_t> answers = answers_of(tried);
      if (std::ranges::all_of(among, [&](std::size_t at) { return agrees(answers[at], at); }))
        fitting.push_back({tried.who->source, partition_count(tried.count)});
    }
    return fitting;
  }

  std::span<const key_place> places_;
  partition_count count_;
  suspect_list suspects_;
  large_vector<keyway_key> keys_;  // These are the keys of the places.
  std::vector<lead> chosen_;
  std::vector<writer_set> explained_by_;
};

}  // namespace

attribution attribute(const key_index& keys, std::span<const key_place> places,
                      partition_count count, const std::vector<partitioner>& own) {
  return writer_search(keys, places, count, own).run();
}

}  // namespace keyway
