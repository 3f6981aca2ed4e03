#include <fmt/core.h>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "base/progress_bar.hpp"
#include "cli/cluster_flags.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/bench/report.hpp"
#include "commands/commands.hpp"
#include "kafka/topic/scratch_topic.hpp"

namespace keyway {
namespace {

class bench_partitioners final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "bench",
        .summary = "Time partitioners on your keys, and compare them with librdkafka's own.",
        .example = "keyway bench keys.txt --partitions 16 --partitioner elastic:base=12",
        .arguments = {
            input_.keys_argument(),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default: murmur2, crc32, xxh3, and elastic after a "
                     "growth). May be repeated"),
            single("--partitions", "N", partitions_, "The partition count (default 12)"),
            single("--threads", "N", threads_,
                   "The most threads to try (default: one for each core)")}};
    help.add(cluster_.arguments());
    help.add(input_.arguments());
    help.add({producer_.value_size_argument(), json_toggle(json_)});
    return help;
  }

  int run() override {
    const client_config config = cluster_.config();
    const cluster_label brokers = config.get("bootstrap.servers");
    const timing_request request = read_request(config, brokers.has_value());
    if (input_.inputs().empty()) input_.inputs().emplace_back("gen:uuid");
    const auto keys = input_.open();
    const key_pool pool(*keys);
    tell_notes(keys->notes());

    progress_bar bar;
    const interrupt_guard guard;
    const scratch_topic topic(config, {request.count, request.count}, tell);
    const load_target target{
        .config = topic.config(), .topic = topic.name(), .count = request.count};
    const bench_report report{.cluster = brokers,
                              .count = request.count,
                              .records = pool.records_read(),
                              .mean_key_size = pool.mean_size(),
                              .threads = request.threads,
                              .costs = time_partitioners(pool, request, target, bar.handler())};
    bar.clear();
    print(json_ ? bench_json(report) : bench_text(report));
    return exit_done;
  }

 private:
  [[nodiscard]] timing_request read_request(const client_config& config, bool is_real) const {
    timing_request request{
        .subjects = {},
        .count = producible("--partitions", parse_count("--partitions", partitions_), is_real),
        .threads = {},
        .value_size = producer_.value_size()};
    std::vector<std::string> specs = specs_;
    if (specs.empty()) {
      specs = {"murmur2", "crc32", "xxh3",
               fmt::format("elastic:base={}", std::max(request.count.value() * 2 / 3, 1))};
    }
    // The report compares every partitioner with the first in this list.
    specs.insert(specs.begin(), {"builtin:partitioner=murmur2_random", "builtin"});
    for (const std::string& spec : producer_specs(specs, config))
      request.subjects.emplace_back(spec, request.count);
    const unsigned most = threads_
                              ? static_cast<unsigned>(parse_number("--threads", *threads_, 1, 1024))
                              : usable_cores();
    for (unsigned threads = 1; threads < most; threads *= 2) request.threads.push_back(threads);
    request.threads.push_back(most);
    return request;
  }

  input_flags input_;
  cluster_flags cluster_;
  producer_flags producer_;
  std::vector<std::string> specs_;
  std::string partitions_ = "12";
  std::optional<std::string> threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> bench_command() { return std::make_unique<bench_partitioners>(); }

}  // namespace keyway
