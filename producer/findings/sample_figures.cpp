#include "findings/sample_figures.hpp"

#include <atomic>

#include "loader/instance.hpp"

namespace keyway {
namespace {

class placed_keys final : public key_source {
 public:
  placed_keys(const key_places& places, bool weighs_bytes)
      : places_(&places), weighs_bytes_(weighs_bytes) {}

  bool next(key_batch& batch) override {
    constexpr std::size_t rows = 4096;
    const std::span<const key_place> all = places_->all();
    const std::size_t first = next_.fetch_add(rows);
    batch.clear();
    for (std::size_t at = first; at < std::min(first + rows, all.size()); ++at) {
      batch.keys.push_back(places_->keys().key(all[at].key));
      batch.counts.push_back(all[at].records);
      if (weighs_bytes_) batch.bytes.push_back(all[at].bytes);
    }
    return first < all.size();
  }

  [[nodiscard]] double progress() const noexcept override {
    return std::min(1.0, share_of(next_, places_->all().size()));
  }

 private:
  const key_places* places_;
  bool weighs_bytes_;
  std::atomic<std::size_t> next_ = 0;
};

void keep_if_top(std::vector<hot_key>& top, std::string_view key, volume size) {
  constexpr std::size_t shown_keys = 3;
  const auto lighter = std::ranges::find_if(top, [&](const hot_key& each) {
    return size.load != each.size.load ? size.load > each.size.load : key < each.key;
  });
  if (lighter == top.end() && top.size() == shown_keys) return;
  top.insert(lighter, {.key = std::string(key), .size = size});
  if (top.size() > shown_keys) top.pop_back();
}

}  // namespace

std::unique_ptr<key_source> keys_in(const key_places& places, bool weighs_bytes) {
  return std::make_unique<placed_keys>(places, weighs_bytes);
}

void describe_partitions(const placed_sample& sample, bool weighs_bytes, live_topic& topic) {
  for (const key_place& place : sample.places->all()) {
    live_partition& partition = topic.partitions.at(static_cast<std::size_t>(place.partition));
    const volume size = place.size(weighs_bytes);
    partition.sampled += size;
    if (sample.is_keyless(place)) {
      partition.keyless += size;
      continue;
    }
    ++partition.distinct_keys;
    keep_if_top(partition.top_keys, sample.places->keys().key(place.key).text(), size);
  }
  if (sample.written.when.is_known()) topic.sampled_since = sample.written.when.first;
}

std::vector<key_place> homes_in(const placed_sample& sample, const partitioner& today) {
  std::vector<key_place> homes;
  if (today.ignores_keys()) return homes;
  const instance placer(today);
  std::ranges::copy_if(
      sample.places->all(), std::back_inserter(homes), [&](const key_place& place) {
        return !sample.is_keyless(place) && !placer.scatters(sample.places->keys().key(place.key));
      });
  std::ranges::sort(homes, {}, &key_place::key);
  return homes;
}

placement real_placement(const key_places& places, std::span<const key_place> homes,
                         const stream_summary& stream, partition_count count) {
  placement real;
  real.records_per_partition.resize(count.unsigned_value());
  real.arrived_per_partition.resize(count.unsigned_value());
  if (stream.weighs_bytes) real.bytes_per_partition.resize(count.unsigned_value());
  for (const key_place& place : places.all()) {
    const auto partition = static_cast<std::size_t>(place.partition);
    real.records_per_partition[partition] += place.records;
    if (stream.weighs_bytes) real.bytes_per_partition[partition] += place.bytes;
  }
  std::vector<std::uint64_t> keyed(count.unsigned_value());
  for (const key_place& place : homes)
    keyed[static_cast<std::size_t>(place.partition)] += place.size(stream.weighs_bytes).load;
  real.busiest_keyed_load = std::ranges::max(keyed);
  for (const hot_key& hot : stream.hottest) {
    const auto own =
        std::ranges::equal_range(homes, places.keys().find(key_view(hot.key)), {}, &key_place::key);
    auto& home = real.hottest_keys.emplace_back();
    if (own.size() == 1) home = partition_id(own.front().partition);
  }
  return real;
}

}  // namespace keyway
