#include "analysis/parallel.hpp"
#include "analysis/planner.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "loader/equivalents.hpp"
#include "report/json.hpp"
#include "report/plan_text.hpp"
#include "report/progress_bar.hpp"

namespace keyway {
namespace {

class plan_keys final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "plan",
        .summary = "Show a topic's skew, and which keys move if it grows. Needs no cluster.",
        .example = "keyway plan keys.txt --partitions 12 --to 16",
        .arguments = {
            input_.keys_argument(),
            single("--partitions", "N", partitions_, "The topic's partition count today")
                .required(),
            repeated("--to", "M", targets_, "Counts to grow to: 16, or 16,24, or 13..64"),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default murmur2, as in Java); may be repeated")}};
    help.add(input_.arguments());
    help.add({single("--threads", "N", threads_, "Threads to use (default: one for each core)"),
              json_toggle(json_)});
    return help;
  }

  int run() override {
    const partition_count start = parse_count("--partitions", partitions_);
    plan_request request;
    request.counts = parse_growth(start, targets_);
    request.threads = threads_
                          ? static_cast<unsigned>(parse_number("--threads", *threads_, 1, 1024))
                          : usable_cores();
    if (specs_.empty()) specs_.emplace_back("murmur2");
    for (const std::string& spec : specs_) request.partitioners.emplace_back(spec, start);
    const auto successor =
        specs_.size() == 1 && !targets_.empty() ? elastic_successor(specs_.front()) : std::nullopt;
    if (successor) request.partitioners.emplace_back(*successor, start);

    const auto keys = input_.open();
    progress_bar bar;
    request.on_progress = [&](std::uint64_t records) {
      bar.show({.stage = "reading keys", .records = records, .share = keys->progress()});
    };
    plan_result result = plan(*keys, request);
    bar.clear();

    std::optional<scenario> alternative;
    if (successor) {
      alternative = std::move(result.scenarios.back());
      result.scenarios.pop_back();
    }
    tell_notes(keys->notes());
    print(json_ ? plan_json(result, alternative) : plan_text(result, alternative));
    return exit_done;
  }

 private:
  input_flags input_;
  std::string partitions_;
  std::vector<std::string> targets_;
  std::vector<std::string> specs_;
  std::optional<std::string> threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> plan_command() { return std::make_unique<plan_keys>(); }

}  // namespace keyway
