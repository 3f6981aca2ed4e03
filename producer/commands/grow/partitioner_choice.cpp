#include "commands/grow/partitioner_choice.hpp"

#include <fmt/core.h>

#include <array>

#include "cli/values.hpp"
#include "findings/writers.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "loader/equivalents.hpp"
#include "loader/stepped.hpp"

namespace keyway {
namespace {

const topic_writer* leader_on_todays_count(const audit_result& written) {
  const topic_writer* leader = written.leader();
  return leader != nullptr && leader->count == written.count ? leader : nullptr;
}

// Returns the base for an `elastic` that was given none. After an earlier growth, the base is lower
// than the topic's count.
partition_count likely_base(const audit_result& written, const std::vector<growth_terms>& earlier) {
  if (const topic_writer* leader = leader_on_todays_count(written)) {
    return leader->source.is_elastic() ? partition_count(steps_of(leader->source).base)
                                       : written.count;
  }
  const std::optional<growth_terms> last = last_not_aborted(earlier);
  if (!last || !last->base || last->base > written.count.value()) return written.count;
  return partition_count(static_cast<std::int32_t>(*last->base));
}

std::optional<partitioner> likely_today(const audit_result& written,
                                        const std::vector<growth_terms>& earlier) {
  if (leader_on_todays_count(written) != nullptr)
    return partitioner(
        find_todays_writer(written, partitioner("murmur2")).spec.value_or("murmur2"));
  const std::optional<growth_terms> last = last_not_aborted(earlier);
  return last && last->state.to <= written.count.value() ? partitioner_in(last->state)
                                                         : std::nullopt;
}

// Returns `given` with the steps of `known`, if it has none of its own from `count` on, and none
// before that which differ.
partitioner with_known_steps(const partitioner& given, const std::optional<partitioner>& known,
                             partition_count count) {
  if (!given.is_elastic() || !known || !known->is_elastic() || !known->options().contains("steps"))
    return given;
  const elastic_steps own = steps_of(given);
  const elastic_steps theirs = steps_of(*known);
  if (own.base != theirs.base || own.function != theirs.function) return given;
  if (own.steps.empty()) return with_steps(given, theirs);
  const auto own_start = start_of_step(given, count);
  const auto their_start = start_of_step(*known, count);
  const bool agrees = own.steps.back().from < count.value() && own_start && their_start &&
                      steps_of(*own_start).text() == steps_of(*their_start).text();
  return agrees ? with_steps(given, theirs) : given;
}

void require_suited(const partitioner& source, growth_step step) {
  if (source.count_for_rules() > step.to) {
    throw std::invalid_argument(fmt::format(
        "--partitioner: a rule names partition {}, but the topic would have only {} partitions: "
        "correct the rule, or give a larger --to",
        source.count_for_rules().value() - 1, step.to.value()));
  }
  const std::optional<planned_step> own = step_from(source, step.from);
  if (!own || own->to == step.to.value()) return;
  throw std::invalid_argument(
      fmt::format("--partitioner: its steps were fitted for {0} partitions: give --to {0}, or fit "
                  "again for {1} with keyway plan --balance",
                  own->to, step.to.value()));
}

counted_sample sample_to_fit(const key_places& places, bool weighs_bytes) {
  counted_sample sample{
      .keys = {}, .weighs_bytes = weighs_bytes, .order = places.order(), .index = &places.keys()};
  for (const key_place& place : places.all())
    sample.keys.push_back({places.keys().key(place.key), place.size(weighs_bytes)});
  return sample;
}

}  // namespace

std::vector<argument> partitioner_choice::arguments() {
  return {single("--partitioner", "SPEC", spec_,
                 "The partitioner that every producer will use. Required without --balance, "
                 "because elastic and its hash place keys alike until the topic grows"),
          toggle("--balance", balances_,
                 "Choose the keys that move, so that the load evens out. A later run keeps the "
                 "recorded fit"),
          single("--weight", "records|bytes", weight_,
                 "With --balance: what counts as load (default records)")};
}

bool partitioner_choice::weighs_bytes() const {
  constexpr std::array<std::string_view, 2> weights{"records", "bytes"};
  return weight_ && parse_choice("--weight", *weight_, weights) == 1;
}

void partitioner_choice::check() const {
  if (spec_ && partitioner(*spec_, partition_count(1)).options().contains("hold"))
    throw std::invalid_argument("--partitioner: leave out hold, and give --hold-until");
  if (weight_ && !balances_) throw std::invalid_argument("--weight needs --balance");
  static_cast<void>(weighs_bytes());
}

partitioner partitioner_choice::given(partition_count base) const {
  const std::string spec = spec_.value_or("");
  return partitioner(balances_ ? elastic_successor(spec).value_or(spec) : spec, base);
}

std::vector<partitioner> partitioner_choice::suspects(growth_step step) const {
  if (!spec_) return {};
  const partitioner source(*spec_, step.from);
  require_suited(source, step);
  return {source};
}

partitioner partitioner_choice::before_fit(growth_step step, const audit_result& written,
                                           const std::vector<growth_terms>& earlier) const {
  const std::optional<partitioner> today = likely_today(written, earlier);
  if (spec_) {
    partitioner source = given(likely_base(written, earlier));
    if (source.options().contains("steps") || !today) return source;
    return with_known_steps(source, start_of_step(*today, step.from), step.from);
  }
  if (!today) {
    throw std::invalid_argument(
        "the topic's records do not show which partitioner the producers use: give it as "
        "--partitioner");
  }
  return start_of_step(*today, step.from).value_or(*today);
}

chosen_partitioner partitioner_choice::for_new(growth_step step, const audited_sample& sample,
                                               const std::vector<growth_terms>& earlier) const {
  const partitioner source =
      before_fit(step, sample.written, earlier).for_growth(step.from, step.to);
  if (!balances_ || step_from(source, step.from)) return {source};
  if (!earlier.empty() && earlier.back().state.phase == growth_phase::aborted) {
    const partitioner kept =
        with_known_steps(source, partitioner_in(earlier.back().state), step.from);
    const std::optional<planned_step> fit = step_from(kept, step.from);
    if (fit && fit->to == step.to.value()) return {.source = kept, .keeps_aborted_fit = true};
  }
  if (sample.written.records == sample.written.keyless.records) {
    throw std::invalid_argument(
        "--balance: the sample has no keyed record to fit on. Widen --since or --sample, or grow "
        "with --partitioner elastic");
  }
  balanced_growth fit = fit_growth(source, step, sample_to_fit(*sample.places, weighs_bytes()));
  return {.source = fit.source, .new_fit = fit};
}

partitioner partitioner_choice::in_place(partition_count count) const {
  if (balances_) throw std::invalid_argument("--balance needs new partitions: give a larger --to");
  partitioner source = given(count);
  require_suited(source, {count, count});
  return source;
}

partitioner partitioner_choice::for_recorded(const growth_terms& terms) const {
  const partition_count from(terms.state.from);
  const std::optional<partitioner> recorded = partitioner_in(terms.in_phase(terms.state.phase));
  const auto base = static_cast<std::int32_t>(
      std::min<std::int64_t>(terms.base.value_or(from.value()), from.value()));
  const std::optional<partitioner> source =
      spec_ ? with_known_steps(given(partition_count(base)), recorded, from) : recorded;
  if (!source || (balances_ && !step_from(*source, from))) {
    throw std::invalid_argument(fmt::format(
        "--balance: the recorded growth from {} to {} partitions has no fit that suits these "
        "flags. "
        "Give the flags that it began with, or end it with --abort if it is still pending",
        terms.state.from, terms.state.to));
  }
  return source->for_growth(from, partition_count(terms.state.to));
}

}  // namespace keyway
