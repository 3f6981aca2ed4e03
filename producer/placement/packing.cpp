#include "placement/packing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

namespace keyway {

packing::packing(const fit_problem& problem, std::vector<double> loads, double tolerance)
    : problem_(&problem),
      tolerance_(tolerance),
      held_(loads.size()),
      loads_(std::move(loads)),
      unseen_(loads_.size()) {}

void packing::add(const slot_piece& piece, std::size_t holder) {
  held_[piece.home].push_back(pieces_.size());
  holders_.push_back(piece.home);
  pieces_.push_back(piece);
  if (holder != piece.home) hand_over(pieces_.size() - 1, holder);
}

void packing::hand_over(std::size_t piece, std::size_t target) {
  const std::size_t source = std::exchange(holders_[piece], target);
  std::erase(held_[source], piece);
  held_[target].push_back(piece);
  loads_[source] -= pieces_[piece].load;
  loads_[target] += pieces_[piece].load;
  unseen_[source] -= pieces_[piece].unseen;
  unseen_[target] += pieces_[piece].unseen;
}

std::vector<std::size_t> packing::lightest_open(std::size_t most) const {
  std::vector<std::size_t> open(problem_->open.begin(), problem_->open.end());
  const auto end = open.begin() + static_cast<std::ptrdiff_t>(std::min(most, open.size()));
  std::ranges::partial_sort(open, end, {},
                            [&](std::size_t at) { return std::pair(loads_[at], at); });
  open.erase(end, open.end());
  return open;
}

bool packing::accepts(std::size_t partition, const slot_piece& piece, double freed) const noexcept {
  if (partition < problem_->old_count()) return partition == piece.home;
  return piece.unseen <= unseen_room(partition) + freed;
}

void packing::consider(exchange tried, std::size_t lightest, exchange& best) const {
  const slot_piece& piece = pieces_[tried.piece];
  const std::size_t source = holders_[tried.piece];
  const double left = loads_[source] - piece.load;
  const double filled = loads_[tried.target] + piece.load;
  if (tried.target == source || left >= best.peak) return;
  tried.peak = std::max(left, filled);
  if (tried.peak < best.peak && accepts(tried.target, piece, 0)) best = tried;
  for (const std::size_t passed : held_[tried.target]) {
    const slot_piece& other = pieces_[passed];
    if (filled - other.load >= best.peak || !accepts(tried.target, piece, other.unseen)) continue;
    for (const std::size_t onward : {source, other.home, lightest}) {
      const bool is_swap = onward == source;
      const double peak =
          std::max({left, filled - other.load, (is_swap ? left : loads_[onward]) + other.load});
      // A second move must earn its place in the spec.
      if (onward != tried.target && peak + tolerance_ < best.peak &&
          accepts(onward, other, is_swap ? piece.unseen : 0))
        best = {peak, tried.piece, tried.target, passed, onward};
    }
  }
}

bool packing::relieve(std::size_t partition) {
  constexpr std::size_t most_partners = 16;
  const std::vector<std::size_t> partners = lightest_open(most_partners);
  exchange best{.peak = loads_[partition] - tolerance_};
  for (const std::size_t piece : held_[partition]) {
    consider({.piece = piece, .target = pieces_[piece].home}, partners.front(), best);
    for (const std::size_t partner : partners)
      consider({.piece = piece, .target = partner}, partners.front(), best);
  }
  if (best.piece == none) return false;
  hand_over(best.piece, best.target);
  if (best.passed != none) hand_over(best.passed, best.onward);
  return true;
}

void packing::improve() {
  constexpr int most_rounds = 40;
  std::vector<std::size_t> order(loads_.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  bool has_improved = true;
  for (int round = 0; round < most_rounds && std::exchange(has_improved, false); ++round) {
    std::ranges::sort(order, {}, [&](std::size_t at) { return std::pair(-loads_[at], at); });
    for (const std::size_t partition : order) has_improved = relieve(partition) || has_improved;
  }
}

bool packing::is_better_than(const packing& other) const {
  std::vector<double> own = loads_;
  std::vector<double> theirs = other.loads_;
  std::ranges::sort(own, std::greater());
  std::ranges::sort(theirs, std::greater());
  const auto [mine, its] = std::ranges::mismatch(
      own, theirs, [&](double left, double right) { return std::abs(left - right) <= tolerance_; });
  return mine != own.end() && *mine < *its;
}

std::vector<slot_move> packing::moves() const {
  const std::uint32_t width = slot_count / problem_->cells_each;
  std::set<std::pair<std::size_t, std::uint32_t>> heavy;
  for (const slot_piece& piece : pieces_) {
    if (piece.is_heavy) heavy.emplace(piece.home, piece.first);
  }
  std::vector<slot_move> parts;
  for (std::size_t at = 0; at < pieces_.size(); ++at) {
    const slot_piece& piece = pieces_[at];
    const auto add_part = [&](std::uint32_t first, std::uint32_t end) {
      if (holders_[at] == piece.home || first == end) return;
      parts.push_back({.source = static_cast<std::int32_t>(piece.home),
                       .first = first * width,
                       .last = (end * width) - 1,
                       .target = static_cast<std::int32_t>(holders_[at])});
    };
    std::uint32_t first = piece.first;
    for (auto hole = heavy.upper_bound({piece.home, first});
         hole != heavy.end() && *hole < std::pair(piece.home, piece.last); ++hole) {
      add_part(std::exchange(first, hole->second + 1), hole->second);
    }
    add_part(first, piece.last + 1);
  }
  std::ranges::sort(parts);
  std::vector<slot_move> joined;
  for (const slot_move& part : parts) {
    if (!joined.empty() && joined.back().source == part.source &&
        joined.back().target == part.target && joined.back().last + 1 == part.first) {
      joined.back().last = part.last;
    } else {
      joined.push_back(part);
    }
  }
  return joined;
}

}  // namespace keyway
