#include "analysis/key_tally.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

#include "analysis/parallel.hpp"
#include "analysis/refusals.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

struct counted_key {
  key_view key;
  std::uint64_t records;
};

struct totals {
  explicit totals(partition_count at) : count(at), records(at.unsigned_value()) {}

  bool add(partition_id answer, std::uint64_t key_records) noexcept {
    if (!count.contains(answer)) [[unlikely]] {
      refused.add(answer, key_records);
      return false;
    }
    records[static_cast<std::size_t>(answer.value())] += key_records;
    return true;
  }

  void merge(const totals& other) {
    std::ranges::transform(records, other.records, records.begin(), std::plus());
    moved += other.moved;
    refused.add(other.refused.an_answer, other.refused.records);
  }

  partition_count count;
  std::vector<std::uint64_t> records;
  relocation moved;
  refusals refused;
};

// One thread's share of the keys. They are asked about in blocks that stay in the cache.
class key_worker {
 public:
  key_worker(const instance& asked, std::span<const partition_count> counts)
      : asked_(&asked), totals_(counts.begin(), counts.end()), start_(block), grown_(block) {}

  void add(const key_shard& shard) {
    shard.for_each([&](key_view key, std::uint64_t records) {
      if (asked_->scatters(key)) {
        scattered_.push_back({key, records});
        return;
      }
      keys_.push_back({key.data(), key.size()});
      records_.push_back(records);
      if (keys_.size() == block) place_block();
    });
    place_block();
  }

  void merge(const key_worker& other) {
    for (std::size_t at = 0; at < totals_.size(); ++at) totals_[at].merge(other.totals_[at]);
    scattered_.insert(scattered_.end(), other.scattered_.begin(), other.scattered_.end());
  }

  [[nodiscard]] std::vector<totals>& by_count() noexcept { return totals_; }
  [[nodiscard]] std::vector<counted_key>& scattered() noexcept { return scattered_; }

 private:
  static constexpr std::size_t block = 512;

  void place_block() {
    const partition_count starting_count = totals_.front().count;
    for (totals& sum : totals_) {
      std::vector<std::int32_t>& answers = &sum == totals_.data() ? start_ : grown_;
      asked_->partition(keys_, sum.count, answers);
      relocation moved;
      for (std::size_t at = 0; at < keys_.size(); ++at) {
        const partition_id answer(answers[at]);
        sum.add(answer, records_[at]);
        moved.add({.from = partition_id(start_[at]), .to = answer}, records_[at], starting_count);
      }
      sum.moved += moved;
    }
    keys_.clear();
    records_.clear();
  }

  const instance* asked_;
  std::vector<totals> totals_;
  std::vector<counted_key> scattered_;
  std::vector<keyway_key> keys_;
  std::vector<std::uint64_t> records_;
  std::vector<std::int32_t> start_;
  std::vector<std::int32_t> grown_;
};

// Past about a million records, one stretch is simulated and multiplied. It is a whole number of
// rotations, and of sticky's default runs where that stays cheap, so that even stays even.
void simulate(instance& asked, counted_key load, totals& sum) {
  const std::uint64_t count = sum.count.unsigned_value();
  const std::uint64_t cycle = count * (count <= 40'000 ? 100 : 1);
  const std::uint64_t stretch = ((1'000'000 / cycle) + 1) * cycle;
  const auto send = [&](std::uint64_t records, std::uint64_t each_stands_for) {
    for (std::uint64_t sent = 1; sent <= records; ++sent) {
      if (sent % simulated_records_per_ms == 0) asked.advance_clock(1);
      sum.add(asked.partition(load.key, sum.count), each_stands_for);
    }
  };
  if (load.records >= stretch) send(stretch, load.records / stretch);
  send(load.records % stretch, 1);
}

key_worker place_keys(const instance& asked, std::span<const partition_count> counts,
                      const key_table& keys, unsigned threads) {
  constexpr std::uint64_t max_counters = 16'000'000;
  std::uint64_t counters = 0;
  for (const partition_count count : counts) counters += count.unsigned_value();
  threads = static_cast<unsigned>(std::clamp<std::uint64_t>(max_counters / counters, 1, threads));

  std::vector<key_worker> workers(threads, key_worker(asked, counts));
  std::atomic<std::size_t> next_shard = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    for (std::size_t shard = next_shard++; shard < keys.shard_count(); shard = next_shard++) {
      workers[thread].add(keys.shard(shard));
    }
  });
  for (const key_worker& other : std::span(workers).subspan(1)) workers.front().merge(other);
  return std::move(workers.front());
}

}  // namespace

scenario tally_keys(const partitioner& source, std::span<const partition_count> counts,
                    const key_table& keys, const stream_summary& stream, unsigned threads) {
  const instance asked(source);
  const bool keyed = !source.ignores_keys();
  key_worker sums = keyed ? place_keys(asked, counts, keys, threads) : key_worker(asked, counts);
  std::vector<counted_key>& homeless = sums.scattered();
  // Sorted, so that the result does not depend on how the threads ran.
  std::ranges::sort(homeless, {}, [](const counted_key& load) { return load.key.text(); });
  homeless.push_back({key_view(), keyed ? stream.null_keys : stream.records});

  scenario result{.partitioner = source.spec(), .placements = {}};
  for (totals& sum : sums.by_count()) {
    sum.refused.throw_if_any(source, asked, sum.count);
    instance simulated(source);
    for (const counted_key& load : homeless) simulate(simulated, load, sum);
    sum.refused.throw_if_any(source, simulated, sum.count);

    placement row{.records_per_partition = std::move(sum.records), .moved = {}, .hottest_keys = {}};
    if (keyed && !result.placements.empty()) row.moved = sum.moved;
    for (const hot_key& hot : stream.hottest) {
      const key_view key(hot.key);
      auto& home = row.hottest_keys.emplace_back();
      if (keyed && !asked.scatters(key)) home = asked.partition(key, sum.count);
    }
    result.placements.push_back(std::move(row));
  }
  return result;
}

}  // namespace keyway
