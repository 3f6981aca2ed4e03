// These flags say what `scan` looks for, and how records are decoded.
#pragma once

#include "cli/topic_flags.hpp"
#include "commands/scan/record_filter.hpp"

namespace keyway {

class search_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Refuses a field that a schema file, or every version of the topic's subject, lacks.
  [[nodiscard]] search read(const topic_flags& source, const std::string& topic);

  // Returns the flags that decide a match, for a checkpoint's digest. Call it after read(). A new
  // flag must add nothing unless the user gives it, or stored checkpoints would stop matching.
  [[nodiscard]] std::vector<std::string> words(const topic_flags& source) const;

 private:
  [[nodiscard]] std::unique_ptr<payload_format> format_of(const char* flag,
                                                          const std::vector<std::string>& texts,
                                                          const schema_flags& file,
                                                          const schema_lookup& registry) const;

  std::vector<std::string> keys_;
  std::optional<std::string> key_type_;
  std::vector<std::string> substrings_;
  std::vector<std::string> patterns_;
  std::vector<std::string> headers_;
  std::vector<std::string> key_conditions_;
  std::vector<std::string> value_conditions_;
  schema_flags value_schema_{schema_flags::part::value};
  std::string framing_ = "auto";
  std::optional<std::string> subject_;
};

// Throws std::invalid_argument for a condition that no schema seen so far can meet. Returns a note
// for each condition whose field was in no JSON record, and one if fields are encrypted.
std::vector<std::string> judge_fields(const payload_format& format, std::string_view flag,
                                      std::string_view schemas, std::string_view remedy = "");

}  // namespace keyway
