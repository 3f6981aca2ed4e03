#include "findings/risks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "loader/equivalents.hpp"
#include "loader/instance.hpp"
#include "loader/spec.hpp"

namespace keyway {
namespace {

bool places_alike(const partitioner& one, const partitioner& other, partition_count count,
                  const key_index& keys) {
  if (one.ignores_keys() || other.ignores_keys()) return one.ignores_keys() == other.ignores_keys();
  const instance first(one);
  const instance second(other);
  for (key_id id = 0; id < keys.size(); ++id) {
    const key_view key = keys.key(id);
    if (key.size() > 0 && !first.scatters(key) &&
        first.partition(key, count) != second.partition(key, count))
      return false;
  }
  return true;
}

void find_other_writers(change_facts& change, const audit_result& written, const key_index& keys,
                        topic_times times) {
  constexpr std::chrono::milliseconds recent = std::chrono::hours(1);
  const partitioner held = change.source.held();
  const auto is_foreign = [&](const auto& each) {
    return !places_alike(held, each.source, each.count, keys);
  };
  const auto name_of = [](const topic_writer& each) {
    return fmt::format("{} on {} partitions{}", shown_spec(each.source.spec(), 200),
                       each.count.value(),
                       each.is_quiet ? " (quiet now, but it may come back)" : "");
  };
  const topic_writer* leader = written.leader();
  for (const topic_writer& each : written.writers) {
    const bool is_stale = !each.has_ended && !each.source.ignores_keys() &&
                          each.uses_old_count(written.count) &&
                          each.active_until > times.last_sealed;
    // A writer on an earlier count may have stopped when the topic grew.
    const bool is_past =
        &each != leader && leader != nullptr && (each.has_ended || each.count < leader->count);
    const bool is_other = is_foreign(each);
    if (is_other && !is_past) {
      change.foreign_writers.push_back(name_of(each));
    } else if (is_stale && (each.is_quiet || each.active_until > times.now - recent.count())) {
      change.stale_writers.push_back(name_of(each));
    } else if (is_other || is_stale) {
      change.past_writers.push_back(name_of(each));
    }
  }
  // Few keys cannot prove a partitioner, but they can rule one out.
  change.is_ruled_out =
      !written.possible.empty() && std::ranges::all_of(written.possible, is_foreign);
  if (written.writers.size() != 1) return;
  const std::string& theirs = written.writers.front().source.spec();
  change.fitting_spec =
      change.source.is_elastic() ? elastic_successor(theirs).value_or(theirs) : theirs;
}

void find_ways_out(change_facts& change, const key_index& keys) {
  const auto [from, to] = change.step;
  change.elastic_spec = elastic_successor(change.source.spec());
  if (change.elastic_spec) {
    append_option(*change.elastic_spec, "base", std::to_string(from.value()));
    const partitioner successor = partitioner(*change.elastic_spec).for_growth(from, to);
    if (successor.is_held() && !gate_keeps_order(successor, change.step, keys))
      change.elastic_spec.reset();
  }
  const std::int32_t multiple = (to.value() + from.value() - 1) / from.value() * from.value();
  if (gate_keeps_order(change.source, {from, partition_count(multiple)}, keys))
    change.safe_count = partition_count(multiple);
}

// An audit forgives a few stray keys, but a rule's keys are the very keys that the operator means
// to move. So each must be where the new config puts it during the hold.
std::optional<std::string> unsettled_rule(const partitioner& source, partition_count from,
                                          const key_places& places, std::int64_t last_sealed) {
  const instance placer(source);
  for (const rule_text& rule : source.rules("pin")) {
    if (std::ranges::max(rule.partitions) < from.value()) continue;
    std::map<key_id, const key_place*> newest;
    for (const key_place& place : places.all()) {
      const key_view key = places.keys().key(place.key);
      if (key.is_null() || place.appended < last_sealed ||
          !(rule.is_prefix ? key.text().starts_with(rule.key) : key.text() == rule.key))
        continue;
      const key_place*& known = newest[place.key];
      if (known == nullptr || place.appended > known->appended) known = &place;
    }
    const auto would_move = [&](const auto& each) {
      const key_view key = places.keys().key(each.first);
      return !placer.scatters(key) && placer.partition(key, from).value() != each.second->partition;
    };
    if (newest.empty() ? rule.partitions.front() < from.value()
                       : std::ranges::any_of(newest, would_move))
      return rule.written;
  }
  return std::nullopt;
}

}  // namespace

bool has_only_strays(const audit_result& written) noexcept {
  constexpr std::uint64_t most_keys = 10;
  constexpr std::uint64_t one_in = 100;
  const std::uint64_t strays = written.unexplained.records;
  return strays > 0 && written.unexplained_keys <= most_keys &&
         strays <= (written.records - written.keyless.records) / one_in;
}

bool has_unknown_writer(const audit_result& written) noexcept {
  return written.unexplained.records > 0 && written.possible.empty() &&
         !written.unexplained_has_ended && !has_only_strays(written);
}

change_facts assess_change(const partitioner& source, growth_step step, const audit_result& written,
                           const key_places& places, topic_times times) {
  const key_index& keys = places.keys();
  change_facts change{.source = source, .step = step};
  change.unsettled_rule = unsettled_rule(source, step.from, places, times.last_sealed);
  change.keeps_order = !change.unsettled_rule && gate_keeps_order(source, step, keys);
  find_other_writers(change, written, keys, times);
  if (!source.ignores_keys() && written.possible.empty()) {
    change.unexplained_records = written.unexplained.records;
    change.has_unknown_writer = has_unknown_writer(written);
  }
  change.is_keyless = written.records > 0 && written.keyless.records == written.records;
  // These remedies work only for keys that are where the partitioner puts them.
  if (!change.keeps_order && change.places_todays_keys()) find_ways_out(change, keys);
  return change;
}

std::vector<growth_risk> risks_of(const growth_facts& facts) {
  const topic_conditions& topic = facts.topic;
  const change_facts& change = facts.change;
  const bool needs_gates = !facts.way.drains;
  const auto has_heeded = [&](auto&& groups) {
    return std::ranges::any_of(
        groups, [&](const std::string& name) { return !facts.way.ignored_groups.contains(name); });
  };
  std::vector<growth_risk> risks;
  const auto add = [&](risk_kind kind, bool is_present, bool stops = true) {
    if (is_present) risks.push_back({.kind = kind, .stops = stops});
  };
  add(risk_kind::refused, facts.refusal.has_value());
  add(risk_kind::compacted, topic.is_compacted);
  add(risk_kind::streams, !topic.streams.empty(),
      has_heeded(std::views::transform(topic.streams, &streams_application::group)));
  add(risk_kind::share_groups, !topic.share_groups.empty(), has_heeded(topic.share_groups));
  add(risk_kind::below_min_insync, !topic.below_min_in_sync.empty());
  add(risk_kind::state_replicas,
      !topic.state_replicas.empty() && topic.state_replicas.size() < topic.wanted_state_replicas());
  add(risk_kind::unchecked, !topic.unanswered.empty() || has_heeded(topic.unknown_groups));
  add(risk_kind::order, !change.keeps_order && needs_gates);
  add(risk_kind::mixed_partitioners, !change.foreign_writers.empty() || change.is_ruled_out,
      needs_gates);
  add(risk_kind::stale_count, !change.stale_writers.empty(), needs_gates);
  add(risk_kind::unexplained, change.unexplained_records > 0,
      change.has_unknown_writer && needs_gates);
  add(risk_kind::past_partitioners, !change.past_writers.empty(), false);
  add(risk_kind::high_watermarks, topic.hides_log_ends, false);
  for (const risk_kind kind :
       {risk_kind::latest_consumers, risk_kind::other_producers, risk_kind::managed_topic})
    add(kind, true, false);
  std::ranges::stable_partition(risks, &growth_risk::stops);
  return risks;
}

}  // namespace keyway
