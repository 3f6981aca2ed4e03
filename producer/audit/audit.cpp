#include "audit/audit.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "loader/instance.hpp"

namespace keyway {
namespace {

constexpr std::int64_t an_hour_ms = 3'600'000;

record_group group_of(std::span<const key_place> places) {
  record_group group;
  std::set<std::int32_t> partitions;
  for (const key_place& place : places) {
    group.records += place.records;
    group.when.add(place.when);
    partitions.insert(place.partition);
  }
  group.partitions.assign(partitions.begin(), partitions.end());
  return group;
}

// The newest hundredth is left out, so that one fast clock does not make the others look stopped.
std::int64_t end_of(std::span<const key_place> places) {
  std::vector<std::int64_t> times(places.size());
  std::ranges::transform(places, times.begin(),
                         [](const key_place& place) { return place.when.last; });
  const auto late = times.begin() + ((std::ssize(times) - 1) * 99 / 100);
  std::ranges::nth_element(times, late);
  return *late;
}

// What the unexplained places say of their writer.
class leftovers {
 public:
  explicit leftovers(std::span<const key_place> places) {
    std::unordered_map<key_id, volume> keys;  // with the number of places as the load
    for (const key_place& place : places) {
      keys[place.key] += {.records = place.records, .load = 1};
      loads_.resize(std::max(loads_.size(), static_cast<std::size_t>(place.partition) + 1));
      loads_[static_cast<std::size_t>(place.partition)] += static_cast<double>(place.records);
    }
    keys_ = keys.size();
    for (const auto& [key, size] : keys) {
      if (size.load >= 3) scattered_ += size.records;
      if (size.records >= 2) ++(size.load == 1 ? keys_together_ : keys_apart_);
    }
  }

  [[nodiscard]] std::uint64_t keys() const noexcept { return keys_; }
  [[nodiscard]] std::uint64_t scattered() const noexcept { return scattered_; }

  // The count of a rotation, if the load is more even than one random run in 10,000 is.
  [[nodiscard]] std::optional<partition_count> rotation() const {
    if (loads_.size() < 2 || keys_together_ > keys_apart_) return std::nullopt;
    const auto count = static_cast<double>(loads_.size());
    const double mean = std::reduce(loads_.begin(), loads_.end()) / count;
    double squares = count / 4;  // whole numbers are even more often than the chi-square law says
    for (const double load : loads_) squares += (load - mean) * (load - mean);
    const double ratio = squares / mean / (count - 1);
    if (ratio >= 1 || (count - 1) / 2 * (std::log(ratio) + 1 - ratio) > std::log(1e-4))
      return std::nullopt;
    return partition_count(static_cast<std::int32_t>(loads_.size()));
  }

