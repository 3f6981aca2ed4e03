#include "placement/key_tally.hpp"

#include <algorithm>
#include <array>

#include "placement/scatter_simulation.hpp"

namespace keyway {

key_tally::key_tally(const candidate& planned, const placement_request& request, unsigned workers)
    : planned_(&planned),
      request_(&request),
      placer_(planned.source),
      todays_placer_(request.today()),
      workers_(workers) {
  for (const partition_count count : planned.counts) {
    counts_.push_back(count.value());
    for (worker& each : workers_)
      each.totals.emplace_back(count, request.starting_count(), request.weighs_bytes);
  }
}

void key_tally::add(unsigned thread, std::span<const counted_key> keys) {
  constexpr std::size_t most_scattered_bytes = 4U << 20U;
  if (planned_->source.ignores_keys()) {
    for (const counted_key& each : keys) note_unordered(each);
    return;
  }
  worker& own = workers_[thread % workers_.size()];
  const std::lock_guard lock(own.mutex);
  own.block.clear();
  for (const counted_key& each : keys) {
    if (placer_.scatters(each.key)) {
      note_unordered(each);
      own.scattered.push_back({std::string(each.key.text()), each.size});
      own.scattered_bytes += sizeof(scattered_key) + each.key.size();
    } else {
      own.block.add(each);
    }
  }
  if (own.scattered_bytes > most_scattered_bytes) simulate_scattered(own, {});

  const std::size_t size = own.block.keys.size();
  own.answers.resize(size * counts_.size());
  placer_.partition(own.block.keys, counts_, own.answers);
  const std::span<const std::int32_t> answers = own.answers;
  const std::span<const std::int32_t> today = todays_partitions(own);
  for (std::size_t row = 0; row < counts_.size(); ++row) {
    own.totals[row].add(own.block, {.here = answers.subspan(row * size, size),
                                    .at_start = answers.first(size),
                                    .today = today});
  }
}

bool key_tally::has_home_today(key_view key) const noexcept {
  return key_decides_today_ && !todays_placer_.scatters(key);
}

void key_tally::note_unordered(const counted_key& scattered) noexcept {
  if (has_home_today(scattered.key)) unordered_records_ += scattered.size.records;
}

std::span<const std::int32_t> key_tally::todays_partitions(worker& own) const {
  const std::span at_start = std::span(own.answers).first(own.block.keys.size());
  if (&planned_->source == &request_->today()) return at_start;
  const auto has_home = [&](const keyway_key& raw) { return has_home_today({raw.data, raw.size}); };
  const partition_count start = request_->starting_count();
  own.today.resize(at_start.size());
  if (std::ranges::all_of(own.block.keys, has_home)) {
    if (!own.today.empty())
      todays_placer_.partition(own.block.keys, std::array{start.value()}, own.today);
  } else {
    std::ranges::transform(own.block.keys, own.today.begin(), [&](const keyway_key& raw) {
      return has_home(raw) ? todays_placer_.partition({raw.data, raw.size}, start).value() : -1;
    });
  }
  return std::ranges::equal(own.today, at_start) ? at_start : own.today;
}

void key_tally::simulate_scattered(worker& own, volume keyless) {
  // The keys are sorted so that the result does not depend on how the threads ran.
  std::ranges::sort(own.scattered, {}, &scattered_key::key);
  std::vector<counted_key> loads{{key_view(), keyless}};
  for (const scattered_key& each : own.scattered) loads.push_back({key_view(each.key), each.size});
  const simulated_producers producers{.count = request_->producers,
                                      .know_sizes = request_->weighs_bytes,
                                      .first_seed = next_seed_.fetch_add(request_->producers)};
  for (partition_totals& totals : own.totals) {
    if (totals.refused().records == 0) simulate(planned_->source, producers, loads, totals);
  }
  own.scattered.clear();
  own.scattered_bytes = 0;
}

scenario key_tally::finish(const stream_summary& stream) {
  const partitioner& source = planned_->source;
  worker& all = workers_.front();
  for (; workers_.size() > 1; workers_.pop_back()) {
    for (std::size_t row = 0; row < counts_.size(); ++row)
      all.totals[row].merge(workers_.back().totals[row]);
    std::ranges::move(workers_.back().scattered, std::back_inserter(all.scattered));
  }
  for (const partition_totals& totals : all.totals)
    totals.refused().throw_if_any(source, placer_, totals.count());
  const bool keyed = !source.ignores_keys();
  simulate_scattered(all, keyed ? stream.keyless : stream.total);

  scenario result{.partitioner = source.spec(), .placements = {}};
  for (partition_totals& totals : all.totals) {
    placement row = totals.take();
    row.unordered_records = unordered_records_;
    if (!keyed || result.placements.empty()) row.moved.reset();
    if (!keyed || request_->today().ignores_keys()) row.moved_from_today.reset();
    for (const hot_key& hot : stream.hottest) {
      const key_view key(hot.key);
      auto& home = row.hottest_keys.emplace_back();
      if (keyed && !placer_.scatters(key)) home = placer_.partition(key, row.count());
    }
    result.placements.push_back(std::move(row));
  }
  return result;
}

}  // namespace keyway
