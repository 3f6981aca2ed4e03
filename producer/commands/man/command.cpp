// Writes a man page for keyway and for each command, from the text of --help.
#include <fmt/core.h>

#include <filesystem>

#include "base/output_file.hpp"
#include "cli/command_line.hpp"
#include "commands/commands.hpp"

namespace keyway {
namespace {

// Returns one line of roff that shows the text as it is.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    if (letter == '\\') {
      line += "\\e";
    } else if (letter == '\'') {
      line += "\\(aq";
    } else {
      line += letter == '-' ? "\\-" : std::string(1, letter);
    }
  }
  return line + '\n';
}

std::string tagged(std::string_view tag, std::string_view text) {
  return ".TP\n.B\n" + roff_line(tag) + roff_line(text);
}

std::string opening(const std::string& page, std::string_view summary, std::string_view usage) {
  return fmt::format(".TH {} 1 \"\" \"keyway {}\"\n.nh\n.ad l\n.SH NAME\n{}.SH SYNOPSIS\n{}", page,
                     version(), roff_line(fmt::format("{} - {}", page, summary)).substr(2),
                     roff_line(usage));
}

std::string command_page(const command_help& help) {
  std::string page = opening("keyway-" + help.name, help.summary, usage_of(help)) + ".SH OPTIONS\n";
  for (const argument& each : help.arguments) page += tagged(heading_of(each), each.help);
  return page + ".SH EXAMPLE\n" + roff_line(help.example) + ".SH SEE ALSO\n.BR keyway (1)\n";
}

std::string overview_page(const std::vector<command_help>& helps) {
  std::string page =
      opening("keyway", "a toolkit for Kafka partitioners", "keyway COMMAND [ARGUMENTS]") +
      ".SH COMMANDS\n";
  for (const command_help& help : helps)
    page += tagged("keyway-" + help.name + "(1)", help.summary);
  return page + ".SH ENVIRONMENT\n" +
         tagged("KEYWAY_CONFIG", "The default for -F, if the command uses a real cluster.") +
         tagged("KEYWAY_PLUGIN_PATH", "More directories in which to look for partitioners.") +
         ".SH EXIT STATUS\n" + tagged("0", "The command succeeded.") +
         tagged("1", "The command failed while it was running, or a limit was exceeded.") +
         tagged("2", "The command line or the input was invalid.");
}

class write_man_pages final : public command {
 public:
  explicit write_man_pages(const command_list& all) : all_(&all) {}

  command_help describe() override {
    return {.name = "man",
            .summary = "Write keyway's man pages into a directory.",
            .example = "keyway man ~/.local/share/man/man1",
            .arguments = {
                single("DIRECTORY", "", directory_, "It is created if it is missing").required()}};
  }

  int run() override {
    const std::vector<command_help> helps = helps_of(*all_);
    std::filesystem::create_directories(directory_);
    write("keyway", overview_page(helps));
    for (const command_help& help : helps) write("keyway-" + help.name, command_page(help));
    return exit_done;
  }

 private:
  void write(const std::string& name, std::string_view page) const {
    output_file file("DIRECTORY", directory_ + '/' + name + ".1", {});
    file.write(page);
    file.commit();
  }

  const command_list* all_;
  std::string directory_;
};

}  // namespace

std::unique_ptr<command> man_command(const command_list& all) {
  return std::make_unique<write_man_pages>(all);
}

}  // namespace keyway
