#include "kafka/topic/parallel_read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>
#include <utility>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "kafka/topic/schedule.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// A broker measures a quota over 11 seconds by default, and may send nothing for that long.
constexpr auto quota_window = 15s;
constexpr auto between_looks = 5s;
constexpr const char* no_progress = "no progress";

struct shared_read {
  const topic_access& topic;
  ledger& account;
  std::chrono::seconds patience;
  schedule work;
  std::atomic<bool> is_stopped = false;
  std::atomic<bool> is_throttled = false;
  std::atomic<steady_clock::time_point> last_progress = steady_clock::now();
  std::atomic<steady_clock::time_point> last_look = steady_clock::now();

  void stop() {
    is_stopped = true;
    work.stop();
    account.close();
  }
};

class slice_worker {
 public:
  slice_worker(shared_read& shared, piece_reader read_piece)
      : shared_(&shared), read_piece_(std::move(read_piece)) {}

  void run() {
    while (const auto taken = shared_->work.take()) {
      own_ = *taken;
      // Silence adds up from range to range, so that a dead cluster is not waited for each time.
      silence_ = std::min<steady_clock::duration>(silence_, shared_->patience - 1s);
      for (offset_range rest = shared_->work.unclaimed(own_);
           rest.size() > 0 && !shared_->is_stopped; rest = shared_->work.unclaimed(own_)) {
        fetch_once(rest);
      }
      shared_->work.hand_back(own_);
      // librdkafka would spend the quota on records past the range.
      if (shared_->is_throttled && !shared_->topic.link()) fetcher_.reset();
    }
  }

 private:
  void fetch_once(const offset_range& rest) {
    prepare_fetcher();
    const steady_clock::time_point earlier_pause = fetcher_->throttled_until();
    const steady_clock::time_point start = steady_clock::now();
    std::string cause = "the broker sends no records";
    try {
      fetcher_->fetch(rest.partition, rest.begin,
                      [this](auto records, std::int64_t next) { return take(records, next); });
    } catch (const fetch_failure& failure) {
      cause = failure.what();
      if (failure.cause == fetch_failure::kind::bad_batch) give_up_to(failure.next_offset, cause);
      if (failure.cause == fetch_failure::kind::out_of_range) cause = pass_deleted(rest.partition);
    }
    const steady_clock::time_point pause = fetcher_->throttled_until();
    if (pause > earlier_pause) note_throttle(pause);
    if (shared_->work.unclaimed(own_).begin > rest.begin) {
      shared_->last_progress = steady_clock::now();
      silence_ = {};
      refusals_ = 0;
    } else if (pause > earlier_pause) {
      bear_refusal(rest.partition);
    } else {
      bear_silence(rest.partition, std::max(start, pause), cause);
    }
  }

  void prepare_fetcher() {
    const topic_access& topic = shared_->topic;
    // librdkafka fetches by name, and says nothing of a topic that is gone or recreated.
    if (!topic.link() && steady_clock::now() - shared_->last_look.load() > between_looks) {
      shared_->last_look = steady_clock::now();
      topic.refresh_leaders();
    }
    // librdkafka may also be taking its leaders from a broker that has since been fenced.
    if (fetcher_ && (topic.link() || silence_ < 1s || topic.layout().brokers == brokers_)) return;
    brokers_ = topic.layout().brokers;
    fetcher_ = topic.make_fetcher(shared_->is_stopped);
  }

  void note_throttle(steady_clock::time_point until) {
    shared_->is_throttled = true;
    // Every further range ends in a fetch that is partly wasted.
    shared_->work.share_nothing_until(until + quota_window);
  }

  // Workers share a quota, so one may be refused for long while the read as a whole goes on.
  void bear_refusal(std::int32_t partition) {
    constexpr int fair_tries = 3;
    silence_ = {};
    const steady_clock::time_point progress = shared_->last_progress;
    refusals_ = std::exchange(seen_progress_, progress) == progress ? refusals_ + 1 : 1;
    if (refusals_ < fair_tries || steady_clock::now() - progress < shared_->patience + quota_window)
      return;
    abandon(partition,
            "the broker's quota lets no fetch through; raise consumer_byte_rate for this client");
  }

  void bear_silence(std::int32_t partition, steady_clock::time_point since,
                    const std::string& cause) {
    if (since > steady_clock::now()) return;
    std::this_thread::sleep_until(since + std::min<steady_clock::duration>(silence_ / 4, 250ms));
    silence_ += steady_clock::now() - since;
    if (silence_ >= shared_->patience) abandon(partition, cause);
  }

  void abandon(std::int32_t partition, const std::string& last_cause) {
    const std::string cause =
        fmt::format("{} in {} s: {}", no_progress, shared_->patience.count(), last_cause);
    give_up_to(INT64_MAX, cause);
    for (const offset_range& other : shared_->work.drop_free(partition))
      shared_->account.give_up(other, cause);
  }

  bool take(std::span<const record_view> records, std::int64_t next) {
    piece done{.range = shared_->work.claim(own_, next), .tally = {}, .text = {}};
    const bool goes_on = done.range.end == next;
    const auto past = std::ranges::lower_bound(records, done.range.end, {}, &record_view::offset);
    read_piece_({records.begin(), past}, done);
    shared_->account.hand_in(std::move(done));
    return goes_on && !shared_->is_stopped;
  }

