#include <stdexcept>

#include "base/interrupt.hpp"
#include "base/progress_bar.hpp"
#include "cli/cluster_flags.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/rehearse/report.hpp"
#include "placement/balance_words.hpp"

namespace keyway {
namespace {

class rehearse_growth final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "rehearse",
        .summary =
            "Try a growth on a scratch topic with a real producer, and read the records back.",
        .example =
            "keyway rehearse keys.txt --partitions 12 --to 16 --partitioner murmur2 "
            "--partitioner elastic",
        .arguments = {
            input_.keys_argument().required(),
            single("--partitions", "N", partitions_, "The partition count to start from")
                .required(),
            single("--to", "M", target_, "The partition count to grow to").required(),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default murmur2), or builtin[:partitioner=NAME] for "
                     "librdkafka's own; may be repeated"),
            toggle("--balance", balances_,
                   "Also rehearse a growth that is fitted to these keys, starting from the first "
                   "partitioner"),
            toggle("--live", is_live_,
                   "Grow while producers and a lagging group run, first without and then with a "
                   "hold and "
                   "a gate. Count the records that are lost or out of order. Needs -b")}};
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
    std::vector<producer_partitioner> choices = choices_for(config, step);
    if (is_live_) require_live_is_possible(brokers, step, choices);

    progress_bar bar;
    const auto keys = input_.open();
    const key_spool input(*keys, bar.handler());
    bar.clear();
    tell_notes(keys->notes());
    if (const auto& start = choices.front().plugin(); balances_ && start)
      choices.emplace_back(fitted(*start, step, input), balanced_name);
    if (is_live_)
      return run_live({.input = &input, .config = config, .step = step, .value_size = value_size},
                      choices, bar);

    rehearsal_report report{.cluster = brokers, .stream = input.summary(), .rehearsals = {}};
    for (const producer_partitioner& choice : choices) {
      const interrupt_guard guard;
      scratch_topic topic(config, step, telling_over(bar));
      report.rehearsals.push_back(rehearse(input, choice, topic, value_size, bar.handler()));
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
  [[nodiscard]] std::vector<producer_partitioner> choices_for(const client_config& config,
                                                              growth_step step) const {
    std::vector<producer_partitioner> choices;
    for (const std::string& spec : producer_specs(specs_, config)) {
      const producer_partitioner choice(spec, step.from);
      const std::optional<partitioner>& plugin = choice.plugin();
      choices.push_back(plugin ? producer_partitioner(plugin->for_growth(step.from, step.to), spec)
                               : choice);
    }
    if (balances_ && (step.to <= step.from || !choices.front().plugin())) {
      throw std::invalid_argument(
          "--balance needs a --to above --partitions, and a first --partitioner such as murmur2 or "
          "crc32");
    }
    return choices;
  }

  static partitioner fitted(const partitioner& start, growth_step step, const key_spool& input) {
    counted_sample sample;
    const key_index& keys = input.keys();
    for (key_id id = 0; id < keys.size(); ++id)
      sample.keys.push_back({keys.key(id), {keys.records(id), keys.records(id)}});
    sample.keys.push_back({key_view(), input.summary().keyless});
    return fit_growth(start, step, std::move(sample)).source;
  }

  static void require_live_is_possible(const cluster_label& brokers, growth_step step,
                                       const std::vector<producer_partitioner>& choices) {
    if (!brokers) {
      throw std::invalid_argument(
          "--live needs a real cluster, because the embedded cluster cannot add partitions: give "
          "-b");
    }
    if (step.to <= step.from) throw std::invalid_argument("--live: give a --to above --partitions");
    for (const producer_partitioner& choice : choices) {
      const auto& plugin = choice.plugin();
      if (plugin && !plugin->options().contains("hold")) continue;
      throw std::invalid_argument(
          "--live sets the hold itself: give a keyway partitioner, such as murmur2 or crc32, "
          "without the hold option");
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
      for (const bool is_protected : {false, true}) {
        scratch_topic topic(setup.config, setup.step, telling_over(bar));
        std::optional<scratch_topic> state;
        const growth_step single{partition_count(1), partition_count(1)};
        if (is_protected) state.emplace(setup.config, single, telling_over(bar), "-1");
        report.runs.push_back(rehearse_live(setup, choice, topic, state ? &*state : nullptr));
      }
    }
    bar.clear();
    throw_if_interrupted();
    print(json_ ? live_rehearsal_json(report) : live_rehearsal_text(report));
    return std::ranges::any_of(report.runs, &live_rehearsal::has_failed) ? exit_failed : exit_done;
  }

  static scratch_topic::listener telling_over(progress_bar& bar) {
    return [&bar](const char* kind, const std::string& message) {
      bar.clear();
      tell(kind, message);
    };
  }

  input_flags input_;
  cluster_flags cluster_;
  producer_flags producer_;
  std::string partitions_;
  std::string target_;
  std::vector<std::string> specs_;
  bool balances_ = false;
  bool is_live_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> rehearse_command() { return std::make_unique<rehearse_growth>(); }

}  // namespace keyway
