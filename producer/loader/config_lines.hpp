// Writes the producer properties that select a partitioner, for librdkafka and for Java.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// These are lines for a properties file. A client needs none for its default partitioner.
struct config_lines {
  std::vector<std::string> librdkafka;
  std::optional<std::vector<std::string>> java;  // Java cannot load a third-party library.
  std::vector<std::string> cautions;
};

// Uses a client's own setting where that is enough, and otherwise the library and its options.
[[nodiscard]] config_lines config_for(const partitioner& source,
                                      const std::optional<std::string>& topic_name);

// Returns a client's lines as printable text, or a comment that says why there are none.
[[nodiscard]] std::string properties_text(const std::optional<std::vector<std::string>>& lines,
                                          std::string_view indent = "");

// Formats both clients' lines for a terminal, with a heading and the cautions.
[[nodiscard]] std::string producer_config_text(const std::string& spec, const config_lines& config);

[[nodiscard]] json config_fields(const config_lines& config);

}  // namespace keyway
