#include "scan/parallel_read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include "analysis/parallel.hpp"
#include "kafka/interrupt.hpp"
#include "kafka/offsets.hpp"
#include "scan/schedule.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

struct shared_read {
  const topic_access& topic;
  ledger& account;
  std::chrono::seconds patience;
  schedule work;
  std::atomic<bool> is_stopped = false;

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
    }
  }

 private:
  void fetch_once(const offset_range& rest) {
    if (!fetcher_) fetcher_ = shared_->topic.make_fetcher(shared_->is_stopped);
    const steady_clock::time_point start = steady_clock::now();
    std::string cause = "the broker sends nothing for it";
    try {
      fetcher_->fetch(rest.partition, rest.begin,
                      [this](auto records, std::int64_t next) { return take(records, next); });
    } catch (const fetch_failure& failure) {
      cause = failure.what();
      if (failure.cause == fetch_failure::kind::bad_batch) give_up_to(failure.next_offset, cause);
      if (failure.cause == fetch_failure::kind::out_of_range) cause = pass_deleted(rest.partition);
    }
    if (shared_->work.unclaimed(own_).begin > rest.begin) {
      silence_ = {};
      return;
    }
    std::this_thread::sleep_until(start + std::min<steady_clock::duration>(silence_ / 4, 250ms));
    silence_ += steady_clock::now() - start;
    if (silence_ < shared_->patience) return;
    cause = fmt::format("no progress in {} s: {}", shared_->patience.count(), cause);
    give_up_to(INT64_MAX, cause);
    for (const offset_range& other : shared_->work.drop_free(rest.partition))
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

  // Returns the cause, for when nothing can be passed: a new leader may only be behind.
  std::string pass_deleted(std::int32_t partition) {
    const auto [starts, error] =
        try_offsets_at(shared_->topic.connection().get(), shared_->topic.name(), {partition},
                       RD_KAFKA_OFFSET_BEGINNING);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return rd_kafka_err2str(error);
    give_up_to(starts.front(), deleted_cause);
    return "the partition now ends before it";
  }

  shared_read* shared_;
  piece_reader read_piece_;
  std::unique_ptr<fetcher> fetcher_;
  schedule::ticket own_;
  steady_clock::duration silence_{};
};

}  // namespace

void read_in_parallel(const topic_access& topic, ledger& account, const read_options& options,
                      const std::function<piece_reader()>& make_reader) {
  const std::vector<offset_range> ranges = account.pending();
  std::set<std::int32_t> partitions;
  for (const offset_range& range : ranges) partitions.insert(range.partition);
  if (partitions.empty()) return;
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
    while (reading.wait_for(50ms) != std::future_status::ready) {
      throw_if_interrupted();
      if (account.is_closed()) shared.stop();
      options.on_tick();
    }
  } catch (...) {
    shared.stop();
    throw;
  }
  reading.get();
}

void require_all_read(const scan_account& account, const std::string& topic) {
  for (const auto& [range, cause] : account.unread) {
    if (cause == deleted_cause) continue;
    throw std::runtime_error(fmt::format("cannot read partition {} of topic {} from offset {}: {}",
                                         range.partition, topic, range.begin, cause));
  }
}

}  // namespace keyway
