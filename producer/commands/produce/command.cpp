#include <fmt/core.h>

#include <stdexcept>

#include "base/progress_bar.hpp"
#include "cli/cluster_flags.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/produce/report.hpp"
#include "kafka/client/admin.hpp"
#include "kafka/client/embedded_cluster.hpp"

namespace keyway {
namespace {

class produce_keys final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "produce",
        .summary = "Produce records through a partitioner, and show skew, rate and latency.",
        .example =
            "keyway produce gen:uuid:records=1e6 -t orders --partitions 12 --partitioner xxh3",
        .arguments = {
            input_.keys_argument().required(),
            single("-t,--topic", "TOPIC", topic_, "The topic to write to").required(),
            single("--partitions", "N", partitions_,
                   "Create the topic with N partitions if it does not exist. Without this flag, "
                   "keyway creates no topic on a real cluster, and uses 12 partitions on the "
                   "embedded cluster"),
            single("--partitioner", "SPEC", spec_,
                   "NAME[:option=value,...] (default murmur2), or builtin[:partitioner=NAME] for "
                   "librdkafka's own")}};
    help.add(cluster_.arguments());
    help.add(input_.arguments());
    help.add({producer_.value_size_argument(), json_toggle(json_)});
    return help;
  }

  int run() override {
    topic_ = parse_topic(topic_);
    std::optional<partition_count> wanted;
    if (partitions_) wanted = parse_count("--partitions", *partitions_);
    const std::size_t value_size = producer_.value_size();
    load_target target{.config = cluster_.config(),
                       .topic = topic_,
                       .count = wanted.value_or(partition_count(12))};
    const cluster_label brokers = target.config.get("bootstrap.servers");
    target.count = producible("--partitions", target.count, brokers.has_value());
    // We never guess elastic's base on a real topic, because a wrong base would place keys
    // differently from the topic's other producers.
    const producer_partitioner choice(
        producer_specs(spec_ ? std::vector{*spec_} : std::vector<std::string>(), target.config)
            .front(),
        brokers ? std::nullopt : std::optional(target.count));
    const auto keys = input_.open();

    std::optional<embedded_cluster> embedded;
    const auto open_target = [&] {
      if (brokers) {
        target.count = find_or_create(target.config, wanted);
      } else {
        embedded.emplace().create_topic(topic_, target.count);
        target.config = embedded->connect(target.config);
      }
      return target;
    };
    progress_bar bar;
    const load_report report{
        .cluster = brokers,
        .topic = topic_,
        .partitioner = choice.spec(),
        .load = load_topic(*keys, choice, open_target, value_size, bar.handler())};
    bar.clear();
    tell_notes(keys->notes());
    print(json_ ? load_json(report) : load_text(report));
    return exit_done;
  }

 private:
  [[nodiscard]] partition_count find_or_create(const client_config& config,
                                               std::optional<partition_count> wanted) const {
    admin cluster(config);
    if (const auto existing = cluster.connection().describe(topic_)) {
      if (!wanted || *wanted == existing->count) return existing->count;
      throw std::invalid_argument(
          fmt::format("topic {} has {} partitions, not {}: leave out --partitions, because produce "
                      "never adds partitions",
                      topic_, existing->count.value(), wanted->value()));
    }
    if (!wanted) {
      throw std::runtime_error(fmt::format(
          "topic {} does not exist: check its name, or give --partitions N to create it", topic_));
    }
    cluster.create_topic(topic_, *wanted);
    tell("note", fmt::format("created topic {} with {} partitions", topic_, wanted->value()));
    return *wanted;
  }

  input_flags input_;
  cluster_flags cluster_;
  producer_flags producer_;
  std::string topic_;
  std::optional<std::string> partitions_;
  std::optional<std::string> spec_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> produce_command() { return std::make_unique<produce_keys>(); }

}  // namespace keyway
