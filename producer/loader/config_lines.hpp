#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "loader/partitioner.hpp"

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

// A client's lines as printable text, or a comment on why there are none.
[[nodiscard]] std::string properties_text(const std::optional<std::vector<std::string>>& lines,
                                          std::string_view indent = "");

// For a terminal, with a heading and the cautions.
[[nodiscard]] std::string producer_config_text(const std::string& spec, const config_lines& config);

[[nodiscard]] json config_fields(const config_lines& config);

}  // namespace keyway
