#include "options/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace keyway {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_misspelling(std::string_view typed, std::string_view name) {
  return typed != name && typed.size() <= name.size() + 2 && edit_distance(typed, name) <= 2;
}

std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string_view start = typed.substr(0, 100);
  const std::string_view nearest = *std::ranges::min_element(
      names, {}, [&](std::string_view name) { return edit_distance(start, name); });
  std::string remedy = "did you mean " + std::string(nearest) + "? Choose from ";
  for (const std::string_view& name : names) {
    remedy.append(&name == names.data() ? "" : ", ").append(name);
  }
  return remedy;
}

}  // namespace keyway
