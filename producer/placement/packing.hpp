// Holds a trial arrangement of pieces of old partitions, and improves it by local search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "placement/step_fit.hpp"

namespace keyway {

// A piece moves as a whole. It is one heavy cell, or a run of cells without the heavy cells in it.
struct slot_piece {
  std::size_t home = 0;
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // This cell is included.
  double load = 0;
  double unseen = 0;
  bool is_heavy = false;
};

class packing {
 public:
  // `loads` are those before any move. Differences below `tolerance` are not worth a move.
  packing(const fit_problem& problem, std::vector<double> loads, double tolerance);

  // The piece's load is already counted at its home.
  void add(const slot_piece& piece, std::size_t holder);

  [[nodiscard]] const std::vector<double>& loads() const noexcept { return loads_; }
  [[nodiscard]] double unseen_room(std::size_t partition) const noexcept {
    return problem_->most_unseen - unseen_[partition];
  }
  // Returns the open partitions, with the lightest first.
  [[nodiscard]] std::vector<std::size_t> lightest_open(std::size_t most) const;

  // Exchanges pieces for as long as that makes some partition lighter, and none of the others as
  // heavy as that partition was.
  void improve();

  [[nodiscard]] bool is_better_than(const packing& other) const;
  [[nodiscard]] std::vector<slot_move> moves() const;

 private:
  static constexpr std::size_t none = SIZE_MAX;

  // One piece goes to `target`, which may pass one of its own pieces on to `onward`.
  struct exchange {
    double peak = 0;  // This is the highest load that results among those partitions.
    std::size_t piece = none;
    std::size_t target = none;
    std::size_t passed = none;
    std::size_t onward = none;
  };

  [[nodiscard]] bool accepts(std::size_t partition, const slot_piece& piece,
                             double freed) const noexcept;
  void consider(exchange tried, std::size_t lightest, exchange& best) const;
  [[nodiscard]] bool relieve(std::size_t partition);
  void hand_over(std::size_t piece, std::size_t target);

  const fit_problem* problem_;
  double tolerance_;
  std::vector<slot_piece> pieces_;
  std::vector<std::size_t> holders_;  // There is one for each piece.
  // The rest have an entry for each partition.
  std::vector<std::vector<std::size_t>> held_;
  std::vector<double> loads_;
  std::vector<double> unseen_;  // This counts only the pieces that have arrived.
};

}  // namespace keyway
