#pragma once

#include "cli/topic_flags.hpp"
#include "commands/scan/record_filter.hpp"

namespace keyway {

// What `scan` looks for, and how records are decoded for that.
class search_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Refuses a field that a schema file, or every version of the topic's subject, lacks.
  [[nodiscard]] search read(const topic_flags& source, const std::string& topic);

  // After read(): what decides a match, for a checkpoint. A later flag must add nothing unless it
  // is given.
  [[nodiscard]] std::vector<std::string> words() const;

 private:
  // For keys or for values.
  struct payload_flags {
    const char* match_flag;
    const char* schema_flag;
    std::vector<std::string> conditions = {};
    std::optional<std::string> schema = {};
    std::string schema_text = {};
  };

  [[nodiscard]] std::unique_ptr<payload_format> format_of(payload_flags& given,
                                                          const schema_lookup& registry) const;

  std::vector<std::string> keys_;
  std::optional<std::string> key_type_;
  std::vector<std::string> substrings_;
  std::vector<std::string> patterns_;
  std::vector<std::string> headers_;
  payload_flags of_key_{.match_flag = "--match-key", .schema_flag = "--key-schema"};
  payload_flags of_value_{.match_flag = "--match", .schema_flag = "--schema"};
  std::string framing_ = "auto";
  std::optional<std::string> subject_;
};

// For a condition that no schema met so far can meet it throws std::invalid_argument. For one whose
// field no JSON record had, it returns a note.
std::vector<std::string> judge_fields(const payload_format& format, std::string_view flag,
                                      std::string_view schemas, std::string_view remedy = "");

}  // namespace keyway
