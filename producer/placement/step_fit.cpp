#include "placement/step_fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "placement/packing.hpp"

namespace keyway {
namespace {

// A partition's heavy cells move one by one. Its light cells move in runs, which take the keys that
// were never seen along with them.
struct old_partition {
  std::vector<slot_piece> heavy;        // The heaviest is first.
  std::vector<std::uint32_t> light;     // These cells have load, and are in order.
  std::vector<double> light_before{0};  // This sums the light cells before each, and then all.
};

std::vector<double> loads_before_step(const fit_problem& problem) {
  std::vector<double> loads = problem.fixed;
  for (std::size_t at = 0; at < problem.old_count(); ++at) {
    const std::span cells = problem.cells_of(at);
    loads[at] += static_cast<double>(std::reduce(cells.begin(), cells.end()));
  }
  return loads;
}

// Returns the lowest level at which the old partitions' excess fits into the open partitions. A
// heavy cell above the level needs a partition to itself, and so counts as just the level.
double lowest_level(const fit_problem& problem, const std::vector<double>& loads,
                    std::span<const old_partition> partitions = {}) {
  const auto fits = [&](double level) {
    double room = 0;
    for (const std::int32_t at : problem.open)
      room += std::max(0.0, level - loads[static_cast<std::size_t>(at)]);
    for (std::size_t at = 0; at < problem.old_count(); ++at) {
      double excess = loads[at] - std::max(level, problem.fixed[at]);
      if (!partitions.empty()) {
        for (const slot_piece& cell : partitions[at].heavy)
          excess -= std::max(0.0, cell.load - level);
      }
      room -= std::max(0.0, excess);
    }
    return room >= 0;
  };
  double low = 0;
  double high = std::ranges::max(loads);
  for (int round = 0; round < 50; ++round) {
    const double middle = (low + high) / 2;
    (fits(middle) ? high : low) = middle;
  }
  return high;
}

class step_fitter {
 public:
  // Each step of `coarseness` doubles the size of the pieces, and so shortens the spec.
  step_fitter(const fit_problem& problem, int coarseness)
      : problem_(&problem),
        loads_(loads_before_step(problem)),
        mean_(std::reduce(loads_.begin(), loads_.end()) / static_cast<double>(loads_.size())),
        grain_(std::ldexp(mean_ / 512, coarseness)),
        least_heavy_(std::size_t{8} >> std::min(coarseness, 4)) {
    for (std::size_t at = 0; at < problem.old_count(); ++at) partitions_.push_back(divide(at));
  }

  // Keys cannot be divided, and new partitions take only so many unseen keys. So the lowest level
  // may be out of reach, and aiming a little higher then gives a better result.
  [[nodiscard]] std::vector<slot_move> best_moves() const {
    const double lowest = lowest_level(*problem_, loads_, partitions_);
    packing best = pack(lowest);
    for (int tries = 0; tries < 18; ++tries) {
      const double level = lowest * (1 + (0.003 * std::pow(1.5, tries)));
      if (is_within(best, level)) break;
      if (packing tried = pack(level); tried.is_better_than(best)) best = std::move(tried);
    }
    return best.moves();
  }

 private:
  [[nodiscard]] slot_piece piece_of(std::size_t home, std::uint32_t first, std::uint32_t last,
                                    double load) const {
    return {.home = home,
            .first = first,
            .last = last,
            .load = load,
            .unseen = problem_->unseen[home] * (last - first + 1) / problem_->cells_each};
  }

  [[nodiscard]] old_partition divide(std::size_t home) const {
    const std::span cells = problem_->cells_of(home);
    old_partition divided;
    for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
      const auto load = static_cast<double>(cells[cell]);
      if (load > grain_) divided.heavy.push_back(piece_of(home, cell, cell, load));
    }
    std::ranges::stable_sort(divided.heavy, std::greater(), &slot_piece::load);
    while (divided.heavy.size() > least_heavy_ && divided.heavy.back().load < 32 * grain_)
      divided.heavy.pop_back();
    std::vector<std::uint64_t> light(cells.begin(), cells.end());
    for (slot_piece& piece : divided.heavy) {
      piece.is_heavy = true;
      light[piece.first] = 0;
    }
    for (std::uint32_t cell = 0; cell < light.size(); ++cell) {
      if (light[cell] == 0) continue;
      divided.light.push_back(cell);
      divided.light_before.push_back(divided.light_before.back() +
                                     static_cast<double>(light[cell]));
    }
    return divided;
  }

  // Returns true if only the cells and fixed loads that must be above the level are above it.
  [[nodiscard]] bool is_within(const packing& packed, double level) const {
    const auto is_above = [&](double load) { return load > level; };
    auto unavoidable = std::ranges::count_if(problem_->fixed, is_above);
    for (const old_partition& each : partitions_)
      unavoidable += std::ranges::count_if(each.heavy, is_above, &slot_piece::load);
    return std::ranges::count_if(packed.loads(), is_above) <= unavoidable;
  }

