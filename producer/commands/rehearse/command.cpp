#include <stdexcept>

#include "base/interrupt.hpp"
#include "base/progress_bar.hpp"
#include "cli/cluster_flags.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/rehearse/report.hpp"

namespace keyway {
namespace {

class rehearse_growth final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "rehearse",
        .summary = "Measure the same through a real producer: produce, grow, produce, read back.",
        .example =
            "keyway rehearse keys.txt --partitions 12 --to 16 --partitioner murmur2 "
            "--partitioner elastic",
        .arguments = {
            input_.keys_argument().required(),
            single("--partitions", "N", partitions_, "The partition count to start from")
                .required(),
            single("--to", "M", target_, "The count to grow to").required(),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default murmur2), or builtin[:partitioner=NAME] for "
                     "librdkafka's own; may be repeated"),
            toggle("--live", is_live_,
                   "Grow while producers and a lagging group run, with and without a hold and a "
                   "gate, and count what is lost or out of order; needs -b")}};
    help.add(cluster_.arguments());
    help.add(input_.arguments());
    help.add({producer_.value_size_argument(), json_toggle(json_)});
    return help;
  }

  int run() override {
    const auto counts = parse_growth(parse_count("--partitions", partitions_), {target_});
    if (counts.size() != 2)
      throw std::invalid_argument("--to: give one count; `keyway plan` takes several");
    const client_config config = cluster_.config();
    const cluster_label brokers = config.get("bootstrap.servers");
    const growth_step step{.from = counts[0],
                           .to = producible("--to", counts[1], brokers.has_value())};
    const std::size_t value_size = producer_.value_size();
    std::vector<producer_partitioner> choices;
    for (const std::string& spec : producer_specs(specs_, config))
      choices.emplace_back(spec, step.from);

    if (is_live_) require_live_is_possible(brokers, step, choices);

    progress_bar bar;
    const auto keys = input_.open();
    const key_spool input(*keys, bar.handler());
    bar.clear();
    tell_notes(keys->notes());
    if (is_live_)
      return run_live({.input = &input, .config = config, .step = step, .value_size = value_size},
                      choices, bar);

    rehearsal_report report{.cluster = brokers, .stream = input.summary(), .rehearsals = {}};
    for (const producer_partitioner& choice : choices) {
      const interrupt_guard guard;
      std::optional<embedded_cluster> embedded;
      const auto topic = report.cluster ? announced_topic(config, step, bar)
                                        : embedded_scratch_topic(embedded.emplace(), config, step);
      report.rehearsals.push_back(rehearse(input, choice, *topic, value_size, bar.handler()));
    }
    bar.clear();
    throw_if_interrupted();
    print(json_ ? rehearsal_json(report) : rehearsal_text(report));
    for (const rehearsal_result& each : report.rehearsals) {
      if (each.audit.passed()) continue;
      throw std::runtime_error(each.measured.partitioner + ": " + faults_text(each.audit));
    }
    return exit_done;
  }

 private:
  static void require_live_is_possible(const cluster_label& brokers, growth_step step,
                                       const std::vector<producer_partitioner>& choices) {
    if (!brokers) {
      throw std::invalid_argument(
          "--live needs a real cluster, as the embedded one cannot grow a topic: give -b");
    }
    if (step.to <= step.from) throw std::invalid_argument("--live: give a --to above --partitions");
    for (const producer_partitioner& choice : choices) {
      const auto& plugin = choice.plugin();
      if (plugin && !plugin->options().contains("hold")) continue;
      throw std::invalid_argument(
          "--live sets the hold itself, which takes a library: give a "
          "--partitioner such as murmur2 or crc32, with no hold");
    }
  }

  [[nodiscard]] int run_live(live_setup setup, const std::vector<producer_partitioner>& choices,
                             progress_bar& bar) const {
    live_rehearsal_report report{.cluster = setup.config.get("bootstrap.servers").value_or(""),
                                 .step = setup.step,
                                 .runs = {}};
    setup.on_progress = bar.handler();
    for (const producer_partitioner& choice : choices) {
      const interrupt_guard guard;
      report.runs.push_back(
          rehearse_live(setup, choice, *announced_topic(setup.config, setup.step, bar), nullptr));
      const auto topic = announced_topic(setup.config, setup.step, bar);
      const auto state =
          announced_topic(setup.config, {partition_count(1), partition_count(1)}, bar, "-1");
      report.runs.push_back(rehearse_live(setup, choice, *topic, state.get()));
    }
    bar.clear();
    throw_if_interrupted();
    print(json_ ? live_rehearsal_json(report) : live_rehearsal_text(report));
    return std::ranges::any_of(report.runs, &live_rehearsal::has_failed) ? exit_failed : exit_done;
  }

  static std::unique_ptr<scratch_topic> announced_topic(const client_config& config,
                                                        growth_step step, progress_bar& bar,
                                                        const char* retention_ms = a_day_in_ms) {
    const auto say = [&bar](const char* kind, const std::string& message) {
      bar.clear();
      tell(kind, message);
    };
    auto topic = real_scratch_topic(
        config, step, [say](const std::string& message) { say("warning", message); }, retention_ms);
    say("note",
        "created the scratch topic " + topic->where().name_before + ", to delete at the end");
    return topic;
  }

  input_flags input_;
  cluster_flags cluster_;
  producer_flags producer_;
  std::string partitions_;
  std::string target_;
  std::vector<std::string> specs_;
  bool is_live_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> rehearse_command() { return std::make_unique<rehearse_growth>(); }

}  // namespace keyway
