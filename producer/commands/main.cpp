// Runs the chosen command, and turns its exceptions into messages and exit statuses.
#include <csignal>
#include <new>
#include <stdexcept>

#include "base/interrupt.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace keyway;
  try {
    command_list commands;
    for (const auto make :
         {survey_command, plan_command, rehearse_command, audit_command, grow_command,
          repartition_command, produce_command, bench_command, scan_command, where_command,
          partitioners_command, exec_command, check_command})
      commands.push_back(make());
    commands.push_back(completion_command(commands));
    commands.push_back(man_command(commands));
    command* chosen = parse_command_line({argv + 1, argv + argc}, commands);
    return chosen == nullptr ? exit_done : chosen->run();
  } catch (const interrupted& stop) {
    die_of(stop.signal);
  } catch (const std::invalid_argument& failure) {
    tell("error", failure.what());
    return exit_bad_usage;
  } catch (const std::bad_alloc&) {
    tell("error",
         "out of memory: try again with a sample of the keys or, for plan, a lower --memory");
  } catch (const std::exception& failure) {
    tell("error", failure.what());
  }
  return exit_failed;
}
