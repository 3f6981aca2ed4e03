// Lists the commands, each of which has a folder beside this file.
#pragma once

#include <memory>

#include "cli/command.hpp"

namespace keyway {

[[nodiscard]] std::unique_ptr<command> survey_command();
[[nodiscard]] std::unique_ptr<command> plan_command();
[[nodiscard]] std::unique_ptr<command> rehearse_command();
[[nodiscard]] std::unique_ptr<command> audit_command();
[[nodiscard]] std::unique_ptr<command> grow_command();
[[nodiscard]] std::unique_ptr<command> repartition_command();
[[nodiscard]] std::unique_ptr<command> produce_command();
[[nodiscard]] std::unique_ptr<command> bench_command();
[[nodiscard]] std::unique_ptr<command> scan_command();
[[nodiscard]] std::unique_ptr<command> where_command();
[[nodiscard]] std::unique_ptr<command> partitioners_command();
[[nodiscard]] std::unique_ptr<command> exec_command();
[[nodiscard]] std::unique_ptr<command> check_command();
// These two describe all the commands. `all` must outlive them.
[[nodiscard]] std::unique_ptr<command> completion_command(const command_list& all);
[[nodiscard]] std::unique_ptr<command> man_command(const command_list& all);

}  // namespace keyway
