#include "findings/audit.hpp"

#include <cmath>
#include <future>
#include <numeric>
#include <ranges>

#include "loader/instance.hpp"

namespace keyway {
namespace {

// Returns the value for a place's partition, in a list that grows as it must.
template <class Value>
Value& of_partition(std::vector<Value>& values, const key_place& place) {
  const auto partition = static_cast<std::size_t>(place.partition);
  if (partition >= values.size()) values.resize(partition + 1);
  return values[partition];
}

record_group group_of(std::ranges::input_range auto&& places) {
  record_group group;
  std::vector<std::uint8_t> is_used;
  for (const key_place& place : places) {
    group.records += place.records;
    group.when.add(place.when);
    of_partition(is_used, place) = 1;
  }
  for (std::size_t partition = 0; partition < is_used.size(); ++partition) {
    if (is_used[partition] != 0) group.partitions.push_back(static_cast<std::int32_t>(partition));
  }
  return group;
}

// The newest hundredth is left out, so that one fast clock does not make the others look stopped.
std::int64_t end_of(std::span<const key_place> places) {
  large_vector<std::int64_t> times(places.size());
  std::ranges::transform(places, times.begin(),
                         [](const key_place& place) { return place.when.last; });
  const auto late = times.begin() + ((std::ssize(times) - 1) * 99 / 100);
  std::ranges::nth_element(times, late);
  return *late;
}

// The median over the partitions is used, so that one record from a fast clock does not decide.
std::int64_t last_append_of(std::ranges::input_range auto&& places) {
  std::vector<std::optional<std::int64_t>> by_partition;
  std::int64_t stamped = -1;
  for (const key_place& place : places) {
    std::optional<std::int64_t>& last = of_partition(by_partition, place);
    last = std::max(last.value_or(-1), place.appended);
    stamped = std::max(stamped, place.when.last);
  }
  std::vector<std::int64_t> times;
  for (const std::optional<std::int64_t>& last : by_partition) {
    if (last) times.push_back(*last);
  }
  std::ranges::sort(times);
  return times.empty() ? stamped : std::max(stamped, times[times.size() / 2]);
}

// This compares the times of the records that no hash explains with those that a hash does explain.
struct unhashed_records {
  std::int64_t active_until = -1;
  bool ran_beside_a_hash = false;
};

// A hash agrees with some of any other writer's records by chance. So one early record does not
// show that the hash was in use at that time.
unhashed_records compare_unhashed(std::span<const key_place> unhashed,
                                  std::span<const std::int64_t> hashed_firsts,
                                  partition_count count) {
  const time_span when = group_of(unhashed).when;
  if (!when.is_known()) return {};
  const auto hashed_before = [&](std::int64_t time) {
    return std::ranges::count_if(hashed_firsts, [&](std::int64_t first) { return first < time; });
  };
  const auto by_chance = std::ssize(unhashed) / (count.value() - 1);
  return {.active_until = last_append_of(unhashed),
          .ran_beside_a_hash = hashed_before(when.first) > 10 ||
                               hashed_before(when.first - (when.last - when.first)) > 0 ||
                               hashed_before(when.last - long_silence_ms) > (2 * by_chance) + 10};
}

// Gathers what the unexplained places show about their writer.
struct leftovers {
  explicit leftovers(std::span<const key_place> places) {
    std::unordered_map<key_id, volume> sizes;  // The load is the key's number of places.
    for (const key_place& place : places) {
      sizes[place.key] += {.records = place.records, .load = 1};
      of_partition(loads, place) += static_cast<double>(place.records);
    }
    keys = sizes.size();
    for (const auto& [key, size] : sizes) {
      if (size.load >= 3) scattered += size.records;
      if (size.records >= 2) ++(size.load == 1 ? keys_together : keys_apart);
    }
  }

  // Returns the partition count of a round-robin writer, if the load is so even that random
  // placement would match it less than once in 10,000 times.
  [[nodiscard]] std::optional<partition_count> rotation() const {
    if (loads.size() < 2 || keys_together > keys_apart) return std::nullopt;
    const auto count = static_cast<double>(loads.size());
    const double mean = std::reduce(loads.begin(), loads.end()) / count;
    // Whole numbers come out even more often than the chi-square law says.
    double squares = count / 4;
    for (const double load : loads) squares += (load - mean) * (load - mean);
    const double ratio = squares / mean / (count - 1);
    if (ratio >= 1 || (count - 1) / 2 * (std::log(ratio) + 1 - ratio) > std::log(1e-4))
      return std::nullopt;
    return partition_count(static_cast<std::int32_t>(loads.size()));
  }

