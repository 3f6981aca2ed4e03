#include <fmt/core.h>

#include <iostream>

#include "base/calendar.hpp"
#include "base/clock.hpp"
#include "base/interrupt.hpp"
#include "base/progress_bar.hpp"
#include "base/text.hpp"
#include "cli/client_flag.hpp"
#include "cli/console.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/grow/growth_flags.hpp"
#include "commands/grow/growth_json.hpp"
#include "commands/grow/growth_text.hpp"
#include "commands/grow/growth_words.hpp"
#include "commands/grow/in_place.hpp"
#include "commands/grow/status_words.hpp"
#include "findings/risk_words.hpp"
#include "kafka/growth/drain.hpp"
#include "kafka/growth/protocol.hpp"
#include "kafka/growth/step.hpp"

namespace keyway {
namespace {

// The example is on the hour, and leaves at least an hour to deploy.
std::int64_t example_changeover(const growth_waits& waits) {
  using namespace std::chrono;
  const auto earliest = milliseconds(wall_clock_ms()) + waits.metadata_refresh + waits.clock_skew;
  return milliseconds(floor<hours>(earliest) + 2h).count();
}

growth_terms run_until_stopped(growing_topic& topic, const growth_order& order) {
  const interrupt_guard guard;
  try {
    return run_growth(topic, order);
  } catch (const interrupted&) {
    topic.tell("stopped before the growth was finished. To continue, run it again");
    throw;
  } catch (const growth_stopped& stopped) {
    std::string message;
    for (const growth_risk& risk : stopped.risks) message += risk_text(risk, stopped.facts) + ' ';
    throw std::runtime_error(
        message + (stopped.is_recorded
                       ? "No partition was added. Fix the cause and run the command again, or end "
                         "the growth with --abort. To grow anyway, add --force."
                       : "Nothing was changed. To grow anyway, add --force."));
  }
}

bool hears_yes(const std::string& prompt) {
  tell("grow", prompt);
  std::string answer;
  return std::getline(std::cin, answer) && (trim(answer) == "yes" || trim(answer) == "y");
}

class grow_topic final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "grow",
        .summary = "Add partitions without losing records or order. By default it only plans.",
        .example = "keyway grow -b broker:9092 -t orders --to 16 --partitioner elastic",
        .arguments = {single("-t,--topic", "TOPIC", topic_, "The topic to grow").required(),
                      single("--to", "M", target_, "The new partition count"),
                      toggle("--execute", executes_, "Start the growth, or continue it")}};
    help.add(partitioner_.arguments());
    help.add(growth_.arguments());
    help.add(
        {toggle("--yes", is_confirmed_,
                "Confirm that the hold and the gates are deployed or, with --drain, that the "
                "producers are stopped"),
         toggle("--force", is_forced_,
                "Grow despite the risks. After the partitions are added, correct --hold-until"),
         repeated("--ignore-group", "GROUP", ignored_groups_,
                  "Do not wait for this group, stop for it, or report it if it reads early"),
         single("--watch", "DURATION", watch_,
                "How long to measure the groups (default 2s to 6s), and to watch for late records "
                "(default 10s)"),
         toggle("--status", shows_status_,
                "Show each group's progress. With --partitioner, also check the producers"),
         toggle("--abort", aborts_, "End a growth whose partitions have not been added"),
         toggle("--release", releases_,
                "Open the gates now. Moved keys may then be consumed out of order"),
         single("--state-topic", "TOPIC", state_topic_,
                "The topic that records growths (default _keyway-growth). The gates must use the "
                "same topic"),
         client_argument(clients_), json_toggle(json_)});
    help.add(source_.arguments());
    help.add(sample_.arguments());
    return help;
  }

  int run() override {
    const bool grows = check_flags();
    growing_topic topic(source_.open(topic_), state_topic_,
                        [](const std::string& message) { tell("grow", message); });
    if (aborts_) abort_growth(topic);
    if (releases_) release_growth(topic);
    if (!grows) return show_status(topic);
    if (keeps_count(topic)) return change_in_place(topic);

    std::optional<growth_terms> terms = begun(topic);
    if (!terms) terms = plan_new(topic);
    if (!terms) return exit_done;
    return executes_ ? execute(topic, *terms) : show_status(topic);
  }

 private:
  // Returns true if the flags ask for a plan or its execution.
  bool check_flags() {
    const int modes = (shows_status_ ? 1 : 0) + (aborts_ ? 1 : 0) + (releases_ ? 1 : 0);
    if (modes + (executes_ ? 1 : 0) > 1)
      throw std::invalid_argument("give only one of --execute, --status, --abort and --release");
    if (modes == 0 && !target_ && !growth_.drains())
      throw std::invalid_argument("--to is required (see keyway grow --help)");
    if (modes == 0 && !partitioner_.is_given()) {
      throw std::invalid_argument(
          "--partitioner is required, because elastic and its hash place keys alike until the "
          "topic grows. `keyway audit` shows which hash the producers use");
    }
    topic_ = parse_topic(topic_);
    state_topic_ = parse_state_topic(state_topic_, topic_);
    if (target_) to_ = producible("--to", parse_count("--to", *target_), true);
    partitioner_.check();
    if (watch_) watch_time_ = parse_duration("--watch", *watch_);
    growth_terms tried;
    growth_.apply(tried);
    choice_ = sample_.choice();
    if (!source_.load())
      throw std::invalid_argument("give the cluster, with -b BROKERS or -F FILE");
    return modes == 0;
  }

  [[noreturn]] void refuse_shrinking(std::int32_t count) const {
    throw std::invalid_argument(fmt::format(
        "--to {}: topic {} has {} partitions, and Kafka can only add more: give a larger count. {}",
        to_.value(), topic_, count,
        to_.value() < count ? "For fewer partitions, copy the topic with keyway repartition"
                            : "To change only the partitioner, add --drain"));
  }

  // A finished growth's own command must still show that growth when it is run again.
  bool keeps_count(growing_topic& topic) const {
    if (!growth_.drains() || (target_ && to_.value() != topic.count())) return false;
    const std::vector<growth_terms> all = topic.growths();
    if (!target_ && !all.empty() && all.back().state.is_under_way())
      throw std::runtime_error("a growth of the topic is under way: finish it or abort it first");
    if (!target_) return true;
    const std::optional<growth_terms> last = begun(topic);
    return !last ||
           (!all.back().state.is_under_way() && last->partitioner != all.back().partitioner);
  }

  int change_in_place(growing_topic& topic) const {
    using namespace std::chrono_literals;
    const partition_count count(topic.count());
    const growth_order order{.terms = {},
                             .source = partitioner_.in_place(count),
                             .sample = sample(),
                             .quiet_time = watch_time_.value_or(10s),
                             .ignored_groups = ignored()};
    progress_bar bar;
    const switch_plan plan = plan_switch(topic, order, bar.handler());
    bar.clear();
    const config_lines config = config_of(plan.source, order.terms);
    if (!executes_) {
      print(json_ ? switch_json(plan, config, std::nullopt)
                  : switch_plan_text(plan, config) +
                        "Nothing was changed. To drain, add --execute.\n");
      return exit_done;
    }
    say(switch_plan_text(plan, config));
    if (!plan.obstacles.empty() && !is_forced_) {
      throw std::runtime_error(obstacle_text(plan.obstacles.front(), plan) +
                               " To drain anyway, add --force.");
    }
    if (!is_confirmed_ && !hears_yes("type yes once every producer is stopped"))
      throw std::runtime_error("not confirmed. Stop the producers, and run the command with --yes");
    static_cast<void>(await_drained(topic, count.value(), order));
    const std::int64_t now = wall_clock_ms();
    print(json_ ? switch_json(plan, config, now)
                : paragraph("Start the producers with the config above. To check that all of them "
                            "have it, run keyway audit with --since " +
                            utc_text(now, true) + '.'));
    return exit_done;
  }

  // Returns the recorded growth that this run continues, with the flags applied to it.
  std::optional<growth_terms> begun(growing_topic& topic) const {
    const std::vector<growth_terms> all = topic.growths();
    if (all.empty()) return std::nullopt;
    const growth_state& last = all.back().state;
    const bool is_done =
        last.phase != growth_phase::aborted && last.to == to_.value() && topic.count() == last.to;
    if (!last.is_under_way() && !is_done) return std::nullopt;
    if (to_.value() <= last.from) refuse_shrinking(last.from);
    growth_terms terms = all.back();
    terms.state = {.from = last.from, .to = to_.value()};
    terms.request_ends_at.reset();
    growth_.apply(terms);
    const partitioner source = partitioner_.for_recorded(terms);
    terms.partitioner = recorded_name(source);
    // Another tool may have set a different count from the planned count.
    if (executes_ && last.to != to_.value() && topic.count() == to_.value() && !terms.drains() &&
        !is_forced_ && !gate_keeps_order(source, {partition_count(last.from), to_}, key_index())) {
      throw std::runtime_error(
          "at this partition count, a gate cannot keep order. Add --force to seal anyway, or open "
          "the gates with --release");
    }
    return terms;
  }

  // Shows the plan, and returns its terms if they are to be executed.
  std::optional<growth_terms> plan_new(growing_topic& topic) {
    const partition_count from(topic.count());
    if (to_ <= from) {
      if (auto terms = begun(topic)) return terms;
      refuse_shrinking(from.value());
    }
    if (executes_ && !growth_.names_a_way())
      throw std::invalid_argument("--execute needs --hold-until TIME, or --drain");
    growth_terms terms;
    terms.state = {.from = from.value(), .to = to_.value()};
    growth_.apply(terms);
    if (!growth_.names_a_way()) terms.hold_until = example_changeover(terms.waits);
    require_time_to_add(terms, wall_clock_ms());

    progress_bar bar;
    const growth_plan plan = plan_growth(topic,
                                         {.choice = &partitioner_,
                                          .step = {from, to_},
                                          .sample = sample(),
                                          .watch_time = watch_time_,
                                          .way = terms.way(ignored())},
                                         bar.handler());
    bar.clear();
    if (auto other = executes_ ? begun(topic) : std::nullopt) return other;
    const partitioner& source = plan.source();
    terms.partitioner = recorded_name(source);
    if (source.is_elastic()) terms.base = std::stoi(source.options().at("base"));
    show_plan(plan, terms);
    if (!executes_) return std::nullopt;
    if (plan.facts.refusal) throw std::runtime_error(*plan.facts.refusal);
    planned_change_ = plan.facts.change;
    has_new_fit_ = plan.new_fit.has_value();
    return terms;
  }

  [[nodiscard]] sampling sample() const {
    return {.choice = choice_,
            .reading = source_.options(),
            .has_registry = source_.registry() != nullptr,
            .keeps_order = partitioner_.balances()};
  }

  [[nodiscard]] std::set<std::string> ignored() const {
    return {ignored_groups_.begin(), ignored_groups_.end()};
  }

  // A growth is refused if one of the named clients could not take part in it.
  [[nodiscard]] config_lines config_of(const partitioner& source, const growth_terms& terms) const {
    config_lines config = held_config(source, terms, topic_, clients_);
    for (const client_lines& client : config.named) {
      if (client.lines) continue;
      throw std::invalid_argument(
          fmt::format("--client {}: {}. Choose another --partitioner", client.name, client.note));
    }
    return config;
  }

  void show_plan(const growth_plan& plan, const growth_terms& terms) const {
    const config_lines config = config_of(plan.source(), terms);
    tell_notes(plan.notes);
    if (executes_) {
      say(growth_plan_text(plan, terms));
    } else if (json_) {
      print(growth_plan_json(plan, terms, config));
    } else if (risks_of(plan.facts).front().stops) {
      print(growth_plan_text(plan, terms) +
            paragraph("Nothing was changed. --execute would refuse this growth because of the "
                      "risks marked !! above."));
    } else {
      const std::string way =
          growth_.names_a_way() ? "" : " --hold-until " + utc_text(terms.hold_until.value_or(0));
      print(growth_plan_text(plan, terms) +
            deployment_text(plan.source(), terms, config, state_topic_) +
            (plan.new_fit ? paragraph(unrecorded_fit_warning) : "") +
            paragraph("Nothing was changed. To grow, add --execute" + way +
                      (way.empty() ? "." : " (or a time of your choice).")));
    }
  }

  int execute(growing_topic& topic, const growth_terms& terms) const {
    using namespace std::chrono_literals;
    const std::chrono::milliseconds watch_time = watch_time_.value_or(10s);
    const growth_terms ended = run_until_stopped(topic, {.terms = terms,
                                                         .source = partitioner_.for_recorded(terms),
                                                         .sample = sample(),
                                                         .planned_change = planned_change_,
                                                         .quiet_time = watch_time,
                                                         .ignored_groups = ignored(),
                                                         .is_forced = is_forced_,
                                                         .confirm = [&] { confirm(terms); }});
    const std::chrono::milliseconds watched(wall_clock_ms() - ended.sealed_at.value_or(0));
    if (!ended.drains() && watched < watch_time) {
      topic.tell("checking for producers that did not change over");
      sleep_for(watch_time - std::max(watched, 0ms));
    }
    return show_status(topic);
  }

  void confirm(const growth_terms& terms) const {
    const partitioner source = partitioner_.for_recorded(terms);
    say(deployment_text(source, terms, config_of(source, terms), state_topic_));
    if (is_confirmed_ && has_new_fit_ && !terms.drains()) {
      throw std::runtime_error(
          "the fit is new, so no producer can have it yet, and --yes cannot confirm that. The fit "
          "is recorded and no partition was added. Deploy the config above, and run the same "
          "command again");
    }
    if (is_confirmed_) return;
    if (hears_yes(terms.drains() ? "type yes once every producer is stopped"
                                 : "type yes once every producer has the config above and every "
                                   "consumer has a gate. The deadline is " +
                                       utc_text(terms.add_by())))
      return;
    throw_if_interrupted();
    throw std::runtime_error(
        "not confirmed, so no partition was added and the growth stays pending. When everything is "
        "ready, run the command again with --yes. To cancel the growth, use --abort");
  }

  int show_status(growing_topic& topic) const {
    const std::optional<growth_terms> last = last_not_aborted(topic.growths());
    std::optional<partitioner> source;
    if (partitioner_.is_given() && last) source = partitioner_.for_recorded(*last);
    const bool is_other = source && last && recorded_name(*source) != last->partitioner;
    growth_status status = status_of(topic, source && !is_other ? &*source : nullptr, ignored());
    status.state_topic = state_topic_;
    if (is_other) {
      status.notes.push_back(
          "the producers were not checked, because --partitioner differs from the growth's "
          "partitioner, " +
          shown_spec(last->partitioner, 200));
    }
    tell_notes(status.notes);
    print(json_ ? growth_status_json(status) : growth_status_text(status));
    for (const std::string& problem : problem_words(status)) tell("warning", problem);
    return status.problems().empty() || aborts_ || releases_ ? exit_done : exit_failed;
  }

  // With --json, stdout must hold only the JSON object.
  void say(const std::string& text) const {
    if (json_) {
      std::cerr << text;
    } else {
      print(text);
    }
  }

  topic_flags source_;
  sample_flags sample_;
  growth_flags growth_;
  partitioner_choice partitioner_;
  std::string topic_;
  std::string state_topic_ = default_state_topic;
  std::optional<std::string> target_;
  std::optional<std::string> watch_;
  std::vector<std::string> ignored_groups_;
  client_list clients_;
  bool executes_ = false;
  bool is_confirmed_ = false;
  bool is_forced_ = false;
  bool shows_status_ = false;
  bool aborts_ = false;
  bool releases_ = false;
  bool json_ = false;

  partition_count to_{1};
  sample_choice choice_;
  std::optional<change_facts> planned_change_;
  bool has_new_fit_ = false;
  std::optional<std::chrono::milliseconds> watch_time_;
};

}  // namespace

std::unique_ptr<command> grow_command() { return std::make_unique<grow_topic>(); }

}  // namespace keyway
