#include "strategies/step_tables.hpp"

#include <algorithm>
#include <map>

namespace keyway {

step_table::step_table(const planned_step& step) : step_(step) {
  // keyway fits no step beyond this count, and the pages of a far larger one would not fit in
  // memory.
  constexpr std::int32_t most_tabled = 512;
  if (step.to > most_tabled) return;
  std::vector<std::uint16_t> page_numbers;
  for (std::int32_t source = 0; source < step.from; ++source)
    page_numbers.insert(page_numbers.end(), runs, add_page(source));
  std::map<std::int32_t, std::uint16_t> whole_pages;
  for (const slot_move& move : step.moves) {
    for (std::size_t first = move.first; first <= move.last;) {
      const std::size_t end = std::min<std::size_t>(move.last, first | (page_size - 1)) + 1;
      std::uint16_t& page =
          page_numbers[(static_cast<std::size_t>(move.source) * runs) + (first / page_size)];
      if (end - first == page_size) {
        if (!whole_pages.contains(move.target)) whole_pages[move.target] = add_page(move.target);
        page = whole_pages[move.target];
      } else {
        if (page == move.source) page = add_page(move.source);
        std::fill_n(&pages_[(page * page_size) + (first % page_size)], end - first,
                    static_cast<std::uint16_t>(move.target));
      }
      first = end;
    }
  }
  for (std::size_t run = 0; run < page_numbers.size(); ++run)
    page_offsets_.push_back(
        static_cast<std::uint32_t>((page_numbers[run] - (run % runs)) * page_size));
}

std::uint16_t step_table::add_page(std::int32_t target) {
  pages_.insert(pages_.end(), page_size, static_cast<std::uint16_t>(target));
  return static_cast<std::uint16_t>((pages_.size() / page_size) - 1);
}

std::int32_t step_table::place_by_search(std::uint32_t slot, std::int32_t source,
                                         std::int32_t count) const noexcept {
  const auto move = std::ranges::lower_bound(
      step_.moves, (static_cast<std::uint64_t>(source) << slot_bits) | slot, {},
      [](const slot_move& each) { return each.place_of(each.last); });
  const bool is_moved = move != step_.moves.end() && move->source == source &&
                        move->first <= slot && move->target < count;
  return is_moved ? move->target : source;
}

std::int32_t step_tables::place(std::uint64_t word, std::int32_t home,
                                std::int32_t count) const noexcept {
  std::int32_t reached = base_;
  std::int32_t partition = home;
  const auto jump_to = [&](std::int32_t higher) {
    if (higher > reached) partition = jumped(word, partition, reached, higher);
  };
  for (const step_table& step : tables_) {
    if (count <= step.from()) break;
    jump_to(step.from());
    partition = step.place(word, partition, count);
    reached = step.to();
  }
  jump_to(count);
  return partition;
}

}  // namespace keyway
