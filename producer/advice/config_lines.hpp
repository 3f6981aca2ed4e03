#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advice/plan_row.hpp"

namespace keyway {

// Lines of a properties file, of which a client may need none.
struct config_lines {
  std::vector<std::string> librdkafka;
  std::optional<std::vector<std::string>> java;  // none for a library that is not keyway's
  std::vector<std::string> cautions;
};

// A client's own setting where that is enough, and otherwise the library and its options.
[[nodiscard]] config_lines config_for(const partitioner& source,
                                      const std::optional<std::string>& given_topic);
[[nodiscard]] config_lines config_for(const plan_row& row,
                                      const std::optional<std::string>& given_topic);

}  // namespace keyway
