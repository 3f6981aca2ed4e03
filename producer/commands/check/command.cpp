#include <array>

#include "cli/console.hpp"
#include "cli/values.hpp"
#include "commands/check/cost.hpp"
#include "commands/check/isolation.hpp"
#include "commands/check/report.hpp"
#include "commands/commands.hpp"
#include "kafka/client/producer_partitioner.hpp"

namespace keyway {
namespace {

class check_plugin final : public command {
 public:
  command_help describe() override {
    return {
        .name = "check",
        .summary =
            "Test a partitioner against the plugin contract, and compare its speed with murmur2.",
        .example = "keyway check ./id-range.so:width=1000",
        .arguments = {
            single("PLUGIN", "", spec_,
                   "A partitioner's name or path, with optional :option=value,...")
                .required(),
            single(
                "--partitions", "N", partitions_,
                "The partition count at which to measure balance, growth and speed (default 12)"),
            json_toggle(json_)}};
  }

  int run() override {
    const partition_count count = parse_count("--partitions", partitions_);
    const std::array subjects{partitioner(spec_, count), partitioner("murmur2")};
    check_report report{.partitioner = spec_, .path = subjects[0].library().path()};
    for (const contract_check& check : contract_checks()) {
      report.rows.push_back(
          {check.name, run_isolated([&] { return check.run(subjects[0], count); })});
    }
    if (report.passed()) {
      const std::vector<double> costs = nanoseconds_per_key(subjects, count);
      report.nanoseconds_per_key = costs[0];
      report.murmur2_nanoseconds_per_key = costs[1];
    }
    print(json_ ? check_json(report) : check_text(report));
    try {
      require_loadable(subjects[0].library());
    } catch (const std::invalid_argument& failure) {
      tell("warning", failure.what());
    }
    return report.passed() ? exit_done : exit_failed;
  }

 private:
  std::string spec_;
  std::string partitions_ = "12";
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> check_command() { return std::make_unique<check_plugin>(); }

}  // namespace keyway
