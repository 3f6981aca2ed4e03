#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/output_file.hpp"
#include "base/parallel.hpp"
#include "base/progress_bar.hpp"
#include "cli/client_flag.hpp"
#include "cli/console.hpp"
#include "cli/input_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/plan/decision_words.hpp"
#include "commands/plan/group_flags.hpp"
#include "commands/plan/live_plan.hpp"
#include "commands/plan/moved_keys.hpp"
#include "commands/plan/reports.hpp"
#include "keys/generator.hpp"
#include "keys/open.hpp"

namespace keyway {
namespace {

void write_moved_keys(const decision& plan, output_file& file) {
  if (plan.stream.estimated && !plan.live) {
    throw std::invalid_argument(
        "--moved-keys was not written, because the keys did not fit in --memory: raise --memory");
  }
  const plan_row* change = plan.requested_change();
  file.write(moved_keys_heading);
  if (change != nullptr) {
    for (const moved_key& moved : list_moved_keys(plan, *change)) file.write(moved_key_line(moved));
  }
  file.commit();
  tell("note", change == nullptr ? "--moved-keys lists nothing, because no change is recommended"
                                 : "--moved-keys lists the moves from " + row_words(plan.today()) +
                                       " to " + row_words(*change));
}

class plan_keys final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "plan",
        .summary =
            "Explain a topic's skew, and show what more partitions would do to keys and consumers.",
        .example =
            "keyway plan keys.txt --partitions 12 --to 13..48 --consumers 8 --html plan.html",
        .arguments = {
            input_.keys_argument(),
            single("--partitions", "N", partitions_,
                   "The topic's partition count today; required with KEYS"),
            repeated("--to", "M", targets_,
                     "The partition counts to compare: 16, or 16,24, or 13..64"),
            repeated(
                "--partitioner", "SPEC", specs_,
                "A partitioner to compare, as NAME[:option=value,...] (default murmur2, as in "
                "Java); may be repeated. The first counts as today's, unless -b finds another"),
            single("--from-partitioner", "SPEC", from_spec_,
                   "Today's partitioner, if you plan to change it"),
            toggle("--balance", balances_,
                   "Also fit a growth that moves load off the busiest partitions, for each --to"),
            single("--headroom", "FACTOR", headroom_,
                   "Leave room for consumers and traffic to grow: 2 for double, or 50%")}};
    help.add(groups_.arguments());
    help.add(
        {single("--weight", "records|bytes", weight_, "What counts as load (default records)"),
         single("--producers", "P", producers_,
                "How many producers share the keyless records (default 1)"),
         single("--max-skew", "RATIO", max_skew_,
                "Exit 1 if an option that you asked for has a higher skew (busiest/mean)"),
         single(
             "--max-moved", "SHARE", max_moved_,
             "Exit 1 if an option that you asked for moves more of the records, as in 30% or 0.3"),
         single("--html", "FILE", html_, "Also write the plan as one self-contained page"),
         single("--moved-keys", "FILE", moved_keys_,
                "Also write each moved key, with its old and new partition, as CSV"),
         single("-t,--topic", "TOPIC", topic_,
                "The topic to read with -b, or to name in the printed config"),
         client_argument(clients_), json_toggle(json_)});
    help.add(live_.arguments());
    help.add(input_.arguments());
    help.add({single("--memory", "SIZE", memory_,
                     "The memory for keys; beyond it, key counts are estimates (default 2GiB)"),
              single("--threads", "N", threads_, "Threads to use (default: one for each core)")});
    return help;
  }

  int run() override {
    const bool is_live = live_.load(input_.inputs().empty());
    progress_bar bar;
    std::unique_ptr<key_source> files;
    const question request = read_question(is_live, [&](std::uint64_t records) {
      if (files)
        bar.show({.stage = "reading keys", .records = records, .share = files->progress()});
    });
    if (html_ && html_ == moved_keys_)
      throw std::invalid_argument("--html and --moved-keys name the same file: give each its own");
    std::optional<output_file> page;
    std::optional<output_file> moves;
    if (html_) page.emplace("--html", *html_, input_.inputs());
    if (moved_keys_) moves.emplace("--moved-keys", *moved_keys_, input_.inputs());

    if (!is_live) files = open_files(request.run.weighs_bytes);
    decision plan = is_live ? plan_live(request, bar) : decide(request, *files);
    if (!is_live) live_.decode_keys(plan.stream, {}, topic_.value_or(""), std::nullopt);
    bar.clear();
    std::vector<std::string> notes = is_live ? std::vector<std::string>() : files->notes();
    std::ranges::copy(live_.notes(), std::back_inserter(notes));
    std::ranges::move(hint_words(plan), std::back_inserter(notes));
    tell_notes(notes);
    if (page) {
      page->write(plan_html(plan, notes));
      page->commit();
    }
    print(json_ ? plan_json(plan, notes) : plan_text(plan));
    if (moves) write_moved_keys(plan, *moves);
    for (const std::string& breach : breach_words(plan)) tell("check failed", breach);
    return plan.breaches.empty() ? exit_done : exit_failed;
  }

 private:
  std::unique_ptr<key_source> open_files(bool with_sizes) {
    input_options options = input_.options();
    options.with_sizes = with_sizes;
    options.may_borrow = true;
    return open_keys(input_.inputs(), options);
  }

  decision plan_live(const question& flags, progress_bar& bar) {
    live_evidence live = live_.observe(flags, bar.handler());
    question request = live_.question_for(flags, live);
    require_listable(request.today());
    decision plan = decide(std::move(request), std::move(live));
    if (plan.live)
      live_.decode_keys(plan.stream, plan.live->topic.partitions, topic_.value_or(""),
                        input_.options().type);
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

  void require_listable(const partitioner& source) const {
    if (!moved_keys_ || source.key_decides()) return;
    throw std::invalid_argument(
        "--moved-keys cannot list moves for " + source.spec() +
        ", which gives a key no partition of its own: leave out the flag or that partitioner");
  }

  // This loads the partitioners, so a bad spec is refused before any key is read.
  question read_question(bool is_live, std::function<void(std::uint64_t)> on_progress) {
    constexpr std::array<std::string_view, 2> weights{"records", "bytes"};
    const partition_count start = starting_count(is_live);
    question request;
    request.counts = parse_growth(start, targets_);
    groups_.add_to(request, is_live);
    if (headroom_) request.headroom = parse_factor("--headroom", *headroom_);
    request.sweeps_counts = headroom_ && targets_.empty();
    if (max_skew_) request.max_skew = parse_real("--max-skew", *max_skew_, 1, max_partitions);
    if (max_moved_) request.max_moved = parse_share("--max-moved", *max_moved_);
    if ((max_moved_ || moved_keys_) && request.counts.size() == 1 && !request.sweeps_counts &&
        !from_spec_) {
      throw std::invalid_argument(
          fmt::format("{} needs a change to compare with today: give --to or --from-partitioner",
                      max_moved_ ? "--max-moved" : "--moved-keys"));
    }
    if (topic_) request.topic = parse_topic(*topic_);
    request.key_type_is_assumed = !is_live && !input_.options().type &&
                                  !input_.inputs().front().starts_with(generator_prefix);
    request.run.weighs_bytes = parse_choice("--weight", weight_, weights) == 1;
    request.run.producers =
        static_cast<std::uint32_t>(parse_number("--producers", producers_, 1, 10'000));
    if (memory_) request.run.memory = parse_size("--memory", *memory_, 1U << 20U);
    request.run.threads = threads_
                              ? static_cast<unsigned>(parse_number("--threads", *threads_, 1, 1024))
                              : usable_cores();
    request.run.on_progress = std::move(on_progress);
    request.names_partitioner = from_spec_ || !specs_.empty();
    request.balances = balances_;
    request.clients = clients_;
    add_partitioners(request);
    return request;
  }

  void add_partitioners(question& request) const {
    const partition_count start = request.counts.front();
    const partition_count highest = std::ranges::max(request.counts);
    if (balances_ && highest == start && !request.sweeps_counts)
      throw std::invalid_argument("--balance needs a growth: give a --to above today's count");
    if (from_spec_) require_listable(request.from.emplace(*from_spec_, start));
    for (const std::string& spec : specs_) {
      require_listable(
          request.sources.emplace_back(partitioner(spec, start).for_growth(start, highest)));
    }
    if (specs_.empty()) request.sources.emplace_back("murmur2", start);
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
  client_list clients_;
  bool balances_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<command> plan_command() { return std::make_unique<plan_keys>(); }

}  // namespace keyway
