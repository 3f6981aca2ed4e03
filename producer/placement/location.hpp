#pragma once

#include <optional>
#include <string>

#include "loader/instance.hpp"

namespace keyway {

// Where one key goes under one partitioner.
struct location {
  std::string partitioner;
  std::optional<partition_id> partition;  // none if the key does not decide, or the record fails
  std::string failure;                    // why the record fails, if it does
};

[[nodiscard]] location locate(const partitioner& source, const instance& asked, key_view key,
                              partition_count count);

}  // namespace keyway
