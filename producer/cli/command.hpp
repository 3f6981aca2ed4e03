// Defines what a command is, and how it declares its arguments.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace keyway {

enum exit_status : int { exit_done = 0, exit_failed = 1, exit_bad_usage = 2 };

// An argument is one row of a command's --help, with a function that stores its value. Values stay
// text, so that each command can explain what is wrong with a bad value.
struct argument {
  std::string names;  // Examples are "KEYS" and "-t,--topic".
  std::string value_name;
  std::string help;
  std::function<void(const std::string&)> take;
  bool is_switch = false;
  bool repeats = false;
  bool is_required = false;
  // A shell offers these values. Lower-case words in `value_name` need not be repeated here.
  std::vector<std::string> choices = {};

  [[nodiscard]] bool is_positional() const noexcept { return !names.starts_with('-'); }

  [[nodiscard]] argument required() && {
    is_required = true;
    return std::move(*this);
  }
};

// `Text` is std::string or std::optional<std::string>.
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

// Returns the same argument, but it also records in `typed` how the user gave it.
[[nodiscard]] inline argument remembered(argument flag, std::vector<std::string>& typed) {
  flag.take = [take = flag.take, name = flag.names.substr(0, flag.names.find(',')),
               is_switch = flag.is_switch, &typed](const std::string& value) {
    take(value);
    typed.push_back(name);
    if (!is_switch) typed.push_back(value);
  };
  return flag;
}

[[nodiscard]] inline argument json_toggle(bool& value) {
  return toggle("--json", value, "Print one JSON object");
}

struct command_help {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<argument> arguments;
  // If this is set, it receives every word after "--" unchanged.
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
  // Returns the exit status. If it throws std::invalid_argument, keyway exits with exit_bad_usage.
  // Any other exception gives exit_failed.
  virtual int run() = 0;
};

using command_list = std::vector<std::unique_ptr<command>>;

[[nodiscard]] inline std::vector<command_help> helps_of(const command_list& commands) {
  std::vector<command_help> helps;
  for (const auto& each : commands) helps.push_back(each->describe());
  return helps;
}

}  // namespace keyway
