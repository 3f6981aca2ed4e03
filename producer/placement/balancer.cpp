#include "placement/balancer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "loader/stepped.hpp"

namespace keyway {
namespace {

// The promise is 1.1 times an old partition's share at the base. The rest is a margin, so that a
// count of real keys stays within the promise too.
constexpr double most_unseen_ratio = 1.09;

// A step leaves at least half of the remaining room for later steps.
std::size_t moves_with_room(const elastic_steps& earlier, partition_count to) {
  const std::size_t longest_move = to.value() <= 100 ? 18 : 20;
  const std::size_t wanted = std::max(3900U, 150 * to.unsigned_value());
  const std::size_t room = (max_steps_size - std::min(earlier.text().size() + 16, max_steps_size));
  return std::min(wanted, room / 2) / longest_move;
}

placement_request run_of_balancer(placement_request run, const partitioner& start,
                                  std::vector<partition_count> counts) {
  counts.insert(counts.begin(), run.starting_count());
  run.candidates = {{run.today(), {counts.front()}}, {start, counts}};
  return run;
}

void add_to_each(std::vector<std::uint64_t>& sums, const std::vector<std::uint64_t>& more) {
  std::ranges::transform(sums, more, sums.begin(), std::plus());
}

}  // namespace

std::optional<std::string> obstacle_to_balance(const partitioner& start, partition_count to) {
  if (to.value() > max_balanced_partitions) {
    return fmt::format("keyway balances up to {} partitions: give a lower count, or use elastic",
                       max_balanced_partitions);
  }
  const elastic_steps earlier = steps_of(start);
  if (earlier.steps.size() < max_steps && moves_with_room(earlier, to) >= to.unsigned_value())
    return std::nullopt;
  return "the partitioner's steps have no room for another: grow with the steps that it has";
}

balancer::balancer(const partitioner& start, const placement_request& run,
                   const std::vector<partition_count>& counts)
    : run_(run_of_balancer(run, start, counts)),
      slots_(start, run.starting_count()),
      workers_(std::clamp<std::size_t>(run.memory >> 28U, 1, run.threads)),
      ruled_tally_(run_.candidates.back(), run_, 1),
      order_(std::ranges::max(counts).unsigned_value(), run.memory) {}

void balancer::add(unsigned thread, std::span<const counted_key> keys) {
  worker& own = workers_[thread % workers_.size()];
  const std::lock_guard lock(own.mutex);
  own.cells.resize(slots_.cell_count());
  std::vector<counted_key> ruled;
  // The cells are found first, so that their cache misses overlap.
  std::vector<cell_totals*> cells(keys.size());
  slots_.for_each_word(
      keys.size(), [&](std::size_t at) { return keys[at].key; },
      [&](std::size_t at, std::uint64_t word) {
        __builtin_prefetch(cells[at] = &own.cells[slots_.cell_of(word)]);
      },
      [&](std::size_t at) { ruled.push_back(keys[at]); });
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (cells[at] == nullptr) continue;
    cells[at]->size += keys[at].size;
    cells[at]->keys += keys[at].stands_for;
  }
  if (!ruled.empty()) ruled_tally_.add(0, ruled);
}

void balancer::add_order(const key_batch& batch) {
  if (!batch.counts.empty()) has_counts_ = true;
  if (has_counts_) return;
  const std::uint64_t stride = stride_;
  const std::size_t first = order_sample::first_kept(batch.number, stride);
  std::vector<order_sample::row> rows((batch.keys.size() + stride - 1 - first) / stride);
  std::size_t size = 0;
  slots_.for_each_word(
      rows.size(), [&](std::size_t at) { return batch.keys[first + (at * stride)]; },
      [&](std::size_t at, std::uint64_t word) {
        const std::size_t row = first + (at * stride);
        const std::uint64_t load = run_.weighs_bytes ? batch.bytes[row] : 1;
        rows[size++] = {
            .place = order_sample::place_of(batch.number, row),
            .key = word,
            .load = static_cast<std::uint32_t>(std::min<std::uint64_t>(load, UINT32_MAX))};
      },
      [](std::size_t /*skipped*/) {});
  const std::lock_guard lock(order_mutex_);
  order_.add(std::span(rows).first(size));
  stride_ = order_.stride();
}

void balancer::set_order(const order_sample& sample, const key_index& keys) {
  const large_vector<order_sample::row>& given = sample.rows();
  large_vector<order_sample::row> rows;
  slots_.for_each_word(
      given.size(), [&](std::size_t at) { return keys.key(static_cast<key_id>(given[at].key)); },
      [&](std::size_t at, std::uint64_t word) {
        rows.push_back({.place = given[at].place,
                        .key = word,
                        .load = run_.weighs_bytes ? given[at].load : 1});
      },
      [](std::size_t /*skipped*/) {});
  halves_.emplace(std::move(rows), slots_, true);
}

void balancer::finish(const stream_summary& stream) {
  large_vector<cell_totals>& cells = workers_.front().cells;
  cells.resize(slots_.cell_count());
  for (; workers_.size() > 1; workers_.pop_back()) {
    for (std::size_t at = 0; at < workers_.back().cells.size(); ++at) {
      cells[at].size += workers_.back().cells[at].size;
      cells[at].keys += workers_.back().cells[at].keys;
    }
  }
  for (const cell_totals& cell : cells) cell_loads_.push_back(cell.size.load);
  stream_ = stream;
  keyless_ = key_tally(run_.candidates.back(), run_, 1).finish(stream);
  ruled_ = ruled_tally_.finish({});
  if (!halves_ && !has_counts_) halves_.emplace(std::move(order_).take_rows(), slots_, false);
}

