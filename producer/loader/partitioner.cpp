#include "loader/partitioner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "loader/instance.hpp"
#include "loader/search.hpp"

namespace keyway {

partitioner::partitioner(const std::string& spec, std::optional<partition_count> starting_count)
    : spec_(partitioner_spec::parse(spec)), library_(find_library(spec_.name).string()) {
  try {
    complete_options(starting_count);
    traits_ = instance(*this).traits();
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format("partitioner \"{:.200}\": {}", spec, failure.what()));
  }
}

std::vector<rule_text> partitioner::rules(std::string_view only) const {
  std::vector<rule_text> all;
  for (const std::string_view name : {"pin", "spread"}) {
    const auto text = options().find(name);
    if (is_keyed_name(spec_.name) && text != options().end() && (only.empty() || only == name))
      std::ranges::move(parse_rules(text->second), std::back_inserter(all));
  }
  return all;
}

partition_count partitioner::count_for_rules() const {
  std::int32_t highest = 0;
  for (const rule_text& rule : rules())
    highest = std::max(highest, std::ranges::max(rule.partitions));
  return partition_count(highest + 1);
}

partitioner partitioner::held() const {
  partitioner copy = *this;
  copy.is_held_ = !rules().empty();
  return copy;
}

partitioner partitioner::for_growth(partition_count from, partition_count to) const {
  const partition_count needed = count_for_rules();
  return needed > from && needed <= to ? held() : *this;
}

void partitioner::complete_options(std::optional<partition_count> starting_count) {
  const option_table table(library_.plugin());
  for (const keyway_option& row : table.rows()) {
    if ((row.flags & KEYWAY_OPTION_STARTING_COUNT) != 0 && starting_count) {
      spec_.options.emplace(row.name, std::to_string(starting_count->value()));
    }
    if ((row.flags & KEYWAY_OPTION_EXPLICIT) != 0 && row.default_value != nullptr) {
      spec_.options.emplace(row.name, row.default_value);
    }
  }
  for (const auto& [name, value] : spec_.options) {
    try {
      table.check(name, value);
    } catch (const std::invalid_argument& failure) {
      throw std::invalid_argument(fmt::format("{:.60}={:.60}: {}", name, value, failure.what()));
    }
  }
  for (const keyway_option& row : table.rows()) {
    if ((row.flags & KEYWAY_OPTION_REQUIRED) != 0 && !spec_.options.contains(row.name)) {
      throw std::invalid_argument(fmt::format("it needs {0}, as in {1}:{0}=VALUE. {2}", row.name,
                                              spec_.name, row.help == nullptr ? "" : row.help));
    }
  }
}

}  // namespace keyway
