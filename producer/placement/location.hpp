// Finds the partition that one partitioner gives one key.
#pragma once

#include <optional>
#include <string>

#include "loader/instance.hpp"

namespace keyway {

struct location {
  std::string partitioner;
  // This is empty if the key does not decide, or the record fails.
  std::optional<partition_id> partition;
  std::string failure;  // This says why the record fails, if it does.
};

[[nodiscard]] location locate(const partitioner& source, const instance& placer, key_view key,
                              partition_count count);

}  // namespace keyway