  // A dominant key stays where it is, and the other keys leave it. That moves fewer records.
  [[nodiscard]] double goal_of(std::size_t home, double level) const {
    const std::vector<slot_piece>& heavy = partitions_[home].heavy;
    const bool keeps_dominant = !heavy.empty() && heavy.front().load > level &&
                                problem_->fixed[home] <= std::ranges::min(problem_->fixed) + grain_;
    return keeps_dominant ? problem_->fixed[home] + heavy.front().load : level;
  }

  void shed_heavy_cells(packing& packed, double level) const {
    std::vector<slot_piece> shed;
    for (std::size_t home = 0; home < partitions_.size(); ++home) {
      const double goal = goal_of(home, level);
      double excess = loads_[home] - goal;
      for (const slot_piece& cell : partitions_[home].heavy) {
        const bool is_dominant = goal > level && &cell == partitions_[home].heavy.data();
        if (is_dominant || cell.load > excess + (grain_ / 2)) {
          packed.add(cell, home);
          continue;
        }
        excess -= cell.load;
        shed.push_back(cell);
      }
    }
    std::ranges::stable_sort(shed, std::greater(), &slot_piece::load);
    for (const slot_piece& cell : shed) {
      const std::size_t target = packed.lightest_open(1).front();
      packed.add(cell, cell.unseen <= packed.unseen_room(target) ? target : cell.home);
    }
  }

  // Takes the longest run from the light cell `next` on that is within both limits.
  [[nodiscard]] std::optional<slot_piece> take_run(std::size_t home, std::size_t& next, double load,
                                                   double unseen) const {
    const old_partition& source = partitions_[home];
    const auto run_to = [&](std::size_t last) {
      return piece_of(home, source.light[next], source.light[last],
                      source.light_before[last + 1] - source.light_before[next]);
    };
    const std::span rest = std::span(source.light).subspan(next);
    const auto end = std::ranges::partition_point(rest, [&](const std::uint32_t& cell) {
      const slot_piece run = run_to(static_cast<std::size_t>(&cell - source.light.data()));
      return run.load <= load && run.unseen <= unseen;
    });
    if (end == rest.begin()) return std::nullopt;
    const auto taken = static_cast<std::size_t>(end - rest.begin());
    const slot_piece run = run_to(next + taken - 1);
    next += taken;
    return run;
  }

  void shed_light_cells(packing& packed, std::size_t home, double level) const {
    const old_partition& source = partitions_[home];
    const double goal = goal_of(home, level);
    std::size_t next = 0;
    for (const std::size_t target : packed.lightest_open(SIZE_MAX)) {
      const double excess = packed.loads()[home] - goal;
      const double room = level - packed.loads()[target];
      if (excess <= 0 || room < std::min(excess, grain_)) break;
      const double load = std::min(excess, room) + (grain_ / 4);
      if (const auto run = take_run(home, next, load, packed.unseen_room(target)))
        packed.add(*run, target);
    }
    // The search gets runs of doubling sizes to adjust the result with.
    for (int size = 0; size < 10 && next < source.light.size(); ++size) {
      const double one_cell = source.light_before[next + 1] - source.light_before[next];
      if (const auto run = take_run(home, next, std::max(one_cell, std::ldexp(grain_, size)), 1))
        packed.add(*run, home);
    }
  }

  [[nodiscard]] packing pack(double level) const {
    packing packed(*problem_, loads_, grain_ / 2);
    shed_heavy_cells(packed, level);
    std::vector<std::size_t> homes(partitions_.size());
    std::iota(homes.begin(), homes.end(), std::size_t{0});
    std::ranges::stable_sort(homes, std::greater(),
                             [&](std::size_t home) { return packed.loads()[home]; });
    for (const std::size_t home : homes) shed_light_cells(packed, home, level);
    packed.improve();
    return packed;
  }

  const fit_problem* problem_;
  std::vector<double> loads_;
  double mean_;
  double grain_;             // No lighter cell counts as heavy.
  std::size_t least_heavy_;  // A partition has this many heavy cells, if enough exceed the grain.
  std::vector<old_partition> partitions_;
};

}  // namespace

planned_step fit_step(const fit_problem& problem) {
  planned_step step{.from = static_cast<std::int32_t>(problem.old_count()),
                    .to = static_cast<std::int32_t>(problem.fixed.size())};
  // In the end, pieces are so large that none is worth moving.
  const bool has_load = std::ranges::max(problem.cells) > 0;
  for (int coarseness = 0; has_load && !problem.open.empty(); ++coarseness) {
    step.moves = step_fitter(problem, coarseness).best_moves();
    if (step.moves.size() <= problem.most_moves) break;
  }
  return step;
}

double least_busiest_load(const fit_problem& problem) {
  return std::max({static_cast<double>(std::ranges::max(problem.cells)),
                   std::ranges::max(problem.fixed),
                   lowest_level(problem, loads_before_step(problem))});
}

}  // namespace keyway
