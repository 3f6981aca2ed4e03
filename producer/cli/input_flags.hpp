// Reads the KEYS argument, and the flags that say how to parse key files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

class input_flags {
 public:
  [[nodiscard]] argument keys_argument();
  [[nodiscard]] std::vector<argument> arguments();

  [[nodiscard]] std::vector<std::string>& inputs() noexcept { return inputs_; }
  [[nodiscard]] input_options options() const;
  [[nodiscard]] std::unique_ptr<key_source> open() const;

 private:
  std::vector<std::string> inputs_;
  std::optional<std::string> format_;

  std::optional<std::string> key_type_;
  std::optional<std::string> separator_;
  std::optional<std::string> quotes_;
  std::optional<std::string> header_;
  std::optional<std::string> blank_lines_;
  std::optional<std::string> blank_keys_;
  input_options verbatim_;  // These are the options whose values need no parsing.
};

}  // namespace keyway
