#include "placement/place_keys.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "base/parallel.hpp"
#include "placement/key_tally.hpp"
#include "placement/key_writer.hpp"
#include "placement/record_tally.hpp"

namespace keyway {
namespace {

// Divides the memory between the keys and the sums for each partition.
struct memory_shares {
  explicit memory_shares(const placement_request& request) {
    std::size_t sums = 0;
    for (const candidate& each : request.candidates) {
      for (const partition_count count : each.counts) {
        sums += std::size_t{count.unsigned_value()} * (request.weighs_bytes ? 24 : 16);
      }
    }
    if (sums > request.memory / 2) {
      throw std::invalid_argument(fmt::format(
          "this many partitions need a --memory of {} MiB: raise it, or give fewer counts",
          (sums >> 19U) + 1));
    }
    workers = static_cast<unsigned>(
        std::clamp<std::size_t>(request.memory / 8 / sums, 1, request.threads));
    const std::size_t left = request.memory - (workers * sums);
    // The fixed part covers the program, its threads' buffers and the slack of huge pages. A
    // quarter of the rest is kept for tables that are being doubled.
    const std::size_t fixed = (24 + (20 * std::size_t{std::min(request.threads, 16U)})) << 20U;
    for_keys = (left - std::min(fixed, left / 2)) / 4 * 3;
  }

  unsigned workers;
  std::size_t for_keys;
};

using batch_visitor = std::function<void(const key_batch&)>;

stream_summary count_keys(key_source& keys, const placement_request& request, unsigned threads,
                          key_table& table, const batch_visitor& on_batch,
                          const block_visitor& on_evicted) {
  stream_summary stream;
  stream.weighs_bytes = request.weighs_bytes;
  std::mutex mutex;
  std::atomic<std::uint64_t> records = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& goes_on) {
    key_writer writer(table,
                      [&](std::span<const counted_key> block) { on_evicted(thread, block); });
    for (key_batch batch; goes_on() && keys.next(batch);) {
      const std::uint64_t before = writer.total().records;
      writer.add(batch);
      on_batch(batch);
      records += writer.total().records - before;
      if (thread == 0) request.on_progress(records);
    }
    writer.flush();
    const std::lock_guard lock(mutex);
    stream.total += writer.total();
    stream.keyless += writer.keyless();
  });
  keys.finish();
  table.finish(threads, on_evicted);

  std::vector<key_census> censuses(threads);
  table.for_each_in_parallel(threads, [&](unsigned thread, std::span<const counted_key> block) {
    censuses[thread].add(block);
  });
  for (const key_census& other : std::span(censuses).subspan(1)) censuses[0].add(other);
  censuses[0].describe(stream);
  stream.estimated = table.accuracy();
  return stream;
}

placement_result place_by_key(key_source& keys, const placement_request& request,
                              const memory_shares& memory, balancer* fitter) {
  std::deque<key_tally> tallies;
  for (const candidate& each : request.candidates)
    tallies.emplace_back(each, request, memory.workers);
  const block_visitor place = [&](unsigned thread, std::span<const counted_key> block) {
    for (key_tally& tally : tallies) tally.add(thread, block);
  };
  placement_result result;
  result.keys = std::make_unique<key_table>(request.threads, memory.for_keys, request.weighs_bytes);
  result.stream = count_keys(
      keys, request, request.threads, *result.keys,
      [&](const key_batch& batch) {
        if (fitter != nullptr) fitter->add_order(batch);
      },
      [&](unsigned thread, std::span<const counted_key> evicted) {
        place(thread, evicted);
        if (fitter != nullptr) fitter->add(thread, evicted);
      });
  result.keys->for_each_in_parallel(memory.workers, place);
  for (key_tally& tally : tallies) result.scenarios.push_back(tally.finish(result.stream));
  return result;
}

placement_result place_by_record(key_source& keys, const placement_request& request,
                                 const memory_shares& memory, balancer* fitter) {
  std::deque<record_tally> tallies;
  std::size_t runs = 0;
  for (const candidate& each : request.candidates) {
    tallies.emplace_back(each, request);
    runs += each.counts.size();
  }
  key_index index;
  const batch_visitor follow = [&](const key_batch& batch) {
    if (fitter != nullptr) fitter->add_order(batch);
    for (std::size_t row = 0; row < batch.keys.size(); ++row) {
      const volume size{.records = batch.count(row),
                        .load = batch.bytes.empty() ? batch.count(row) : batch.bytes[row]};
      const key_id id = index.add(batch.keys[row], size.records);
      for (record_tally& tally : tallies) tally.add(id, batch.keys[row], size);
    }
    if (index.bytes_used() + (8 * runs * index.size()) > memory.for_keys / 3 * 2) {
      throw std::invalid_argument(
          "the keys do not fit in --memory, and keyway cannot estimate for a partitioner that "
          "declares no trait: raise --memory, or plan on a sample");
    }
  };
  placement_result result;
  result.keys = std::make_unique<key_table>(1, SIZE_MAX, request.weighs_bytes);
  result.stream = count_keys(keys, request, 1, *result.keys, follow, {});
  for (const record_tally& tally : tallies) {
    result.scenarios.push_back(tally.finish(index, result.stream, tallies.front()));
  }
  return result;
}

}  // namespace

placement_result place_keys(key_source& keys, const placement_request& request, balancer* fitter) {
  const bool all_declare = std::ranges::all_of(request.candidates, [](const candidate& each) {
    return each.source.key_decides() || each.source.ignores_keys();
  });
  return (all_declare ? place_by_key : place_by_record)(keys, request, memory_shares(request),
                                                        fitter);
}

}  // namespace keyway
