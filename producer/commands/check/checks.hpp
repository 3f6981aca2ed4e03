// Checks any partitioner against the contract in keyway/plugin.h.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

// A warning is about quality, which a partitioner may trade away on purpose.
enum class outcome : std::uint8_t { passed, not_claimed, warning, failed };

struct finding {
  outcome result;
  std::string detail;
};

struct contract_check {
  const char* name;
  // `count` is the partition count that the partitioner is meant for.
  finding (*run)(const partitioner& subject, partition_count count);
};

[[nodiscard]] std::span<const contract_check> contract_checks() noexcept;

// Returns seeded, distinct numbers of up to ten digits, which even a partitioner for ids accepts.
[[nodiscard]] std::vector<std::string> numeric_keys(std::size_t count);

}  // namespace keyway
