#include <stdexcept>

#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "commands/partitioners/report.hpp"
#include "loader/search.hpp"

namespace keyway {
namespace {

class list_partitioners final : public command {
 public:
  command_help describe() override {
    return {.name = "partitioners",
            .summary = "List the installed partitioners, with their options and paths.",
            .example = "keyway partitioners",
            .arguments = {json_toggle(json_)}};
  }

  int run() override {
    std::vector<catalog_entry> entries;
    for (const auto& [name, path] : installed_libraries()) {
      try {
        entries.push_back({.name = name, .loaded = library(path.string())});
      } catch (const std::invalid_argument& failure) {
        tell("warning", failure.what());
      }
    }
    print(json_ ? catalog_json(entries) : catalog_text(entries));
    return exit_done;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> partitioners_command() { return std::make_unique<list_partitioners>(); }

}  // namespace keyway