 private:
  std::vector<double> loads_;
  std::uint64_t keys_ = 0;
  std::uint64_t scattered_ = 0;
  std::uint64_t keys_together_ = 0;
  std::uint64_t keys_apart_ = 0;
};

// Whole numbers that add up as the amounts do.
void share_out(std::span<const double> amounts, std::vector<topic_writer>& writers) {
  double due = 0;
  std::uint64_t given = 0;
  for (std::size_t at = 0; at < writers.size(); ++at) {
    due += amounts[at];
    writers[at].records = static_cast<std::uint64_t>(std::llround(due)) - given;
    given += writers[at].records;
  }
}

void add_writers(attribution found, std::span<const key_place> keyed, audit_result& result) {
  std::vector<topic_writer>& writers = result.writers;
  for (attribution::writer& each : found.writers)
    writers.push_back(
        {.source = each.found.source, .count = each.found.count, .alike = each.alike});
  std::map<writer_set, double> observed;
  std::vector<key_place> unexplained;
  for (std::size_t at = 0; at < keyed.size(); ++at) {
    const writer_set agreeing = found.explained_by[at];
    observed[agreeing] += static_cast<double>(keyed[at].records);
    if (agreeing == 0) unexplained.push_back(keyed[at]);
    if (!std::has_single_bit(agreeing)) continue;
    topic_writer& only = writers[static_cast<std::size_t>(std::countr_zero(agreeing))];
    only.own_records += keyed[at].records;
    only.when.add(keyed[at].when);
  }
  const leftovers rest(unexplained);
  const record_group left = group_of(unexplained);
  const auto rotation = rest.rotation();
  const mixture with_chance =
      fit_mixture(observed, writers.size(), 1.0 / rotation.value_or(result.count).value());
  if (rotation) {
    writers.push_back({.source = partitioner("round-robin"),
                       .count = *rotation,
                       .own_records = left.records,
                       .when = left.when});
    share_out(with_chance.amounts, writers);
    return;
  }
  share_out(fit_mixture(observed, writers.size(), 0).amounts, writers);
  result.unexplained = left;
  result.unexplained_keys = rest.keys();
  result.scattered_records = rest.scattered();
  result.possible = std::move(found.possible);
  if (left.records == 0) return;
  result.chance_records = static_cast<std::uint64_t>(std::max(
      std::llround(with_chance.amounts.back()) - static_cast<long long>(left.records), 0LL));
}

// `end` is the time of the newest keyed records.
bool took_over(const topic_writer& later, const topic_writer& earlier, std::int64_t end) {
  if (!later.when.is_known() || !earlier.when.is_known()) return false;
  const std::int64_t overlap = earlier.when.last - later.when.first;
  // A few records from far in the future are a fast clock's, and no new writer's.
  if (overlap < 0) return earlier.when.last < end || -overlap < an_hour_ms;
  // Producers are restarted one by one, so both may write for a moment.
  const std::int64_t usual_pause =
      (earlier.when.last - earlier.when.first) / static_cast<std::int64_t>(earlier.own_records);
  return later.when.first - earlier.when.first > overlap &&
         (end - earlier.when.last) / 10 > std::max(overlap, usual_pause);
}

void mark_ended(audit_result& result, std::int64_t end) {
  const auto is_old = [&](time_span when) {
    return when.is_known() && when.last < end - an_hour_ms;
  };
  std::vector<topic_writer>& writers = result.writers;
  for (topic_writer& each : writers) {
    for (std::size_t at = 0; at < writers.size(); ++at) {
      const bool is_next =
          !each.successor || writers[at].when.first < writers[*each.successor].when.first;
      if (is_next && took_over(writers[at], each, end)) each.successor = at;
    }
    each.has_ended = each.successor || is_old(each.when);
  }
  result.unexplained_has_ended = is_old(result.unexplained.when);
}

// librdkafka places an empty key as a null one, and the other clients hash it.
bool is_scattered(key_id empty, const key_places& seen, const audit_request& request) {
  if (empty == null_key_id) return false;
  const auto places = std::ranges::count(seen.all(), empty, &key_place::key);
  if (places > 2) return true;
  // A short run of them stays on one partition, and then only the other keys show the client.
  const partitioner crc32("crc32");
  const instance asked(crc32);
  bool has_strayed = false;
  std::uint64_t keyed = 0;
  std::uint64_t by_crc32 = 0;
  for (const key_place& place : seen.all()) {
    if (place.key == null_key_id) continue;
    const bool fits =
        asked.partition(seen.keys().key(place.key), request.count).value() == place.partition;
    has_strayed = has_strayed || (place.key == empty && !fits);
    keyed += place.key == empty ? 0 : 1;
    by_crc32 += place.key != empty && fits ? 1 : 0;
  }
  return has_strayed && keyed > 0 && by_crc32 == keyed;
}

}  // namespace

const topic_writer* audit_result::leader() const noexcept {
  const auto rank = [](const topic_writer& each) {
    return std::tuple(!each.source.ignores_keys(), !each.has_ended, each.count, each.records);
  };
  const auto best = std::ranges::max_element(writers, {}, rank);
  return best == writers.end() || best->source.ignores_keys() ? nullptr : &*best;
}

audit_result audit(const key_places& seen, const audit_request& request) {
  const record_group all = group_of(seen.all());
  audit_result result{.count = request.count,
                      .records = all.records,
                      .distinct_keys = seen.keys().size(),
                      .when = all.when};
  const key_id empty = seen.keys().find(key_view(""));
  result.scatters_empty_key = is_scattered(empty, seen, request);
  std::vector<key_place> keyed;
  std::vector<key_place> keyless;
  for (const key_place& place : seen.all())
    (place.key == null_key_id || (place.key == empty && result.scatters_empty_key) ? keyless
                                                                                   : keyed)
        .push_back(place);
  result.keyless = group_of(keyless);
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
  add_writers(attribute(seen.keys(), keyed, request.count, request.own), keyed, result);
  std::ranges::stable_sort(result.writers, std::greater(), &topic_writer::records);
  mark_ended(result, end_of(keyed));
  result.split = find_split_keys(seen.keys(), keyed, request.has_registry);
  return result;
}

}  // namespace keyway
