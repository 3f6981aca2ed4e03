#include "loader/partitioner.hpp"

#include <fmt/core.h>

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
