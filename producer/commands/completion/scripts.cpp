#include "commands/completion/scripts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Returns the values to offer, separated by spaces.
std::string offered_values(const argument& each) {
  if (each.value_name == "SPEC") return "murmur2 crc32 fnv1a xxh3 elastic hash round-robin sticky";
  std::vector<std::string_view> values(each.choices.begin(), each.choices.end());
  for (const std::string_view word : split(each.value_name, '|')) {
    if (!word.empty() && word.front() >= 'a') values.push_back(word);
  }
  return fmt::format("{}", fmt::join(values, " "));
}

bool takes_files(const argument& each) {
  return each.is_positional() ? each.choices.empty() && each.names != "KEY"
                              : each.value_name == "FILE";
}

// A shell has room for one short sentence.
std::string first_sentence(const std::string& text) {
  return text.substr(0, std::min(text.find(". "), text.find("; ")));
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text)
    result.append(special.find(letter) == std::string_view::npos ? "" : "\\").push_back(letter);
  return result;
}

std::string bash_reply(const argument& each) {
  if (takes_files(each)) return "compopt -o default";
  return fmt::format("words='{}'", offered_values(each));
}

std::string bash_case(const command_help& help) {
  std::string values;
  std::string flags = "--help";
  std::string otherwise = ":";
  for (const argument& each : help.arguments) {
    if (each.is_positional()) {
      otherwise = bash_reply(each);
      continue;
    }
    const std::vector<std::string_view> names = split(each.names, ',');
    flags += fmt::format(" {}", fmt::join(names, " "));
    if (!each.is_switch)
      values += fmt::format("        {}) {} ;;\n", fmt::join(names, " | "), bash_reply(each));
  }
  return fmt::format(
      "    {})\n      case $3 in\n{}        *) if [[ $2 == -* ]]; then words='{}'; else {}; fi ;;\n"
      "      esac\n      ;;\n",
      help.name, values, flags, otherwise);
}

std::string zsh_case(const command_help& help) {
  std::string specs = "'--help[Describe the command]'";
  for (const argument& each : help.arguments) {
    const std::string values = offered_values(each);
    const std::string action = takes_files(each) ? "_files"
                               : values.empty()  ? " "
                                                 : '(' + values + ')';
    const std::string repeats = each.repeats ? "*" : "";
    if (each.is_positional()) {
      specs += " \\\n        " + shell_word(fmt::format("{}:{}:{}", repeats, each.names, action));
      continue;
    }
    for (const std::string_view name : split(each.names, ',')) {
      const std::string value =
          each.is_switch ? "" : fmt::format(":{}:{}", escaped(each.value_name, ":"), action);
      specs += " \\\n        " +
               shell_word(fmt::format("{}{}[{}]{}", repeats, name,
                                      escaped(first_sentence(each.help), "[]:\\"), value));
    }
  }
  return fmt::format("    {})\n      _arguments {}\n      ;;\n", help.name, specs);
}

std::string fish_line(const command_help& help, const argument& each) {
  std::string line = fmt::format("complete -c keyway -n '__keyway_is {}'", help.name);
  if (!each.is_positional()) {
    for (const std::string_view name : split(each.names, ','))
      line.append(name.starts_with("--") ? " -l " : " -s ")
          .append(name.substr(name.find_first_not_of('-')));
    line += fmt::format(" -d '{}'{}", escaped(first_sentence(each.help), "'\\"),
                        each.is_switch ? "" : " -r");
  }
  const std::string values = offered_values(each);
  if (!values.empty()) line += fmt::format(" -a '{}'", values);
  return line + (takes_files(each) ? " -F\n" : each.is_switch ? "\n" : " -f\n");
}

}  // namespace

std::string bash_script(const std::vector<command_help>& helps) {
  std::string names;
  std::string cases;
  for (const command_help& help : helps) {
    names += help.name + ' ';
    cases += bash_case(help);
  }
  return fmt::format(R"(_keyway() {{
  local words='' command=${{COMP_WORDS[1]}}
  ((COMP_CWORD > 1)) || command=''
  case $command in
    '') words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -F _keyway keyway
)",
                     names, cases);
}

std::string zsh_script(const std::vector<command_help>& helps) {
  std::string names;
  std::string cases;
  for (const command_help& help : helps) {
    names += "      " + shell_word(help.name + ':' + help.summary) + '\n';
    cases += zsh_case(help);
  }
  return fmt::format(R"(#compdef keyway
_keyway() {{
  if ((CURRENT == 2)); then
    local -a subcommands=(
{}    )
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _keyway ]]; then _keyway "$@"; else compdef _keyway keyway; fi
)",
                     names, cases);
}

std::string fish_script(const std::vector<command_help>& helps) {
  std::string script = R"(function __keyway_is
  set -l words (commandline -opc)
  test "$words[2]" = "$argv[1]"
end
complete -c keyway -f
complete -c keyway -l help -d 'Describe the command'
)";
  for (const command_help& help : helps) {
    script += fmt::format("complete -c keyway -n __keyway_is -a {} -d '{}'\n", help.name,
                          escaped(help.summary, "'\\"));
    for (const argument& each : help.arguments) script += fish_line(help, each);
  }
  return script;
}

}  // namespace keyway
