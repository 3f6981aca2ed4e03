#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <system_error>

#include "base/interrupt.hpp"
#include "base/progress_bar.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/scan/checkpoint_file.hpp"
#include "commands/scan/range_flags.hpp"
#include "commands/scan/scan_text.hpp"
#include "commands/scan/search_flags.hpp"

namespace keyway {
namespace {

class scan_topic final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "scan",
        .summary = "Search a topic, reading several slices of each partition at once.",
        .example =
            "keyway scan -b broker:9092 -t orders --schema-registry http://registry:8081 "
            "--match customer.id=42",
        .arguments = {single("-t,--topic", "TOPIC", topic_, "The topic to search").required()}};
    help.add(source_.arguments());
    help.add(search_.arguments());
    help.add(source_.key_schema().arguments());
    help.add(ranges_.arguments());
    help.add(
        {toggle("--count", counts_, "Print only the number of matches"),
         toggle("--first", wants_one_,
                "Stop after one match. With --ordered, it is the match with the lowest partition "
                "and offset"),
         toggle("--ordered", keeps_order_,
                "Print matches in order of partition and offset (default: in no fixed order)"),
         single("--checkpoint", "FILE", checkpoint_path_,
                "Save progress in this file, and resume from it. After a kill, the last second's "
                "matches may be printed again")});
    help.add(source_.fetch_arguments());
    return help;
  }

  int run() override {
    const std::string name = parse_topic(topic_);
    if (!source_.load()) throw std::invalid_argument("give -b BROKERS, or bootstrap.servers in -F");
    if (counts_ && wants_one_) throw std::invalid_argument("give --count or --first, not both");
    // A broker that hangs up must not end the scan.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    wanted_ = search_.read(source_, name);
    wanted_.prints = !counts_;
    wanted_.wants_one = wants_one_;
    ranges_.load(wanted_.keys);
    wanted_.times = ranges_.own_times();
    const std::unique_ptr<topic_access> topic = source_.open(name);

    checkpoint start = starting_point(*topic);
    if (progress_file_) {
      if (!start.mark && !topic->layout().id) start.mark = landmark_in(*topic, start.unread);
      progress_file_->keep(start.mark);
    }
    ledger account(start.unread, start.tally,
                   {.keeps_order = keeps_order_, .ends_at_first_match = wants_one_},
                   [this](const std::string& lines) { print_matches(lines); });
    const std::exception_ptr failure = read(*topic, account, start);
    return conclude(account.account(), start.tally, failure);
  }

 private:
  checkpoint starting_point(const topic_access& topic) {
    if (checkpoint_path_) {
      std::vector<std::string> words = search_.words(source_);
      std::ranges::move(ranges_.words(), std::back_inserter(words));
      if (counts_) words.emplace_back("--count");
      if (source_.registry() != nullptr) words.emplace_back("--schema-registry");
      if (const std::string level = topic.connection().setting("isolation.level");
          level != "read_committed")
        words.push_back(level);
      progress_file_.emplace(*checkpoint_path_, topic, words);
      progress_file_->restore(wanted_);
      if (const auto& earlier = progress_file_->earlier()) {
        tell("note",
             fmt::format(
                 "resuming from {}, with {} left. The {} earlier matches are not printed again",
                 *checkpoint_path_, counted(offsets_in(earlier->unread), "offset"),
                 grouped(earlier->tally.matched)));
        return *earlier;
      }
    }
    checkpoint fresh;
    fresh.unread = ranges_.ranges(topic);
    return fresh;
  }

  void print_matches(const std::string& lines) {
    static const bool shares_the_screen = isatty(STDOUT_FILENO) == 1;
    std::unique_lock lock(terminal_);
    bar_.clear();
    // The bar goes on while a pipe is slow.
    if (!shares_the_screen) lock.unlock();
    try {
      print(lines);
    } catch (const std::system_error& failure) {
      if (failure.code() == std::errc::broken_pipe) die_of(SIGPIPE);
      throw;
    }
  }

  // Returns the error that ended the read early, because the summary must be printed in any case.
  std::exception_ptr read(const topic_access& topic, ledger& account, const checkpoint& start) {
    const interrupt_guard guard;
    if (progress_file_) progress_file_->save(account.account(), wanted_);
    read_options options = source_.options();
    options.mark = start.mark;
    options.on_tick = [&, offsets = offsets_in(start.unread)] {
      if (progress_file_ && progress_file_->is_due())
        progress_file_->save(account.account(), wanted_);
      const scan_tally tally = account.tally();
      const double share = share_of(account.offsets_passed(), offsets);
      const std::unique_lock lock(terminal_, std::try_to_lock);
      if (!lock) return;
      bar_.show(
          {.stage = grouped(tally.matched) + " matched", .records = tally.read, .share = share});
    };
    std::exception_ptr failure;
    try {
      read_in_parallel(topic, account, options, [&] { return record_filter(wanted_); });
    } catch (...) {
      failure = std::current_exception();
    }
    bar_.clear();
    if (progress_file_) progress_file_->save(account.account(), wanted_);
    return failure;
  }

  int conclude(const scan_account& account, const scan_tally& earlier,
               const std::exception_ptr& failure) {
    const scan_tally& tally = account.tally;
    // With order kept, a range that was given up may hold a lower match.
    const bool has_first =
        wants_one_ && tally.matched > earlier.matched &&
        (!keeps_order_ || account.unread.empty() || account.unread.front().cause.empty());
    bool is_complete = account.unread.empty() || has_first;
    int status = is_complete ? exit_done : exit_failed;
    int signal = 0;
    for (const std::string& line : unread_words(account)) tell("not read", line);
    try {
      if (failure) std::rethrow_exception(failure);
      if (tally.read > 0 && tally.undecodable == tally.read && tally.matched == 0)
        throw std::runtime_error("no record could be decoded; the next line gives the cause");
      if (account.unread.empty() && tally.read > 0) {
        tell_notes(
            judge_fields(*wanted_.key_format, "--match-key", "no schema of the records read"));
        tell_notes(judge_fields(*wanted_.value_format, "--match", "no schema of the records read"));
      }
      if (tally.matched == 0 && *wanted_.met_encoded_key) {
        tell("note",
             "some keys look like Schema Registry records. To match such a key, give "
             "--schema-registry "
             "and no --partitioner, or give its key_hex to --key with --key-type hex");
      }
      if (counts_) print(std::to_string(tally.matched) + '\n');
    } catch (const interrupted& stop) {
      signal = stop.signal;
    } catch (const topic_replaced& error) {
      tell("error",
           std::string(error.what()) + ". Discard this scan's output, and start a new scan");
      status = exit_failed;
      is_complete = false;
    } catch (const std::exception& error) {
      tell("error", error.what());
      status = dynamic_cast<const std::invalid_argument*>(&error) == nullptr ? exit_failed
                                                                             : exit_bad_usage;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started_;
    tell(is_complete ? "scan" : "incomplete", account_words(account, taken.count()));
    if (signal != 0) die_of(signal);
    return status;
  }

  topic_flags source_;
  search_flags search_;
  range_flags ranges_;
  std::string topic_;
  std::optional<std::string> checkpoint_path_;
  bool counts_ = false;
  bool wants_one_ = false;
  bool keeps_order_ = false;

  search wanted_;
  std::optional<checkpoint_file> progress_file_;
  std::mutex terminal_;
  progress_bar bar_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<command> scan_command() { return std::make_unique<scan_topic>(); }

}  // namespace keyway
