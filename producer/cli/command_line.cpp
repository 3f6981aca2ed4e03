// This is the only file that includes CLI11, because CLI11 is slow to compile.
#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <stdexcept>

#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

std::string overview(const std::vector<command_help>& helps) {
  table commands("ll");
  for (const command_help& help : helps) commands.add({help.name, help.summary});
  return "keyway: a toolkit for Kafka partitioners\n\nUsage: keyway COMMAND [ARGUMENTS]\n\n" +
         commands.text(2) + "\nExample:\n  " + helps.front().example +
         "\n\n`keyway COMMAND --help` describes a command. `keyway --version` prints the version.\n"
         "Exit status: 0 done, 1 failed at run time, 2 bad usage or input.\n";
}

std::string value_suffix(const argument& each) {
  return (each.value_name.empty() ? "" : " " + each.value_name) +
         (each.repeats && each.is_positional() ? "..." : "");
}

std::string help_text(const command_help& help) {
  std::string rows;
  for (const argument& each : help.arguments)
    rows += fmt::format("  {}\n{}", heading_of(each), paragraph(each.help, 6));
  return help.summary + "\n\nUsage: " + usage_of(help) + "\n\n" + rows + "\nExample:\n  " +
         help.example + '\n';
}

void declare(CLI::App& app, const argument& each) {
  if (each.is_switch) {
    app.add_flag_callback(each.names, [&each] { each.take(""); });
    return;
  }
  const bool positional = each.is_positional();
  CLI::Option* option = app.add_option(each.names, [&each](const CLI::results_t& values) {
    for (const std::string& value : values) each.take(value);
    return true;
  });
  option->required(each.is_required);
  if (each.repeats && positional) option->expected(1, -1)->allow_extra_args();
  if (each.repeats && !positional) option->take_all();
}

// The message omits any text after a '=', because that text may be a secret.
[[noreturn]] void refuse_extra(const std::string& word, const command_help& help) {
  const std::string name = word.substr(0, word.find('='));
  if (!name.starts_with('-')) throw std::invalid_argument("unexpected argument \"" + name + '"');
  std::vector<std::string_view> known;
  for (const argument& each : help.arguments) {
    if (each.names.starts_with('-'))
      std::ranges::copy(split(each.names, ','), std::back_inserter(known));
  }
  throw std::invalid_argument("there is no option " + name + "; " + suggest(name, known));
}

// Returns false if help was asked for.
bool parse(std::vector<std::string> words, const command_help& help) {
  if (const auto dashes = std::ranges::find(words, "--");
      help.rest != nullptr && dashes != words.end()) {
    help.rest->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  CLI::App app;
  app.allow_extras();
  for (const argument& each : help.arguments) declare(app, each);
  std::ranges::reverse(words);
  std::string error;
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& failure) {
    error = failure.what();
  }
  // A mistyped option is reported first, because it is often the cause of the other error.
  for (const std::string& word : app.remaining()) {
    if (word != "--") refuse_extra(word, help);
  }
  if (!error.empty()) throw std::invalid_argument(error);
  return true;
}

}  // namespace

std::string_view version() noexcept { return KEYWAY_VERSION; }

std::string heading_of(const argument& each) {
  return fmt::format("{}{}", fmt::join(split(each.names, ','), ", "), value_suffix(each));
}

std::string usage_of(const command_help& help) {
  std::string usage = "keyway " + help.name;
  for (const argument& each : help.arguments) {
    const std::string first = each.names.substr(0, each.names.find(',')) + value_suffix(each);
    if (each.is_required || each.is_positional())
      usage += each.is_required ? " " + first : " [" + first + "]";
  }
  return usage + (help.rest == nullptr ? " [OPTIONS]" : " -- COMMAND...");
}

command* parse_command_line(std::vector<std::string> words, const command_list& commands) {
  const std::vector<command_help> helps = helps_of(commands);
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--version" || first == "-V") {
    print("keyway " KEYWAY_VERSION "\n");
    return nullptr;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    print(overview(helps));
    return nullptr;
  }
  if (words.empty()) {
    static_cast<void>(std::fputs((overview(helps) + '\n').c_str(), stderr));
    throw std::invalid_argument("give a command");
  }
  const auto help = std::ranges::find(helps, first, &command_help::name);
  if (help == helps.end()) {
    std::vector<std::string_view> names(helps.size());
    std::ranges::transform(helps, names.begin(), &command_help::name);
    throw std::invalid_argument("there is no command \"" + first + "\"; " + suggest(first, names));
  }
  try {
    if (parse({words.begin() + 1, words.end()}, *help)) {
      return commands[static_cast<std::size_t>(help - helps.begin())].get();
    }
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(failure.what() + (" (see keyway " + first + " --help)"));
  }
  print(help_text(*help));
  return nullptr;
}

}  // namespace keyway
