#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/output_file.hpp"
#include "base/parallel.hpp"
#include "base/progress_bar.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/plan/decision_words.hpp"
#include "commands/plan/group_flags.hpp"
#include "commands/plan/live_plan.hpp"
#include "commands/plan/moved_keys_csv.hpp"
#include "commands/plan/plan_html.hpp"
#include "commands/plan/plan_json.hpp"
#include "commands/plan/plan_text.hpp"
#include "keys/generator.hpp"

namespace keyway {
namespace {

// From the count that the headroom calls for up to half as many again, in at most 25 steps.
void add_counts_for_headroom(question& asked) {
  const std::int32_t first =
      std::max(asked.count_for_headroom().value(), asked.counts.front().value() + 1);
  const std::int32_t last = std::min(first + (first / 2), max_partitions);
  const std::int32_t step = first > 100'000 ? first : 1 + ((last - first) / 25);
  for (std::int32_t count = first; count <= last; count += step) asked.counts.emplace_back(count);
}

void require_listable_moves(const advisor& planner, const question& asked) {
  if (asked.counts.size() == 1 && !asked.from_spec) {
    throw std::invalid_argument(
        "--moved-keys needs a change to list: give --to or --from-partitioner");
  }
  for (const candidate& each : planner.candidates()) {
    if (each.source.key_decides()) continue;
    throw std::invalid_argument("--moved-keys: under " + each.source.spec() +
                                " a key has no partition of its own: leave one of them out");
  }
}

void write_moved_keys(const decision& made, output_file& file) {
  if (made.stream.estimated && !made.live) {
    throw std::invalid_argument(
        "--moved-keys was not written, as the keys did not fit in --memory: raise it");
  }
  const plan_row* changed = made.asked_change();
  file.write(moved_keys_heading);
  if (changed != nullptr) {
    for (const moved_key& moved : made.live
                                      ? list_moved_keys(made.live->current, made.today(), *changed)
                                      : list_moved_keys(*made.keys, made.today(), *changed))
      file.write(moved_key_line(moved));
  }
  file.commit();
  tell("note", changed == nullptr ? "--moved-keys lists nothing, as no change is recommended"
                                  : "--moved-keys lists the moves from " + row_words(made.today()) +
                                        " to " + row_words(*changed));
}

class plan_keys final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "plan",
        .summary = "Show a topic's skew, which keys move if it grows, and what consumers get.",
        .example =
            "keyway plan keys.txt --partitions 12 --to 13..48 --consumers 8 --html plan.html",
        .arguments = {
            input_.keys_argument(),
            single("--partitions", "N", partitions_,
                   "The topic's partition count today; required with KEYS"),
            repeated("--to", "M", targets_, "Counts to grow to: 16, or 16,24, or 13..64"),
            repeated("--partitioner", "SPEC", specs_,
                     "NAME[:option=value,...] (default murmur2, as in Java); may be repeated. The "
                     "first is taken to be in use today, unless -b finds another"),
            single("--from-partitioner", "SPEC", from_spec_,
                   "The one in use today, to plan a change of partitioner"),
            single("--headroom", "FACTOR", headroom_,
                   "Leave room for consumers and traffic to grow: 2 for double, or 50%")}};
    help.add(groups_.arguments());
    help.add({single("--weight", "records|bytes", weight_, "What counts as load (default records)"),
              single("--producers", "P", producers_,
                     "The producers that share the keyless records (default 1)"),
              single("--max-skew", "RATIO", max_skew_, "Exit 1 if busiest/mean is above this"),
              single("--max-moved", "SHARE", max_moved_,
                     "Exit 1 if more of the records move than this, as in 30% or 0.3"),
              single("--html", "FILE", html_, "Also write the plan as one self-contained page"),
              single("--moved-keys", "FILE", moved_keys_,
                     "Also write each moved key, with its old and new partition, as CSV"),
              single("-t,--topic", "TOPIC", topic_,
                     "The topic's name: for the config lines, or with -b to read in place of KEYS"),
              json_toggle(json_)});
    help.add(live_.arguments());
    help.add(input_.arguments());
    help.add({single("--memory", "SIZE", memory_,
                     "Past this, key counts become estimates (default 2GiB)"),
              single("--threads", "N", threads_, "Threads to use (default: one for each core)")});
    return help;
  }

  int run() override {
    const bool is_live = live_.load();
    question asked = read_question(starting_count(is_live), is_live);
    progress_bar bar;
    std::unique_ptr<key_source> files;
    asked.run.on_progress = [&](std::uint64_t records) {
      if (files)
        bar.show({.stage = "reading keys", .records = records, .share = files->progress()});
    };
    const advisor planner(asked);
    if (moved_keys_) require_listable_moves(planner, asked);
    if (html_ && html_ == moved_keys_)
      throw std::invalid_argument("--html and --moved-keys name one file: give two");
    std::optional<output_file> page;
    std::optional<output_file> moves;
    if (html_) page.emplace("--html", *html_, input_.inputs());
    if (moved_keys_) moves.emplace("--moved-keys", *moved_keys_, input_.inputs());

    if (!is_live) files = input_.open(asked.run.weighs_bytes);
    const decision made = is_live ? plan_live(asked, bar) : planner.decide(*files);
    bar.clear();
    std::vector<std::string> notes = is_live ? live_.notes() : files->notes();
    std::ranges::move(hint_words(made), std::back_inserter(notes));
    tell_notes(notes);
    if (page) {
      page->write(plan_html(made, notes));
      page->commit();
    }
    print(json_ ? plan_json(made, notes) : plan_text(made));
    if (moves) write_moved_keys(made, *moves);
    for (const std::string& breach : breach_words(made)) tell("check failed", breach);
    return breaches_of(made).empty() ? exit_done : exit_failed;
  }

 private:
  decision plan_live(question asked, progress_bar& bar) {
    live_evidence seen = live_.read(asked, !specs_.empty(), bar.handler());
    live_.watch(seen, bar.handler());
    live_plan::complete(asked, seen.topic);
    const advisor planner(with_headroom_counts(asked));
    if (moved_keys_) require_listable_moves(planner, asked);
    decision plan = planner.decide(std::move(seen));
    if (plan.live) live_.decode_keys(plan.stream, plan.live->topic, input_.options().type);
    return plan;
  }

  partition_count starting_count(bool is_live) {
    if (is_live == !input_.inputs().empty()) {
      throw std::invalid_argument(
          is_live ? "give KEYS or -b, not both: -b reads the keys from the topic"
                  : "KEYS is required, or else -b BROKERS -t TOPIC (see keyway plan --help)");
    }
    if (!is_live) {
      if (partitions_) return parse_count("--partitions", *partitions_);
      throw std::invalid_argument("--partitions is required (see keyway plan --help)");
    }
    if (!topic_) throw std::invalid_argument("-b needs the topic to read: give -t TOPIC");
    const partition_count count = live_.connect(parse_topic(*topic_));
    if (!partitions_ || parse_count("--partitions", *partitions_) == count) return count;
    throw std::invalid_argument(
        fmt::format("the topic has {} partitions: leave out --partitions", count.value()));
  }

  // The counts for a headroom depend on the groups, which a cluster may add.
  [[nodiscard]] question with_headroom_counts(question asked) const {
    if (headroom_ && targets_.empty()) {
      asked.counts.resize(1, asked.counts.front());
      add_counts_for_headroom(asked);
    }
    return asked;
  }

  question read_question(partition_count start, bool is_live) {
    constexpr std::array<std::string_view, 2> weights{"records", "bytes"};
    question asked;
    asked.from_spec = from_spec_;
    asked.specs = specs_.empty() ? std::vector<std::string>{"murmur2"} : specs_;
    asked.counts = parse_growth(start, targets_);
    groups_.add_to(asked, is_live);
    if (headroom_) asked.headroom = parse_factor("--headroom", *headroom_);
    asked = with_headroom_counts(std::move(asked));
    if (max_skew_) asked.max_skew = parse_real("--max-skew", *max_skew_, 1, max_partitions);
    if (max_moved_) asked.max_moved = parse_share("--max-moved", *max_moved_);
    if (max_moved_ && asked.counts.size() == 1 && !from_spec_) {
      throw std::invalid_argument(
          "--max-moved needs a change to judge: give --to or --from-partitioner");
    }
    if (topic_) asked.topic = parse_topic(*topic_);
    asked.key_type_is_assumed = !is_live && !input_.options().type &&
                                !input_.inputs().front().starts_with(generator_prefix);
    asked.run.weighs_bytes = parse_choice("--weight", weight_, weights) == 1;
    asked.run.producers =
        static_cast<std::uint32_t>(parse_number("--producers", producers_, 1, 10'000));
    if (memory_) asked.run.memory = parse_size("--memory", *memory_, 1U << 20U);
    asked.run.threads = threads_
                            ? static_cast<unsigned>(parse_number("--threads", *threads_, 1, 1024))
                            : usable_cores();
    return asked;
  }

  input_flags input_;
  group_flags groups_;
  live_plan live_;
  std::optional<std::string> partitions_;
  std::vector<std::string> targets_;
  std::vector<std::string> specs_;
  std::optional<std::string> from_spec_;
  std::optional<std::string> headroom_;
  std::string weight_ = "records";
  std::string producers_ = "1";
  std::optional<std::string> max_skew_;
  std::optional<std::string> max_moved_;
  std::optional<std::string> html_;
  std::optional<std::string> moved_keys_;
  std::optional<std::string> topic_;
  std::optional<std::string> memory_;
  std::optional<std::string> threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> plan_command() { return std::make_unique<plan_keys>(); }

}  // namespace keyway
