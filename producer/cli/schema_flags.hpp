// Reads the flags that give the schema of a topic's keys, or of its values, in a file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "decode/record_schema.hpp"

namespace keyway {

class schema_flags {
 public:
  enum class part : std::uint8_t { key, value };

  explicit schema_flags(part own)
      : file_flag_(own == part::key ? "--key-schema" : "--schema"),
        message_flag_(own == part::key ? "--key-message" : "--message"),
        is_for_keys_(own == part::key) {}

  [[nodiscard]] std::vector<argument> arguments();

  // Reads the file, if one is given. Throws std::invalid_argument.
  void load();

  // Returns null if no file was given.
  [[nodiscard]] const std::shared_ptr<const record_schema>& schema() const noexcept {
    return schema_;
  }
  [[nodiscard]] const std::optional<std::string>& path() const noexcept { return path_; }

  // Returns the flags with the contents of the files that were read, for a checkpoint's digest.
  [[nodiscard]] const std::vector<std::string>& words() const noexcept { return words_; }

 private:
  [[nodiscard]] std::shared_ptr<const record_schema> read(const std::string& path);

  const char* file_flag_;
  const char* message_flag_;
  bool is_for_keys_;
  std::optional<std::string> path_;
  std::optional<std::string> message_;
  std::shared_ptr<const record_schema> schema_;
  std::vector<std::string> words_;
};

}  // namespace keyway