fit_problem balancer::problem_at(std::size_t row) const {
  const std::int32_t from = run_.starting_count().value();
  const placement& ruled = ruled_.placements[row];
  fit_problem problem{.cells = cell_loads_,
                      .cells_each = slots_.cells_each(),
                      .fixed = {},
                      .open = {},
                      .unseen = unseen_shares(slots_.steps(), from),
                      .most_unseen = most_unseen_ratio / slots_.steps().base,
                      .most_moves = moves_with_room(slots_.steps(), ruled.count())};
  // Keyless records even out in time, so the fit must not make up for the runs of one simulation.
  const double keyless = static_cast<double>(stream_.keyless.load) / ruled.count().value();
  for (const std::uint64_t load : ruled.loads())
    problem.fixed.push_back(static_cast<double>(load) + keyless);
  problem.open.resize(static_cast<std::size_t>(ruled.count().value() - from));
  std::iota(problem.open.begin(), problem.open.end(), from);
  for (const rule_text& rule : start().rules("pin")) {
    for (const std::int32_t partition : rule.partitions) std::erase(problem.open, partition);
  }
  return problem;
}

void balancer::add_cells(const planned_step& step, balanced_growth& growth) const {
  placement& placed = growth.placed;
  const std::vector<std::int32_t> targets = slots_.targets_in(step);
  std::vector<std::uint64_t> keyed(placed.count().unsigned_value());
  relocation moved;
  growth.figures.given_up.resize(static_cast<std::size_t>(step.from));
  for (std::size_t at = 0; at < targets.size(); ++at) {
    const cell_totals& cell = workers_.front().cells[at];
    const auto target = static_cast<std::size_t>(targets[at]);
    placed.records_per_partition[target] += cell.size.records;
    keyed[target] += cell.size.load;
    if (targets[at] < step.from) continue;
    placed.arrived_per_partition[target] += cell.size.records;
    growth.figures.given_up[at / slots_.cells_each()] += cell.size.load;
    moved += {.keys = cell.keys, .records = cell.size.records};
  }
  if (run_.weighs_bytes) add_to_each(placed.bytes_per_partition, keyed);
  placed.busiest_keyed_load = std::max(placed.busiest_keyed_load, std::ranges::max(keyed));
  for (std::optional<relocation>* sum : {&placed.moved, &placed.moved_from_today}) {
    if (*sum) **sum += moved;
  }
}

balanced_growth balancer::fit(partition_count to) const {
  const std::vector<partition_count>& counts = run_.candidates.back().counts;
  const auto row = static_cast<std::size_t>(std::ranges::find(counts, to) - counts.begin());
  const fit_problem problem = problem_at(row);
  elastic_steps steps = slots_.steps();
  const planned_step& step = steps.steps.emplace_back(fit_step(problem));

  balanced_growth growth{
      .source = with_steps(start(), steps),
      .placed = ruled_.placements[row],
      .figures = {.unseen_share = std::ranges::max(unseen_shares(steps, to.value()))}};
  add_to_each(growth.placed.records_per_partition, keyless_.placements[row].records_per_partition);
  add_to_each(growth.placed.bytes_per_partition, keyless_.placements[row].bytes_per_partition);
  add_cells(step, growth);
  const instance placer(growth.source);
  for (const hot_key& hot : stream_.hottest) {
    const key_view key(hot.key);
    auto& home = growth.placed.hottest_keys.emplace_back();
    if (!placer.scatters(key)) home = placer.partition(key, to);
  }
  const double mean = static_cast<double>(stream_.total.load) / to.value();
  if (mean > 0) growth.figures.least_skew = std::max(1.0, least_busiest_load(problem) / mean);
  if (halves_) growth.figures.holdout = halves_->judge(problem);
  for (std::int32_t partition = step.from; partition < step.to; ++partition) {
    if (!std::ranges::binary_search(problem.open, partition))
      growth.figures.reserved.push_back(partition);
  }
  return growth;
}

balanced_growth fit_growth(const partitioner& source, growth_step step, counted_sample sample) {
  const std::optional<partitioner> start = start_of_step(source, step.from);
  if (!start) throw std::invalid_argument(no_start_text(source));
  if (const auto obstacle = obstacle_to_balance(*start, step.to))
    throw std::invalid_argument("--balance: " + *obstacle);
  stream_summary stream;
  for (const counted_key& each : sample.keys) {
    stream.total += each.size;
    if (each.key.is_null()) stream.keyless += each.size;
  }
  std::erase_if(sample.keys, [](const counted_key& each) { return each.key.is_null(); });
  balancer fitter(*start,
                  {.candidates = {{*start, {step.from}}}, .weighs_bytes = sample.weighs_bytes},
                  {step.to});
  fitter.add(0, sample.keys);
  if (sample.order != nullptr) fitter.set_order(*sample.order, *sample.index);
  fitter.finish(stream);
  return fitter.fit(step.to);
}

}  // namespace keyway
