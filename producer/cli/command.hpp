#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace keyway {

enum exit_status : int { exit_done = 0, exit_failed = 1, exit_bad_usage = 2 };

// A row of a command's --help, and where its value goes. Values stay text, so that each command
// can say what is wrong with one.
struct argument {
  std::string names;  // "KEYS", or "-t,--topic"
  std::string value_name;
  std::string help;
  std::function<void(const std::string&)> take;
  bool is_switch = false;
  bool repeats = false;
  bool is_required = false;

  [[nodiscard]] argument required() && {
    is_required = true;
    return std::move(*this);
  }
};

// `Text` is a string or an optional one.
template <class Text>
[[nodiscard]] argument single(const char* names, const char* value_name, Text& value,
                              const char* help) {
  return {.names = names,
          .value_name = value_name,
          .help = help,
          .take = [&value](const std::string& text) { value = text; }};
}

[[nodiscard]] inline argument repeated(std::string names, std::string value_name,
                                       std::vector<std::string>& values, std::string help) {
  return {.names = std::move(names),
          .value_name = std::move(value_name),
          .help = std::move(help),
          .take = [&values](const std::string& text) { values.push_back(text); },
          .repeats = true};
}

[[nodiscard]] inline argument toggle(std::string names, bool& value, std::string help) {
  return {.names = std::move(names),
          .value_name = {},
          .help = std::move(help),
          .take = [&value](const std::string&) { value = true; },
          .is_switch = true};
}

[[nodiscard]] inline argument json_toggle(bool& value) {
  return toggle("--json", value, "Print one JSON object");
}

struct command_help {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<argument> arguments;
  // If set, it gets everything after "--", untouched.
  std::vector<std::string>* rest = nullptr;

  void add(std::vector<argument> more) {
    for (argument& each : more) arguments.push_back(std::move(each));
  }
};

class command {
 public:
  command() = default;
  command(const command&) = delete;
  command& operator=(const command&) = delete;
  virtual ~command() = default;

  [[nodiscard]] virtual command_help describe() = 0;
  // std::invalid_argument means exit_bad_usage, and any other exception exit_failed.
  virtual int run() = 0;
};

}  // namespace keyway
