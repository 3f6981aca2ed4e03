#include "findings/suspects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/cursor.hpp"
#include "keys/key_type.hpp"
#include "loader/equivalents.hpp"

namespace keyway {
namespace {

bool is_binary_number(std::string_view key) {
  return (key.size() == 4 || key.size() == 8 || key.size() == 16) &&
         std::ranges::any_of(key, [](char byte) { return byte < ' ' || byte > '~'; });
}

// A time in milliseconds is a big-endian long with at most 42 bits.
template <std::size_t Times>
bool ends_in_times(std::string_view key) {
  for (std::size_t time = 0; time < Times; ++time, key.remove_suffix(8)) {
    if (key.size() <= 8 ||
        cursor(key.substr(key.size() - 8)).big_endian<std::uint64_t>() >> 42U != 0)
      return false;
  }
  return true;
}

}  // namespace

suspect::suspect(partitioner loaded, bool likely)
    : source(std::move(loaded)), placer(source), is_likely(likely) {
  if (source.is_elastic()) steps = steps_of(source).steps;
}

void suspect::place(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                    std::span<std::int32_t> partitions) const {
  const auto is_scattered = [&](const keyway_key& key) {
    return placer.scatters(key_view(key.data, key.size));
  };
  if (source.key_decides() && std::ranges::none_of(keys, is_scattered)) {
    placer.partition(keys, counts, partitions);
    return;
  }
  auto answer = partitions.begin();
  for (const std::int32_t count : counts) {
    for (const keyway_key& key : keys) {
      *answer++ =
          is_scattered(key)
              ? anywhere
              : placer.partition(key_view(key.data, key.size), partition_count(count)).value();
    }
  }
}

void suspect_list::add(const partitioner& source, bool is_likely, std::int32_t least_count) {
  const auto is_same = [&](const suspect& known) { return known.source.is_same_as(source); };
  if (!source.ignores_keys() && std::ranges::none_of(suspects_, is_same))
    suspects_.emplace_back(source, is_likely).least_count = least_count;
}

void suspect_list::add_for_keys(const char* spec, bool (*takes_key)(std::string_view)) {
  const std::size_t known = suspects_.size();
  add(partitioner(spec), false);
  if (suspects_.size() > known) suspects_.back().takes_key = takes_key;
}

suspect_list::suspect_list(const std::vector<partitioner>& own) {
  for (const partitioner& source : own) {
    if (!source.is_elastic()) add(source.held(), true);
  }
  for (const char* spec : {"murmur2", "crc32", "fnv1a"}) add(partitioner(spec), true);
  for (const partitioner& source : own) add(source.held(), true);
  for (const char* spec : {"kafkajs-legacy", "xxh3"}) add(partitioner(spec), false);
  for (const char* function : {"fnv1a-mask", "fnv1a-unsigned", "hashcode-rem-abs", "hashcode-abs",
                               "hashcode-mask", "hashcode-floormod", "xxh64", "xxh32",
                               "murmur2-unsigned", "phash2", "maxwell-murmur3", "seahash"}) {
    add(partitioner(fmt::format("hash:function={}", function)), false);
  }
  add_for_keys("hash:function=spring-long", is_binary_number);
  add_for_keys("hash:function=spring-uuid",
               [](std::string_view key) { return canonical_uuid(key).has_value(); });
  // Kafka Streams leaves out a time window's start, and a session window's end and start.
  add_for_keys("murmur2:range=0..-8", ends_in_times<1>);
  add_for_keys("murmur2:range=0..-16", ends_in_times<2>);
  for (const char* function : {"xxh3", "xxh64", "xxh32", "murmur2", "crc32", "fnv1a"}) {
    for (const char* map : {"jump", "jumpback"})
      add(partitioner(fmt::format("hash:function={},map={}", function, map)), false);
  }
}

bool suspect_list::is_blend(const suspect& who, std::int32_t count) const {
  const auto ends_at = [&](const planned_step& step) {
    return step.from == count || step.to == count;
  };
  const auto spans = [&](const planned_step& step) { return step.from < count && count < step.to; };
  return !who.steps.empty() && std::ranges::none_of(who.steps, ends_at) &&
         std::ranges::any_of(suspects_, [&](const suspect& each) {
           return std::ranges::any_of(each.steps, spans);
         });
}

void suspect_list::add_elastic(const suspect& plain, std::int32_t base) {
  std::optional<std::string> spec = elastic_successor(plain.source.spec());
  if (!spec) return;
  const std::string base_option = fmt::format(":base={}", base);
  if (const std::size_t colon = spec->find(':'); colon != std::string::npos) (*spec)[colon] = ',';
  const partitioner source(spec->insert(std::string_view("elastic").size(), base_option));
  // Up to its base, `elastic` is the same as the plain hash.
  add(source, false, base + 1);
}

std::vector<std::int32_t> counts_to_try(partition_count count, std::int32_t highest) {
  const std::int32_t most = count.value();
  std::set<std::int32_t> counts;
  for (std::int32_t each = 2; each <= 512; ++each) counts.insert(each);
  for (std::int32_t step = 1; step <= 8; ++step)
    counts.insert({most / step, most / (step + 1) * step, highest + step});
  return {std::make_reverse_iterator(counts.upper_bound(most)),
          std::make_reverse_iterator(counts.lower_bound(2))};
}

}  // namespace keyway