  void give_up_to(std::int64_t offset, const std::string& cause) {
    shared_->account.give_up(shared_->work.claim(own_, offset), cause);
  }

  // Skips the offsets that retention has deleted. Returns the cause to report if none can be
  // skipped, which may only mean that a new leader is behind.
  std::string pass_deleted(std::int32_t partition) {
    try {
      give_up_to(shared_->topic.offsets_at({partition}, RD_KAFKA_OFFSET_BEGINNING).front(),
                 deleted_cause);
    } catch (const topic_replaced&) {
      throw;
    } catch (const std::runtime_error& failure) {
      return failure.what();
    }
    return "the partition now ends before this offset: it was truncated, or the topic was "
           "recreated";
  }

  shared_read* shared_;
  piece_reader read_piece_;
  std::unique_ptr<fetcher> fetcher_;
  schedule::ticket own_;
  // These were the brokers when the fetcher was made.
  std::map<std::int32_t, broker_address> brokers_;
  steady_clock::duration silence_{};
  // This counts the quota's refusals since any worker last made progress.
  int refusals_ = 0;
  steady_clock::time_point seen_progress_;
};

void require_same_topic(const topic_access& topic, const ledger& account,
                        const std::optional<landmark>& mark, const read_options& options) {
  // A read that has failed already does not wait for a cluster that may be down.
  const auto has_failed = [](const unread_range& each) {
    return each.cause.starts_with(no_progress);
  };
  if (std::ranges::any_of(account.account().unread, has_failed)) {
    topic.refresh_leaders();
    return;
  }
  if (topic.current_layout().id || account.tally().read == 0) return;
  if (mark && is_still_there(topic, *mark)) return;
  options.on_note(
      "cannot check that the topic was not recreated during the read: its id is not known, and "
      "no record could be compared");
}

}  // namespace

void read_in_parallel(const topic_access& topic, ledger& account, const read_options& options,
                      const std::function<piece_reader()>& make_reader) {
  const std::vector<offset_range> ranges = account.pending();
  std::set<std::int32_t> partitions;
  for (const offset_range& range : ranges) partitions.insert(range.partition);
  if (partitions.empty()) return;
  std::optional<landmark> mark = options.mark;
  if (!mark && !topic.layout().id) mark = landmark_in(topic, ranges);
  // Workers mostly wait for brokers, so there are more than cores.
  const std::size_t usual = std::clamp(2 * usable_cores(), 8U, 32U);
  const std::size_t workers =
      options.slices ? std::min<std::size_t>(*options.slices * partitions.size(), max_slices)
                     : usual;
  const auto slices = options.slices.value_or((usual + partitions.size() - 1) / partitions.size());
  shared_read shared{.topic = topic,
                     .account = account,
                     .patience = options.patience,
                     .work = schedule(sliced(ranges, slices), options.slices.value_or(usual))};
  std::future<void> reading = std::async(std::launch::async, [&] {
    run_in_parallel(static_cast<unsigned>(workers), [&](unsigned, const keep_going&) {
      try {
        slice_worker(shared, make_reader()).run();
      } catch (...) {
        shared.stop();
        throw;
      }
    });
  });
  try {
    for (bool has_told = false;;) {
      const bool is_over = reading.wait_for(50ms) == std::future_status::ready;
      if (shared.is_throttled && !std::exchange(has_told, true)) {
        options.on_note(
            "the read is throttled, so it will take longer: a broker applies a quota, such as "
            "consumer_byte_rate, to this client");
      }
      if (is_over) break;
      throw_if_interrupted();
      if (account.is_closed()) shared.stop();
      options.on_tick();
    }
  } catch (...) {
    shared.stop();
    throw;
  }
  reading.get();
  require_same_topic(topic, account, mark, options);
}

bool for_each_record(const topic_access& topic, std::span<const offset_range> ranges,
                     const record_visitor& visit, read_options options,
                     const progress_handler& on_progress) {
  ledger account(ranges, {}, {}, {});
  options.on_tick = [&] {
    if (!on_progress) return;
    on_progress({.stage = "reading keys",
                 .records = account.tally().read,
                 .share = share_of(account.offsets_passed(), offsets_in(ranges))});
  };
  std::mutex mutex;
  const auto take = [&](std::span<const record_view> records, piece& result) {
    result.tally.read = records.size();
    const std::lock_guard lock(mutex);
    for (const record_view& record : records) visit(result.range.partition, record);
  };
  read_in_parallel(topic, account, options, [&] { return piece_reader(take); });
  require_all_read(account.account(), topic.name());
  return account.account().unread.empty();
}

void require_all_read(const scan_account& account, const std::string& topic) {
  for (const auto& [range, cause] : account.unread) {
    if (cause == deleted_cause) continue;
    throw std::runtime_error(fmt::format("cannot read partition {} of topic {} from offset {}: {}",
                                         range.partition, topic, range.begin, cause));
  }
}

}  // namespace keyway
