#include "findings/writers.hpp"

#include <cmath>
#include <numeric>

#include "findings/chance.hpp"
#include "findings/risks.hpp"
#include "loader/equivalents.hpp"

namespace keyway {
namespace {

// A pattern is not put down to luck if its chance is below one in 10,000. This is the log of that.
constexpr double beyond_luck = -9.2;

std::vector<std::int32_t> partitions_between(std::int32_t first, std::int32_t end) {
  std::vector<std::int32_t> partitions(static_cast<std::size_t>(end - first));
  std::iota(partitions.begin(), partitions.end(), first);
  return partitions;
}

// Returns true if a hash would hardly ever put that many keys on so few partitions.
bool are_too_few(std::size_t used, std::uint64_t keys, partition_count count) {
  const auto few = static_cast<double>(used);
  const double all = count.value();
  double ways_to_choose = 0;
  for (std::size_t chosen = 0; chosen < used; ++chosen)
    ways_to_choose +=
        std::log((all - static_cast<double>(chosen)) / static_cast<double>(chosen + 1));
  return ways_to_choose + (static_cast<double>(keys) * std::log(few / all)) < beyond_luck;
}

// A sticky partitioner stays on one partition for a batch in Java, and for 10 ms in librdkafka. So
// keyless records count only as many independent draws as the fewest runs that either client could
// have made.
std::optional<std::int32_t> keyless_pile(const placed_sample& sample) {
  constexpr double bytes_in_a_run = 64 * 1024;  // This is four times Java's default batch.size.
  constexpr double ms_in_a_run = 10;
  const record_group& keyless = sample.written.keyless;
  if (!keyless.when.is_known()) return std::nullopt;
  std::vector<std::uint64_t> records(sample.written.count.unsigned_value());
  std::uint64_t bytes = 0;
  for (const key_place& place : sample.places->all()) {
    if (!sample.is_keyless(place)) continue;
    records[static_cast<std::size_t>(place.partition)] += place.records;
    // A record's framing in its batch takes at least 7 bytes.
    bytes += place.bytes + (7 * place.records);
  }
  const auto busiest = std::ranges::max_element(records);
  const double even = 1.0 / sample.written.count.value();
  const double share = share_of(*busiest, keyless.records);
  const double of_all = share_of(keyless.records, sample.written.records);
  const double runs =
      std::min({static_cast<double>(keyless.records), static_cast<double>(bytes) / bytes_in_a_run,
                static_cast<double>(keyless.when.last - keyless.when.first) / ms_in_a_run});
  const auto used = records.size() - static_cast<std::size_t>(std::ranges::count(records, 0U));
  if (of_all >= 0.25 && are_too_few(used, static_cast<std::uint64_t>(runs), sample.written.count))
    return static_cast<std::int32_t>(busiest - records.begin());
  if ((share - even) * of_all < even / 2) return std::nullopt;
  // Any one of the partitions could have got that share of the runs.
  if (-std::log(even) - surprise_of(share * runs, even * runs, runs) >= beyond_luck)
    return std::nullopt;
  return static_cast<std::int32_t>(busiest - records.begin());
}

// Returns the time just after the last record of any writer that has ended.
std::optional<std::int64_t> end_of_past_writers(const audit_result& written) {
  std::int64_t last = written.unexplained_has_ended && !has_only_strays(written)
                          ? written.unexplained.when.last
                          : -1;
  for (const topic_writer& each : written.writers) {
    if (each.has_ended) last = std::max(last, each.when.last);
  }
  return last < 0 ? std::nullopt : std::optional(last + 1);
}

// A changeover shows even if the writers are unknown. Every key with several partitions left its
// old partitions before one moment, and reached its newest partition after that moment.
std::optional<std::int64_t> moment_when_keys_moved(const placed_sample& sample) {
  std::vector<const key_place*> newest(sample.places->keys().size());
  for (const key_place& place : sample.places->all()) {
    if (sample.is_keyless(place)) continue;
    if (newest[place.key] == nullptr || place.when.last > newest[place.key]->when.last)
      newest[place.key] = &place;
  }
  std::int64_t last_left = -1;
  std::int64_t first_taken = INT64_MAX;
  for (const key_place& place : sample.places->all()) {
    if (sample.is_keyless(place) || newest[place.key] == &place) continue;
    last_left = std::max(last_left, place.appended);
    first_taken = std::min(first_taken, newest[place.key]->when.first);
  }
  // One stray record at the very end must not hide all that came before it.
  const auto keys_since = std::ranges::count_if(newest, [&](const key_place* place) {
    return place != nullptr && place->when.last > last_left;
  });
  if (last_left < 0 || last_left >= first_taken || 2 * keys_since < std::ssize(newest))
    return std::nullopt;
  return last_left + 1;
}

// Without keys, a growth shows as the highest partitions all starting later than the others.
std::optional<std::int64_t> start_of_new_partitions(const placed_sample& sample) {
  std::vector<std::int64_t> firsts(sample.written.count.unsigned_value(), INT64_MAX);
  for (const key_place& place : sample.places->all()) {
    std::int64_t& first = firsts[static_cast<std::size_t>(place.partition)];
    first = std::min(first, place.when.first);
  }
  if (std::ranges::max(firsts) == INT64_MAX) return std::nullopt;
  std::vector<std::int64_t> first_from(firsts.size());
  std::inclusive_scan(firsts.rbegin(), firsts.rend(), first_from.rbegin(), std::ranges::min);
  std::optional<std::int64_t> start;
  std::int64_t longest_wait = 0;
  std::int64_t latest_old = firsts.front();
  for (std::size_t at = 1; at < firsts.size(); ++at) {
    if (first_from[at] - latest_old > longest_wait) {
      longest_wait = first_from[at] - latest_old;
      start = first_from[at];
    }
    latest_old = std::max(latest_old, firsts[at]);
  }
  return start;
}

void add_known_writers(const audit_result& written, bool scatters_on_purpose,
                       std::vector<live_finding>& findings) {
  const std::uint64_t split = written.split.size();
  const topic_writer* leader = written.leader();
  std::size_t on_this_count = 0;
  for (std::size_t at = 0; at < written.writers.size(); ++at) {
    const topic_writer& each = written.writers[at];
    const auto add = [&](trouble cause, std::vector<std::int32_t> partitions) {
      findings.push_back({.cause = cause,
                          .partitions = std::move(partitions),
                          .writer = at,
                          .records = each.records,
                          .split_keys = split});
    };
    if (each.has_ended) continue;
    if (!each.uses_old_count(written.count)) {
      ++on_this_count;
      // A hash of sequential keys that each occur once can look like a rotation.
      if (leader == nullptr && !scatters_on_purpose)
        add(split > 0 ? trouble::split_keys : trouble::unknown_writer, {});
    } else if (each.source.ignores_keys()) {
      add(trouble::named_partitions, partitions_between(0, each.count.value()));
    } else {
      add(trouble::stale_count, partitions_between(each.count.value(), written.count.value()));
    }
  }
  if (on_this_count > 1) findings.push_back({.cause = trouble::mixed_writers, .split_keys = split});
}

void add_unexplained(const audit_result& written, bool scatters_on_purpose,
                     std::vector<live_finding>& findings) {
  // With fewer keys, the audit may simply have failed to recognise `elastic` or a rare hash.
  constexpr std::uint64_t enough_keys = 20;
  const record_group& rest = written.unexplained;
  if (!has_unknown_writer(written)) return;
  if (scatters_on_purpose && written.writers.empty()) return;
  live_finding finding{.cause = trouble::unknown_writer,
                       .partitions = rest.partitions,
                       .records = rest.records,
                       .split_keys = written.split.size()};
  if (are_too_few(rest.partitions.size(), written.unexplained_keys, written.count)) {
    finding.cause = trouble::named_partitions;
  } else if (written.distinct_keys < enough_keys && written.split.empty()) {
    return;
  }
  findings.push_back(std::move(finding));
}

}  // namespace

todays_writer find_todays_writer(const audit_result& written, const partitioner& expected) {
  const std::uint64_t keyed = written.records - written.keyless.records;
  if (keyed == 0 || written.count.value() == 1) return {};
  const auto is_expected = [&](const auto& each) { return each.source.is_same_as(expected); };
  const auto spec_of = [&](const partitioner& source) {
    return written.scatters_empty_key && source.spec() == "crc32" ? "librdkafka" : source.spec();
  };
  if (const topic_writer* leader = written.leader()) {
    todays_writer writer{.basis = has_unknown_writer(written) ? writer_basis::unknown
                                                              : writer_basis::found};
    if (!is_expected(*leader) && std::ranges::none_of(leader->alike, is_expected))
      writer.spec = spec_of(leader->source);
    return writer;
  }
  if (expected.ignores_keys()) return {};
  if (!written.writers.empty() && written.writers.front().count == written.count &&
      !written.split.empty())
    return {.basis = writer_basis::found, .spec = written.writers.front().source.spec()};
  for (const explanation& each : written.possible) {
    if (each.count != written.count) break;
    if (is_expected(each)) return {};
    if (plain_hash_of(each.source.spec())) return {.spec = spec_of(each.source)};
  }
  return {.basis = writer_basis::unknown};
}

std::optional<std::int64_t> last_changeover(const placed_sample& sample) {
  const audit_result& written = sample.written;
  std::optional<std::int64_t> time = end_of_past_writers(written);
  const topic_writer* leader = written.leader();
  const bool is_settled =
      written.unexplained_is_quiet ||
      (has_only_strays(written) && leader != nullptr && leader->count == written.count);
  if (!time && written.unexplained.records > 0 && !is_settled)
    time = moment_when_keys_moved(sample);
  if (!time && keyless_pile(sample)) time = start_of_new_partitions(sample);
  return time && *time <= written.when.last ? time : std::nullopt;
}

std::vector<live_finding> diagnose_writers(const placed_sample& sample, bool scatters_on_purpose) {
  const audit_result& written = sample.written;
  std::vector<live_finding> findings;
  add_known_writers(written, scatters_on_purpose, findings);
  add_unexplained(written, scatters_on_purpose, findings);
  if (const std::uint64_t keys =
          std::max(written.keys_split_by_schema(), written.keys_split_by_json());
      keys > 0)
    findings.push_back({.cause = trouble::split_keys, .split_keys = keys});
  if (const auto pile = keyless_pile(sample))
    findings.push_back({.cause = trouble::keyless_pileup, .partitions = {*pile}});
  return findings;
}

std::optional<live_finding> recent_switch(const audit_result& written, std::int64_t now) {
  for (std::size_t at = 0; at < written.writers.size() && !written.split.empty(); ++at) {
    const topic_writer& each = written.writers[at];
    if (each.successor && each.count == written.count && each.when.last > now - long_silence_ms) {
      return live_finding{
          .cause = trouble::switched_writer, .writer = at, .split_keys = written.split.size()};
    }
  }
  return std::nullopt;
}

}  // namespace keyway
