#include <fmt/core.h>

#include <iostream>

#include "base/interrupt.hpp"
#include "base/progress_bar.hpp"
#include "base/text.hpp"
#include "cli/client_flag.hpp"
#include "cli/console.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/repartition/copy_reports.hpp"
#include "kafka/reader/growth_log.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

partitioner parse_placer(const std::string& spec, partition_count count) {
  partitioner placer(spec, count);
  if (!placer.key_decides() || placer.options().contains("hold")) {
    refuse_value("--partitioner", spec,
                 "a copy keeps each key on one partition: give a partitioner that hashes keys, "
                 "without a hold");
  }
  if (placer.count_for_rules() > count) {
    refuse_value("--partitioner", spec,
                 fmt::format("a rule names partition {}: correct it, or give more --partitions",
                             placer.count_for_rules().value() - 1));
  }
  return placer;
}

std::string parse_other_topic(std::string_view flag, const std::string& name,
                              std::initializer_list<std::string_view> taken) {
  if (!is_topic_name(name))
    refuse_value(flag, name, "give up to 249 letters, digits, dots, underscores and hyphens");
  if (std::ranges::count(taken, name) > 0)
    refuse_value(flag, name,
                 "the copy already uses that topic for something else: give a new name");
  return name;
}

class repartition_topic final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "repartition",
        .summary =
            "Copy a topic into a new one with any count or partitioner. By default it only plans.",
        .example = "keyway repartition -b broker:9092 -t orders --into orders-v2 --partitions 16",
        .arguments = {
            single("-t,--topic", "TOPIC", topic_, "The topic to copy. It is only read").required(),
            single("--into", "TOPIC", into_, "The new topic").required(),
            single("--partitions", "M", count_, "The new topic's partition count").required(),
            single(
                "--partitioner", "SPEC", spec_,
                "The partitioner of the new topic's producers (default: today's, or else murmur2)"),
            toggle("--execute", executes_, "Start the copy, or continue it"),
            toggle("--follow", follows_, "Keep up with the producers until you stop them"),
            repeated("--group", "GROUP", groups_,
                     "Set this stopped group's offsets on the new topic; may be repeated"),
            single("--rate", "SIZE", rate_, "Copy at most this much a second, such as 20MiB"),
            single("--watch", "DURATION", watch_,
                   "How long no record may arrive before a live topic counts as stopped (default "
                   "10s)"),
            single("--from-partitioner", "SPEC", source_spec_,
                   "The partitioner that the producers use today, if an audit cannot find it"),
            single("--progress-topic", "TOPIC", progress_topic_,
                   "The topic, and the transactional id, for the copy's progress (default "
                   "_keyway-copy-NEW)"),
            state_topic_argument(state_topic_), client_argument(clients_), json_toggle(json_)}};
    help.add(source_.arguments());
    help.add(source_.fetch_arguments());
    help.add(sample_.arguments());
    return help;
  }

  int run() override {
    progress_bar bar;
    copy_order order = read_order();
    order.on_progress = bar.handler();
    order.tell = [&](const std::string& message) {
      bar.clear();
      tell("repartition", message);
    };
    const sample_choice choice =
        sample_.is_given() ? sample_.choice() : sample_choice{.since = {}, .most_offsets = 200'000};
    const source_facts source = inspect_source(order);
    if (!source.topic->fallback_reason().empty())
      tell("note",
           "copying through librdkafka, which is slower: " + source.topic->fallback_reason());
    const target_facts target = inspect_target(order, source, stored_state(order));
    const copy_plan plan = plan_copy(order, source, target,
                                     {.choice = choice,
                                      .reading = order.reading,
                                      .has_registry = source_.registry() != nullptr});
    bar.clear();
    copy_subject subject{.order = order, .source = source, .plan = plan, .cluster_flags = {}};
    for (const std::string& word : source_.typed().words)
      subject.cluster_flags += ' ' + shell_word(word);
    const config_lines config = config_for(plan.partitioners.placer, order.target, clients_);
    if (!executes_) {
      print(json_ ? copy_plan_json(subject, config)
                  : copy_plan_text(subject) +
                        producer_config_text(plan.partitioners.placer.spec(), config) +
                        "\nNothing was changed. To copy, add --execute.\n");
      return exit_done;
    }

    if (plan.retention_needed > 0) throw std::runtime_error(retention_words(subject));
    // With --json, stdout must hold only the JSON object.
    if (json_) std::cerr << copy_plan_text(subject);
    if (!json_) print(copy_plan_text(subject));
    const finished_copy done = copy_until_stopped(subject, target);
    bar.clear();
    const config_lines final_config = config_for(done.partitioners.placer, order.target, clients_);
    print(json_ ? copy_outcome_json(subject, done, final_config)
                : copy_outcome_text(subject, done, final_config));
    for (const std::string& problem : outcome_problems(subject, done)) tell("warning", problem);
    return done.has_problem() ? exit_failed : exit_done;
  }

 private:
  static finished_copy copy_until_stopped(const copy_subject& subject, const target_facts& target) {
    const interrupt_guard guard;
    try {
      return run_copy(subject.order, subject.source, target, subject.plan.partitioners);
    } catch (const interrupted&) {
      subject.order.tell("stopped before the copy was finished. To continue, run it again");
      throw;
    } catch (const topic_replaced& failure) {
      throw std::runtime_error(
          fmt::format("the copy cannot be finished, because {}. To start again, delete topic {} if "
                      "nothing uses "
                      "it, or choose another name",
                      failure.what(), subject.order.target));
    }
  }

  copy_order read_order() {
    copy_order order;
    order.source = parse_topic(topic_);
    order.state_topic = parse_state_topic(state_topic_, order.source);
    order.target = parse_other_topic("--into", into_, {order.source, order.state_topic});
    order.progress_topic = parse_other_topic(
        "--progress-topic", progress_topic_.value_or(default_progress_topic(order.target)),
        {order.source, order.target, order.state_topic, default_state_topic});
    order.count = partition_count(
        static_cast<std::int32_t>(parse_number("--partitions", count_, 1, most_copied_partitions)));
    if (spec_) order.chosen = parse_placer(*spec_, order.count);
    if (source_spec_) order.source_partitioner = partitioner(*source_spec_);
    order.groups = {groups_.begin(), groups_.end()};
    order.follows = follows_;
    order.quiet_time = parse_duration("--watch", watch_);
    if (rate_) order.bytes_a_second = parse_size("--rate", *rate_, 1024);
    if (!source_.load())
      throw std::invalid_argument("give the cluster, with -b BROKERS or -F FILE");
    order.config = source_.config();
    order.fetcher = source_.choice();
    order.reading = source_.options();
    for (const char* name : {"compression.codec", "compression.type"}) {
      if (const auto codec = order.config.get(name))
        order.codec = static_cast<unsigned>(parse_choice(name, *codec, codec_names));
    }
    return order;
  }

  topic_flags source_;
  sample_flags sample_;
  std::string topic_;
  std::string into_;
  std::string count_;
  std::string watch_ = "10s";
  std::optional<std::string> spec_;
  std::optional<std::string> source_spec_;
  std::optional<std::string> rate_;
  std::optional<std::string> progress_topic_;
  std::optional<std::string> state_topic_;
  std::vector<std::string> groups_;
  client_list clients_;
  bool executes_ = false;
  bool follows_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> repartition_command() { return std::make_unique<repartition_topic>(); }

}  // namespace keyway
