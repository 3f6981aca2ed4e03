#include <array>

#include "cli/console.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/completion/scripts.hpp"

namespace keyway {
namespace {

constexpr std::array<std::string_view, 3> shells{"bash", "zsh", "fish"};

class print_completion final : public command {
 public:
  explicit print_completion(const command_list& all) : all_(&all) {}

  command_help describe() override {
    argument shell = single("SHELL", "", shell_, "bash, zsh or fish").required();
    shell.choices = {shells.begin(), shells.end()};
    return {.name = "completion",
            .summary = "Print the script with which a shell completes keyway's commands and flags.",
            .example = "keyway completion fish | source",
            .arguments = {shell}};
  }

  int run() override {
    constexpr std::array scripts{bash_script, zsh_script, fish_script};
    print(scripts.at(parse_choice("SHELL", shell_, shells))(helps_of(*all_)));
    return exit_done;
  }

 private:
  const command_list* all_;
  std::string shell_;
};

}  // namespace

std::unique_ptr<command> completion_command(const command_list& all) {
  return std::make_unique<print_completion>(all);
}

}  // namespace keyway
