#include "commands/survey/joins.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "hashing/xxhash.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

constexpr std::size_t most_mapped_keys = 8192;
constexpr std::int32_t on_several = -1;

// Returns the share of `one`'s keys that the writer of `other` would put on another partition.
std::optional<double> predicted_misses(const key_map& one, const key_map& other,
                                       partition_count others_count) {
  if (one.examples.empty() || !other.writer) return std::nullopt;
  const instance placer(*other.writer);
  const auto missed = std::ranges::count_if(one.examples, [&](const auto& example) {
    return placer.partition(key_view(example.first), others_count).value() != example.second;
  });
  return share_of(static_cast<std::uint64_t>(missed), one.examples.size());
}

struct pair_verdict {
  bool is_apart = false;
  std::optional<double> missed_share = {};
  bool is_predicted = false;
  std::uint64_t shared_keys = 0;
};

pair_verdict compare_pair(const key_map& one, const key_map& other, std::int32_t count,
                          std::int32_t others_count, bool is_declared) {
  // A stray record or two does not make a placement differ.
  constexpr double strays = 0.01;
  const key_overlap overlap = compare_keys(one, other);
  pair_verdict verdict{.shared_keys = overlap.shared};
  if (overlap.is_one_key_space()) {
    verdict.missed_share = share_of(overlap.missed, overlap.shared);
  } else if (!is_declared) {
    return verdict;
  } else {
    verdict.missed_share = predicted_misses(one, other, partition_count(others_count));
    if (!verdict.missed_share)
      verdict.missed_share = predicted_misses(other, one, partition_count(count));
    verdict.is_predicted = true;
    if (!verdict.missed_share && overlap.missed > 0) {
      verdict.missed_share = share_of(overlap.missed, overlap.shared);
      verdict.is_predicted = false;
    }
  }
  verdict.is_apart = count != others_count || verdict.missed_share.value_or(0) > strays;
  return verdict;
}

std::string placement_text(const topic_row& topic) {
  const std::string count =
      counted(static_cast<std::uint64_t>(topic.partitions.value_or(0)), "partition");
  return topic.is_read() && topic.partitions != 1
             ? fmt::format("{} has {} ({})", topic.name, count, topic.writer)
             : fmt::format("{} has {}", topic.name, count);
}

std::string apart_text(const topic_row& own, const topic_row& other, const pair_verdict& verdict,
                       const std::optional<std::string>& group) {
  std::string text = fmt::format(
      "This topic is not partitioned like {}, {}. {}, and {}. ", other.name,
      group
          ? fmt::format("which has the same keys, and which group {} also reads", shown_key(*group))
          : "which it is joined with",
      placement_text(own), placement_text(other));
  if (!verdict.missed_share)
    return text + "The samples do not show how many keys a join by partition would miss.";
  if (verdict.is_predicted) {
    return text + fmt::format(
                      "A join by partition would miss about {} of the keys, to judge by the "
                      "writers.",
                      percent(*verdict.missed_share));
  }
  return text + fmt::format("A join by partition would miss {} of the {} in both samples.",
                            percent(*verdict.missed_share), counted(verdict.shared_keys, "key"));
}

}  // namespace

key_map map_keys(const placed_sample& sample, bool keeps_examples) {
  constexpr std::size_t most_examples = 2000;
  const key_index& keys = sample.places->keys();
  std::vector<std::optional<std::int32_t>> homes(keys.size());
  for (const key_place& place : sample.places->all()) {
    if (!sample.is_keyless(place))
      homes[place.key] = homes[place.key] ? on_several : place.partition;
  }
  std::vector<key_map::entry> all;
  key_map map;
  const std::size_t stride = 1 + (homes.size() / most_examples);
  for (key_id id = 0; id < keys.size(); ++id) {
    const std::optional<std::int32_t> home = homes[id];
    if (!home) continue;
    all.push_back({.hash = xxh3(keys.key(id).bytes()), .partition = *home});
    if (keeps_examples && id % stride == 0) map.examples.emplace_back(keys.key(id).text(), *home);
  }
  std::ranges::sort(all, {}, &key_map::entry::hash);
  all.resize(std::min(all.size(), most_mapped_keys));
  map.entries.assign(all.begin(), all.end());
  return map;
}

key_overlap compare_keys(const key_map& one, const key_map& other) {
  key_overlap overlap;
  // Above the last hash of a full map, a missing key shows nothing.
  std::uint64_t highest = UINT64_MAX;
  for (const key_map* map : {&one, &other}) {
    if (map->entries.size() == most_mapped_keys)
      highest = std::min(highest, map->entries.back().hash);
  }
  const auto comparable = [&](const key_map& map) {
    return std::span(map.entries.begin(),
                     std::ranges::upper_bound(map.entries, highest, {}, &key_map::entry::hash));
  };
  const auto left = comparable(one);
  const auto right = comparable(other);
  overlap.comparable = std::min(left.size(), right.size());
  auto match = right.begin();
  for (const key_map::entry& entry : left) {
    while (match != right.end() && match->hash < entry.hash) ++match;
    if (match == right.end() || match->hash != entry.hash) continue;
    ++overlap.shared;
    if (entry.partition == on_several || entry.partition != match->partition) ++overlap.missed;
  }
  return overlap;
}

void judge_pair(topic_pair pair, const std::optional<std::string>& group,
                std::span<const key_map> maps, std::span<topic_row> topics,
                const next_commands& next) {
  topic_row& one = topics[pair.one];
  topic_row& other = topics[pair.other];
  if (!one.partitions || !other.partitions) return;
  const pair_verdict verdict =
      compare_pair(maps[pair.one], maps[pair.other], *one.partitions, *other.partitions, !group);
  const bool shares_no_key =
      verdict.shared_keys == 0 && maps[pair.one].is_whole && maps[pair.other].is_whole;
  const auto add = [&](topic_row& own, const topic_row& partner, const key_map& partners_keys) {
    survey_finding finding{.kind = "not_copartitioned",
                           .level = group ? severity::warning : severity::error,
                           .text = apart_text(own, partner, verdict, group),
                           .next = next.on(own.is_read() ? "audit" : "survey", own.name),
                           .group = group,
                           .other_topic = partner.name,
                           .missed_share = verdict.missed_share};
    if (verdict.is_apart) {
      finding.text += " To align them, copy one of them with the other's count and partitioner.";
      if (partners_keys.writer)
        finding.next = next.copy(own.name, partner.partitions.value_or(1), partners_keys.writer);
      own.findings.push_back(std::move(finding));
    } else if (!group && own.partitions != 1 && (!verdict.missed_share || verdict.is_predicted)) {
      finding.kind = not_read_kind;
      finding.level = verdict.missed_share && !shares_no_key ? severity::info : severity::warning;
      finding.text = fmt::format(
          verdict.missed_share
              ? fmt::runtime(
                    "The samples of this topic and {} have few or no keys in common. Their "
                    "writers agree, but keyway could not check that both write a key as "
                    "the same bytes.")
              : fmt::runtime("keyway could not check the join with {}. The partition counts are "
                             "equal, but the samples have too few keys to compare."),
          partner.name);
      own.findings.push_back(std::move(finding));
    }
  };
  add(one, other, maps[pair.other]);
  add(other, one, maps[pair.one]);
}

}  // namespace keyway
