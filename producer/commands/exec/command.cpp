#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "base/interrupt.hpp"
#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "commands/exec/supervise.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "kafka/reader/handles.hpp"
#include "librdkafka/exec_environment.hpp"
#include "loader/equivalents.hpp"
#include "loader/search.hpp"

namespace keyway {
namespace {

namespace fs = std::filesystem;

void remove_directory(const char* path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// NOLINTBEGIN(concurrency-mt-unsafe): this command starts no thread.
void preload_shim(const fs::path& scratch) {
  fs::path shim = own_library_directory() / "exec" / "preload.so";
  if (!fs::exists(shim))
    throw std::runtime_error(shim.string() + " is missing: install keyway again");
  // LD_PRELOAD is split at spaces and colons, and has no escape.
  if (shim.string().find_first_of(" :") != std::string::npos) {
    fs::create_symlink(shim, scratch / "preload.so");
    shim = scratch / "preload.so";
  }
  const char* others = std::getenv("LD_PRELOAD");
  setenv("LD_PRELOAD",
         ((others == nullptr ? "" : std::string(others) + ":") + shim.string()).c_str(), 1);
}

void export_partitioner(const partitioner& chosen, const fs::path& marker) {
  setenv(exec_environment::library, chosen.library().path().c_str(), 1);
  setenv(exec_environment::marker, marker.c_str(), 1);
  int index = 0;
  const auto next_variable = [&] {
    return exec_environment::option_prefix + std::to_string(index++);
  };
  for (const auto& [name, value] : chosen.options()) {
    setenv(next_variable().c_str(), std::string(name).append("=").append(value).c_str(), 1);
  }
  // An outer `keyway exec` may have set more options, so the list must be ended here.
  unsetenv(next_variable().c_str());
}
// NOLINTEND(concurrency-mt-unsafe)

class exec_with_partitioner final : public command {
 public:
  command_help describe() override {
    return {
        .name = "exec",
        .summary = "Run a librdkafka program, such as kcat, with a partitioner for every topic.",
        .example =
            "keyway exec --partitioner elastic:base=12 -- kcat -P -b localhost:9092 -t orders -K:",
        .arguments = {single("--partitioner", "SPEC", spec_, "NAME[:option=value,...]").required()},
        .rest = &command_};
  }

  int run() override {
    if (command_.empty()) throw std::invalid_argument("give the command to run, after --");
    const partitioner chosen(spec_);
    require_loadable(chosen.library());
    if (const auto advice = builtin_advice(spec_)) tell("note", *advice);
    const int status = run_with(chosen);
    if (WIFSIGNALED(status)) die_of(WTERMSIG(status));
    return WEXITSTATUS(status);
  }

 private:
  [[nodiscard]] int run_with(const partitioner& chosen) const {
    std::string scratch = fs::temp_directory_path() / "keyway-exec-XXXXXX";
    const owned<char, remove_directory> cleanup(mkdtemp(scratch.data()));
    if (!cleanup) {
      throw std::system_error(
          errno, std::generic_category(),
          "cannot create a temporary directory (set TMPDIR to use another place)");
    }
    const fs::path marker = scratch + "/used";
    std::ofstream(marker).close();
    preload_shim(scratch);
    export_partitioner(chosen, marker);
    const int status = supervise(command_);
    const bool ran =
        !WIFEXITED(status) || (WEXITSTATUS(status) != 126 && WEXITSTATUS(status) != 127);
    // A cleaner of temporary files may delete the marker during a long run. We then do not warn.
    if (std::error_code gone; ran && fs::file_size(marker, gone) == 0) {
      tell("warning",
           command_.front() +
               " never created a producer through a shared librdkafka, so the partitioner was not "
               "used. docs/loading.md lists the programs that cannot load it");
    }
    return status;
  }

  std::string spec_;
  std::vector<std::string> command_;
};

}  // namespace

std::unique_ptr<command> exec_command() { return std::make_unique<exec_with_partitioner>(); }

}  // namespace keyway