  std::vector<double> loads;
  std::uint64_t keys = 0;
  std::uint64_t scattered = 0;
  std::uint64_t keys_together = 0;
  std::uint64_t keys_apart = 0;
};

// Rounds the amounts to whole records, and keeps their total.
void share_out(std::span<const double> amounts, std::vector<topic_writer>& writers) {
  double due = 0;
  std::uint64_t shared = 0;
  for (std::size_t at = 0; at < writers.size(); ++at) {
    due += amounts[at];
    writers[at].records = static_cast<std::uint64_t>(std::llround(due)) - shared;
    shared += writers[at].records;
  }
}

unhashed_records add_writers(attribution attributed, std::span<const key_place> keyed,
                             audit_result& result) {
  std::vector<topic_writer>& writers = result.writers;
  for (attribution::writer& each : attributed.writers)
    writers.push_back({.source = each.best.source, .count = each.best.count, .alike = each.alike});
  std::map<writer_set, double> observed;
  large_vector<key_place> unexplained;
  large_vector<std::int64_t> hashed_firsts;
  hashed_firsts.reserve(keyed.size());
  for (std::size_t at = 0; at < keyed.size(); ++at) {
    const writer_set agreeing = attributed.explained_by[at];
    observed[agreeing] += static_cast<double>(keyed[at].records);
    if (agreeing == 0) append_to(unexplained, keyed[at]);
    if (agreeing != 0) hashed_firsts.push_back(keyed[at].when.first);
  }
  for (std::size_t at = 0; at < writers.size(); ++at) {
    auto own = keyed | std::views::filter([&](const key_place& place) {
                 return attributed.explained_by[static_cast<std::size_t>(&place - keyed.data())] ==
                        1U << at;
               });
    const record_group its = group_of(own);
    writers[at].own_records = its.records;
    writers[at].when = its.when;
    writers[at].active_until = last_append_of(own);
  }
  const unhashed_records unhashed = compare_unhashed(unexplained, hashed_firsts, result.count);
  const leftovers rest(unexplained);
  const record_group left = group_of(unexplained);
  // One key on every partition, among keys that are hashed, is a heartbeat.
  const auto rotation = rest.keys > 1 || writers.empty() ? rest.rotation() : std::nullopt;
  const mixture with_chance =
      fit_mixture(observed, writers.size(), 1.0 / rotation.value_or(result.count).value());
  if (rotation) {
    writers.push_back({.source = partitioner("round-robin"),
                       .count = *rotation,
                       .own_records = left.records,
                       .when = left.when,
                       .active_until = unhashed.active_until});
    share_out(with_chance.amounts, writers);
    return unhashed;
  }
  share_out(fit_mixture(observed, writers.size(), 0).amounts, writers);
  result.unexplained = left;
  result.unexplained_keys = rest.keys;
  result.scattered_records = rest.scattered;
  result.possible = std::move(attributed.possible);
  if (left.records == 0) return unhashed;
  result.chance_records = static_cast<std::uint64_t>(std::max(
      std::llround(with_chance.amounts.back()) - static_cast<long long>(left.records), 0LL));
  return unhashed;
}

std::int64_t usual_pause_of(const topic_writer& writer) {
  return (writer.when.last - writer.when.first) / static_cast<std::int64_t>(writer.own_records);
}

// A growth explains a change of count at once. On one count, the earlier writer may only be
// pausing.
bool is_too_soon_to_tell(const topic_writer& later, const topic_writer& earlier) {
  constexpr std::int64_t least_pauses = 30;
  constexpr std::int64_t least_silence_ms = 5000;
  return later.count == earlier.count &&
         later.when.last - earlier.active_until <
             std::clamp(least_pauses * usual_pause_of(earlier), least_silence_ms, long_silence_ms);
}

// Returns true if `present` started before `stopped`, or overlapped with it for longer than a
// rolling restart takes.
bool ran_beside(const topic_writer& stopped, const topic_writer& present) {
  if (!present.when.is_known()) return false;
  const std::int64_t overlap = stopped.active_until - present.when.first;
  const std::int64_t lead = present.when.first - stopped.when.first;
  return lead < 0 || overlap > std::max(lead, long_silence_ms);
}

// `end` is the time of the newest keyed records.
bool took_over(const topic_writer& later, const topic_writer& earlier, std::int64_t end) {
  if (!later.when.is_known() || !earlier.when.is_known()) return false;
  const std::int64_t overlap = earlier.active_until - later.when.first;
  // A few records from far in the future come from a fast clock, and not from a new writer.
  if (overlap < 0) return earlier.active_until < end || -overlap < long_silence_ms;
  // Producers are restarted one by one, so both may write for a moment.
  return later.when.first - earlier.when.first > overlap &&
         (end - earlier.active_until) / 10 > std::max(overlap, usual_pause_of(earlier));
}

void mark_ended(audit_result& result, unhashed_records unhashed, std::int64_t end) {
  const auto is_old = [&](std::int64_t time) { return time >= 0 && time < end - long_silence_ms; };
  std::vector<topic_writer>& writers = result.writers;
  for (topic_writer& each : writers) {
    for (std::size_t at = 0; at < writers.size(); ++at) {
      const bool is_next =
          !each.successor || writers[at].when.first < writers[*each.successor].when.first;
      if (!is_next || !took_over(writers[at], each, end)) continue;
      if (is_too_soon_to_tell(writers[at], each)) {
        each.may_be_switching = true;
      } else {
        each.successor = at;
      }
    }
    each.has_ended = each.successor || is_old(each.active_until);
    each.may_be_switching = each.may_be_switching && !each.has_ended;
  }
  for (topic_writer& each : writers) {
    const auto is_beside = [&](const topic_writer& other) {
      return !other.has_ended && !other.is_quiet && ran_beside(each, other);
    };
    each.is_quiet = each.has_ended &&
                    (each.source.ignores_keys() ? !each.successor && unhashed.ran_beside_a_hash
                                                : std::ranges::any_of(writers, is_beside));
    if (!each.is_quiet) continue;
    each.has_ended = false;
    each.successor.reset();
  }
  if (result.unexplained.records == 0 || !is_old(unhashed.active_until)) return;
  (unhashed.ran_beside_a_hash ? result.unexplained_is_quiet : result.unexplained_has_ended) = true;
}

// librdkafka places an empty key as a null one, and the other clients hash it.
bool is_scattered(key_id empty, const key_places& places, const audit_request& request) {
  if (empty == null_key_id) return false;
  if (std::ranges::count(places.all(), empty, &key_place::key) > 2) return true;
  // A short run of empty keys stays on one partition. Then only the other keys show which client
  // wrote them.
  const partitioner crc32("crc32");
  const instance placer(crc32);
  bool has_strayed = false;
  std::uint64_t keyed = 0;
  std::uint64_t by_crc32 = 0;
  for (const key_place& place : places.all()) {
    if (place.key == null_key_id) continue;
    const bool fits =
        placer.partition(places.keys().key(place.key), request.count).value() == place.partition;
    has_strayed = has_strayed || (place.key == empty && !fits);
    keyed += place.key == empty ? 0 : 1;
    by_crc32 += place.key != empty && fits ? 1 : 0;
  }
  return has_strayed && keyed > 0 && by_crc32 == keyed;
}

}  // namespace

const topic_writer* audit_result::leader() const noexcept {
  const auto rank = [](const topic_writer& each) {
    return std::tuple(!each.source.ignores_keys(), !each.has_ended, !each.is_quiet, each.count,
                      each.records);
  };
  const auto best = std::ranges::max_element(writers, {}, rank);
  return best == writers.end() || best->source.ignores_keys() ? nullptr : &*best;
}

audit_result audit(const key_places& places, const audit_request& request) {
  const record_group all = group_of(places.all());
  audit_result result{.count = request.count,
                      .records = all.records,
                      .distinct_keys = places.keys().size(),
                      .when = all.when};
  const key_id empty = places.keys().find(key_view(""));
  result.scatters_empty_key = is_scattered(empty, places, request);
  const auto is_keyless = [&](const key_place& place) {
    return place.key == null_key_id || (place.key == empty && result.scatters_empty_key);
  };
  result.keyless = group_of(places.all() | std::views::filter(is_keyless));
  std::span<const key_place> keyed = places.all();
  large_vector<key_place> copied;
  if (!result.keyless.partitions.empty()) {
    copied.reserve(keyed.size());
    std::ranges::remove_copy_if(keyed, std::back_inserter(copied), is_keyless);
    keyed = copied;
  }
  if (keyed.empty()) return result;

  if (request.count.value() == 1) {
    // Every partitioner agrees, so the first is as good as any.
    result.writers.push_back(
        {.source = request.own.empty() ? partitioner("murmur2") : request.own.front(),
         .count = request.count,
         .records = all.records - result.keyless.records,
         .when = group_of(keyed).when});
    return result;
  }
  // A thread pays only for a large sample.
  auto ending =
      std::async(keyed.size() > 100'000 ? std::launch::async : std::launch::deferred, [&] {
        return std::pair(end_of(keyed),
                         find_split_keys(places.keys(), keyed, request.has_registry));
      });
  const unhashed_records unhashed =
      add_writers(attribute(places.keys(), keyed, request.count, request.own), keyed, result);
  std::ranges::stable_sort(result.writers, std::greater(), &topic_writer::records);
  auto [end, split] = ending.get();
  mark_ended(result, unhashed, end);
  result.split = std::move(split);
  return result;
}

}  // namespace keyway
