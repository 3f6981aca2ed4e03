#include "commands/scan/range_flags.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/console.hpp"
#include "cli/topic_flags.hpp"
#include "cli/values.hpp"
#include "kafka/client/offsets.hpp"
#include "options/option_text.hpp"
#include "placement/location.hpp"

namespace keyway {
namespace {

bool is_time(const std::optional<bound>& limit) {
  return limit && limit->type == bound::kind::time;
}

shard parse_shard(std::string_view text) {
  constexpr std::uint64_t most_shards = 10'000;
  const std::vector<std::string_view> parts = split(text, '/');
  const std::uint64_t index = parse_unsigned(parts.front()).value_or(0);
  const std::uint64_t count = parse_unsigned(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > most_shards) {
    throw std::invalid_argument(fmt::format(
        "--shard {:.60}: write I/N, with I from 1 to N and N up to 10,000, as in 2/3", text));
  }
  return {.index = static_cast<std::int64_t>(index), .count = static_cast<std::int64_t>(count)};
}

}  // namespace

std::vector<argument> range_flags::arguments() {
  return {
      repeated("-p,--partition", "P", partitions_,
               "Read only these partitions, such as 3 or 3,5 or 0..7"),
      single("--from", "OFFSET|TIME", from_,
             "Where to start, such as 1200, -1000 (from the end), 2026-12-25T10:00:00Z or 15m ago"),
      single("--until", "OFFSET|TIME", until_,
             "Where to stop, exclusive (default: the end offset when the scan starts). A time "
             "means the "
             "first offset with that timestamp or a later one, so a producer whose clock is ahead "
             "can end the scan early"),
      toggle("--by-timestamp", is_by_timestamp_,
             "Match only records whose own timestamp is between --from and --until. The scan then "
             "reads on to the end, so that it misses none"),
      repeated(
          "--partitioner", "SPEC", specs_,
          "The partitioner that placed --key. Only the key's partition is read; may be repeated"),
      repeated(
          "--partitions", "N", counts_,
          "The partition counts for --partitioner, such as 12,16 (default: the current count)"),
      single("--shard", "I/N", shard_,
             "Read only part I of N, counting from 1, to split a scan over N machines")};
}

void range_flags::load(const std::vector<std::string>& keys) {
  keys_ = keys;
  if (from_) first_ = parse_bound("--from", *from_);
  if (until_) last_ = parse_bound("--until", *until_);
  if (first_ && last_ && first_->type == last_->type &&
      (first_->type == bound::kind::before_end ? first_->value < last_->value
                                               : first_->value > last_->value)) {
    throw std::invalid_argument("--from is after --until: swap them");
  }
  if (is_by_timestamp_ && !is_time(first_) && !is_time(last_))
    throw std::invalid_argument("--by-timestamp needs a time: give one to --from or --until");
  if (shard_) own_ = parse_shard(*shard_);
  if (!counts_.empty() && specs_.empty())
    throw std::invalid_argument(
        "--partitions is the count for --partitioner: to choose a partition, give -p");
  if (!specs_.empty() && (keys.empty() || !partitions_.empty()))
    throw std::invalid_argument(
        "--partitioner finds the partition of a key: give --key, and no -p");
}

std::vector<std::int32_t> range_flags::chosen_partitions(partition_count count) const {
  if (!specs_.empty()) return homes_of_keys(count);
  if (partitions_.empty()) return all_partitions(count);
  std::set<std::int32_t> chosen;
  for (const std::string& list : partitions_) {
    for (const std::string_view item : split(list, ',')) {
      const std::size_t dots = item.find("..");
      const std::uint64_t highest = count.unsigned_value() - 1;
      const std::uint64_t first = parse_number("-p", item.substr(0, dots), 0, highest);
      const std::uint64_t last = dots == std::string_view::npos
                                     ? first
                                     : parse_number("-p", item.substr(dots + 2), first, highest);
      for (std::uint64_t each = first; each <= last; ++each)
        chosen.insert(static_cast<std::int32_t>(each));
    }
  }
  return {chosen.begin(), chosen.end()};
}

std::vector<std::int32_t> range_flags::homes_of_keys(partition_count count) const {
  std::set<partition_count> counts;
  for (const std::string& list : counts_) {
    for (const std::string_view item : split(list, ','))
      counts.emplace(
          static_cast<std::int32_t>(parse_number("--partitions", item, 1, count.unsigned_value())));
  }
  if (counts.empty()) counts.insert(count);
  std::set<std::int32_t> homes;
  for (const std::string& spec : specs_) {
    const partitioner source(spec);
    const instance placer(source);
    for (const partition_count each : counts) {
      for (const std::string& key : keys_) {
        const location place = locate(source, placer, key_view(key), each);
        if (!place.partition) {
          throw std::invalid_argument(
              spec + " can place this key on several partitions: leave out --partitioner");
        }
        homes.insert(place.partition->value());
      }
    }
  }
  tell("note",
       fmt::format("reading only partition {} of {}. Records placed by another partitioner, "
                   "or at another partition count, will not be found",
                   fmt::join(homes, ", "), count.value()));
  return {homes.begin(), homes.end()};
}

std::vector<offset_range> range_flags::ranges(const topic_access& topic) const {
  const bool reads_to_end = is_by_timestamp_ && is_time(last_);
  const bounded_ranges selection = ranges_between(topic, chosen_partitions(topic.layout().count),
                                                  first_, reads_to_end ? std::nullopt : last_);
  tell_notes(selection.notes);
  if (last_ && is_time(last_) && !reads_to_end) {
    if (const auto late = partition_with_earlier_records(topic, selection, last_->value)) {
      tell("note", fmt::format("in partition {}, records with timestamps before --until follow the "
                               "offset at which the scan "
                               "stops, as when a producer's clock is ahead. To select by each "
                               "record's own time, give --by-timestamp",
                               *late));
    }
  }
  for (const std::optional<bound>& each : {first_, last_}) {
    constexpr std::int64_t year_2001 = 1'000'000'000'000;
    if (each && each->type == bound::kind::offset && each->value >= year_2001)
      tell("note",
           fmt::format("{0} is taken as an offset; for milliseconds since 1970, write s@{0}",
                       each->value));
  }
  if (offsets_in(selection.ranges) == 0)
    tell("note", "there is nothing to read between these bounds");
  return ranges_of_shard(selection.ranges, own_);
}

time_window range_flags::own_times() const {
  time_window window;
  if (is_by_timestamp_ && first_ && is_time(first_)) window.from = first_->value;
  if (is_by_timestamp_ && last_ && is_time(last_)) window.until = last_->value;
  return window;
}

std::vector<std::string> range_flags::words() const {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  for (const std::string& each : partitions_) add("-p", each);
  if (from_) add("--from", *from_);
  if (until_) add("--until", *until_);
  if (is_by_timestamp_)
    add("--by-timestamp", fmt::format("{} {}", own_times().from, own_times().until));
  if (shard_) add("--shard", *shard_);
  for (const std::string& each : specs_) add("--partitioner", each);
  for (const std::string& each : counts_) add("--partitions", each);
  return words;
}

}  // namespace keyway
