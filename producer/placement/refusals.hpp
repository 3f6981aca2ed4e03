// Counts the records to which a partitioner gave no valid partition.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>

#include "loader/instance.hpp"

namespace keyway {

struct refusals {
  std::uint64_t records = 0;
  partition_id an_answer = no_partition;

  void add(partition_id answer, std::uint64_t count) noexcept {
    records += count;
    if (count > 0) an_answer = answer;
  }

  void throw_if_any(const partitioner& source, const instance& placer,
                    partition_count count) const {
    if (records == 0) return;
    throw std::runtime_error(fmt::format("{:.200} failed {} record{} at {} partitions: {}",
                                         source.spec(), records, records == 1 ? "" : "s",
                                         count.value(), placer.explain(an_answer, count)));
  }
};

// A simulated producer sends at this pace, which matters to partitioners that read the clock.
inline constexpr std::uint64_t simulated_records_per_ms = 100;

}  // namespace keyway
