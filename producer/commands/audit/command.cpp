#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/parallel.hpp"
#include "base/progress_bar.hpp"
#include "cli/client_flag.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "cli/values.hpp"
#include "commands/audit/export_times.hpp"
#include "commands/audit/report.hpp"
#include "commands/audit/respelling.hpp"
#include "commands/commands.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "kafka/topic/topic_places.hpp"
#include "keys/in_order.hpp"
#include "keys/open.hpp"

namespace keyway {
namespace {

class audit_writers final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "audit",
        .summary = "Find which partitioners and counts wrote a topic, and which keys are split.",
        .example = "keyway audit -b broker:9092 -t orders",
        .arguments = {
            repeated(
                "EXPORT", "", input_.inputs(),
                "A file to audit in place of -b. It must give each record's partition, as kcat -J, "
                "keyway scan, rpk, the console consumer or a table can. Give - for standard input"),
            single("-t,--topic", "TOPIC", topic_, "The topic to read, or to name in the config"),
            single("--partitions", "N", partitions_,
                   "With EXPORT: the topic's partition count (default: the highest partition plus "
                   "one)"),
            repeated(
                "--partitioner", "SPEC", specs_,
                "A partitioner to try besides the known ones, such as your own; may be repeated"),
            single("--split-keys", "FILE", split_keys_,
                   "Also write each key that is on several partitions, as CSV"),
            state_topic_argument(state_topic_), client_argument(clients_), json_toggle(json_)}};
    help.add(source_.arguments());
    help.add(source_.key_schema().arguments());
    help.add(sample_.arguments());
    help.add(source_.fetch_arguments());
    help.add({single("--partition-field", "FIELD", partition_field_,
                     "The partition's column or JSON path (default: partition)"),
              single("--time-field", "FIELD", time_field_,
                     "The timestamp's column or JSON path (default: timestamp or ts)"),
              single("--date-order", "mdy|dmy", date_order_,
                     "Whether a date such as 12/01/2026 has its month or its day first (default: "
                     "detect)")});
    help.add(input_.arguments());
    return help;
  }

  int run() override {
    const bool is_live = source_.load(input_.inputs().empty());
    if (is_live == !input_.inputs().empty())
      throw std::invalid_argument(
          "give either EXPORT or -b BROKERS -t TOPIC (see keyway audit --help)");
    if (!is_live && sample_.is_given())
      throw std::invalid_argument("--sample, --since and --all need a live topic: give -b and -t");
    if (!is_live && state_topic_)
      throw std::invalid_argument("--state-topic needs a live topic: give -b and -t");
    if (topic_) topic_ = parse_topic(*topic_);
    if (partitions_) count_ = parse_count("--partitions", *partitions_);
    for (const std::string& spec : specs_) partitioner(spec, partition_count(1));
    std::optional<output_file> listing;
    if (split_keys_) listing.emplace("--split-keys", *split_keys_, input_.inputs());

    progress_bar bar;
    const partition_count count = is_live ? read_topic(bar) : read_export(bar);
    audit_request request{.count = count, .has_registry = source_.registry() != nullptr};
    for (const std::string& spec : specs_) request.own.emplace_back(spec, count);
    request.own = recorded_.after(std::move(request.own));
    audit_report report{.topic = topic_,
                        .audit = audit(places_, request),
                        .is_sample = is_sample_,
                        .notes = notes_,
                        .clients = clients_};
    if (!is_live) reconsider_export(request, report);
    bar.clear();
    recorded_.note_failure(report.audit, report.notes);
    add_examples(report);
    tell_notes(report.notes);
    print(json_ ? audit_json(report) : audit_text(report));
    if (!listing) return exit_done;
    listing->write(split_keys_heading);
    for (const split_key& each : report.audit.split) listing->write(split_key_line(each));
    listing->commit();
    return exit_done;
  }

 private:
  partition_count read_topic(progress_bar& bar) {
    if (!topic_) throw std::invalid_argument("-b needs the topic to read: give -t TOPIC");
    const sample_choice choice = sample_.choice();
    const std::string state_topic = parse_state_topic(state_topic_, *topic_);
    const auto topic = source_.open(*topic_);
    const partition_count count = topic->layout().count;
    if (count_.value_or(count) != count) {
      throw std::invalid_argument(
          fmt::format("the topic has {} partitions: leave out --partitions", count.value()));
    }
    const topic_sample sample = sample_of(*topic, choice);
    notes_ = sample.notes;
    is_sample_ = !sample.is_whole;
    if (is_sample_ && !sample_.is_given())
      notes_.emplace_back(
          "older records were not read: give --since or --all to find earlier writers");
    read_places(*topic, sample.ranges, source_.options(), bar.handler(), places_);
    require_records(places_, *topic, sample, "audit");
    recorded_ = read_recorded_partitioners(*topic, state_topic);
    return count;
  }

  partition_count read_export(progress_bar& bar) {
    input_options options = input_.options();
    options.partition_field = partition_field_;
    options.time_field = time_field_;
    options.may_borrow = true;
    options.places_below = count_.value_or(partition_count(max_partitions)).value();
    const auto keys = open_keys(input_.inputs(), options);
    std::optional<date_order> order;
    if (date_order_) {
      constexpr std::array<std::string_view, 2> names{"mdy", "dmy"};
      order = static_cast<date_order>(parse_choice("--date-order", *date_order_, names));
    }
    export_times times;
    std::uint64_t rows = 0;
    // More threads would only wait for the one that adds the rows.
    read_in_order(*keys, std::min(usable_cores(), 4U), [&](const key_batch& batch) {
      if (batch.partitions.size() != batch.keys.size()) {
        throw std::invalid_argument(
            "the export does not say which partition each record is on: export the topic with kcat "
            "-J or keyway scan, or name the column with --partition-field");
      }
      times.note_example(batch.unread_time);
      places_.look_ahead(batch.keys, [&](std::size_t row, const key_index::lookup& key) {
        const record_time& time = batch.timestamps[row];
        times.note_row(time, places_);
        times.note_place(time, places_.add(key, partition_id(batch.partitions[row]),
                                           batch.count(row), time.month_first));
      });
      bar.show({.stage = "reading keys",
                .records = rows += batch.keys.size(),
                .share = keys->progress()});
    });
    keys->finish();
    notes_ = keys->notes();
    time_doubt_ = times.settle(order, places_);
    if (time_doubt_) notes_.push_back(*time_doubt_);
    if (count_) return *count_;
    notes_.push_back(fmt::format(
        "the audit assumes that the topic has {} partitions: give --partitions if that is wrong",
        places_.highest_partition() + 1));
    return partition_count(places_.highest_partition() + 1);
  }

  // Unlike a topic, an export may not hold the keys' own bytes, or times that can be read.
  void reconsider_export(const audit_request& request, audit_report& report) const {
    if (input_.options().type.value_or(key_type::string) == key_type::string) {
      auto respelled = audit_respelled(places_, request, report.audit);
      if (respelled && respelled->proves_nothing()) {
        report.notes.push_back(fmt::format(
            "each key is where its own number puts it. If the producer sends the keys as binary "
            "integers, that is hash:function=spring-long: give {}",
            respelled->spelling.flags()));
      } else if (respelled) {
        report.audit = std::move(respelled->audit);
        report.spelling = std::move(respelled->spelling);
        report.notes.push_back(
            fmt::format("the keys fit a partitioner only when they are read with {0}, so the audit "
                        "read them that "
                        "way. Give {0} to other commands too",
                        report.spelling->flags()));
      }
    }
    report.audit.has_unread_times = time_doubt_.has_value();
    if (!time_doubt_ && !report.audit.when.is_known() && report.audit.writers.size() > 1) {
      report.notes.emplace_back(
          "no times were read, so a past switch of partitioner looks the same as producers that "
          "disagree now. If the export has times, give --time-field");
    }
  }

  void add_examples(audit_report& report) const {
    constexpr std::size_t most_examples = 100;
    report.split_examples.resize(std::min(report.audit.split.size(), most_examples));
    std::vector<hot_key*> shown;
    for (hot_key& example : report.split_examples) {
      const split_key& split = report.audit.split[shown.size()];
      example = {.key = split.key, .size = {split.records, split.records}};
      shown.push_back(&example);
    }
    try {
      source_.decode_keys(shown, topic_.value_or(""),
                          report.spelling ? report.spelling->type : input_.options().type);
    } catch (const std::runtime_error& failure) {
      report.notes.push_back(std::string("keys are shown as bytes: ") + failure.what());
    }
  }

  input_flags input_;
  topic_flags source_;
  sample_flags sample_;
  std::optional<std::string> topic_;
  std::optional<std::string> partitions_;
  std::vector<std::string> specs_;
  std::optional<std::string> split_keys_;
  std::optional<std::string> state_topic_;
  std::optional<std::string> partition_field_;
  std::optional<std::string> time_field_;
  std::optional<std::string> date_order_;
  bool json_ = false;

  std::optional<partition_count> count_;
  client_list clients_;
  key_places places_;
  recorded_partitioners recorded_;
  std::optional<std::string> time_doubt_;
  bool is_sample_ = false;
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<command> audit_command() { return std::make_unique<audit_writers>(); }

}  // namespace keyway
