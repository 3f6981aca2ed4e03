#include "analysis/planner.hpp"

#include <atomic>
#include <deque>

#include "analysis/hottest_keys.hpp"
#include "analysis/key_table.hpp"
#include "analysis/key_tally.hpp"
#include "analysis/parallel.hpp"
#include "analysis/record_tally.hpp"

namespace keyway {
namespace {

bool needs_every_record(const partitioner& source) noexcept {
  return !source.key_decides() && !source.ignores_keys();
}

// The partitioners that need every record, in the input's order.
struct record_followers {
  key_index keys;
  std::deque<record_tally> tallies;

  void add(const key_batch& batch) {
    for (std::size_t row = 0; row < batch.keys.size(); ++row) {
      const key_id id = keys.add(batch.keys[row], batch.count(row));
      for (record_tally& tally : tallies) {
        for (std::uint64_t left = batch.count(row); left > 0; --left)
          tally.add(id, batch.keys[row]);
      }
    }
  }
};

stream_summary count_keys(key_source& keys, const plan_request& request, key_table& table,
                          record_followers& followers) {
  const bool in_order = !followers.tallies.empty();
  std::atomic<std::uint64_t> records = 0;
  std::atomic<std::uint64_t> null_keys = 0;
  run_in_parallel(in_order ? 1 : request.threads, [&](unsigned thread, const keep_going& goes_on) {
    key_table::writer writer(table);
    for (key_batch batch; goes_on() && keys.next(batch);) {
      const std::uint64_t before = writer.records();
      writer.add(batch);
      if (in_order) followers.add(batch);
      records += writer.records() - before;
      if (thread == 0) request.on_progress(records);
    }
    null_keys += writer.null_keys();
  });
  keys.finish();

  hottest_keys hottest;
  std::uint64_t distinct_keys = 0;
  for (std::size_t shard = 0; shard < table.shard_count(); ++shard) {
    distinct_keys += table.shard(shard).size();
    table.shard(shard).for_each(
        [&](key_view key, std::uint64_t count) { hottest.offer(key.text(), count); });
  }
  return {.records = records,
          .null_keys = null_keys,
          .distinct_keys = distinct_keys,
          .hottest = hottest.keys()};
}

}  // namespace

plan_result plan(key_source& keys, const plan_request& request) {
  record_followers followers;
  for (const partitioner& source : request.partitioners) {
    if (needs_every_record(source)) followers.tallies.emplace_back(source, request.counts);
  }
  key_table table(request.threads);
  plan_result result{.stream = count_keys(keys, request, table, followers), .scenarios = {}};

  auto tally = followers.tallies.begin();
  for (const partitioner& source : request.partitioners) {
    result.scenarios.push_back(
        needs_every_record(source)
            ? (tally++)->finish(followers.keys, result.stream)
            : tally_keys(source, request.counts, table, result.stream, request.threads));
  }
  return result;
}

}  // namespace keyway
