#include "keys/in_order.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

#include "base/parallel.hpp"

namespace keyway {
namespace {

class ordered_reading {
 public:
  ordered_reading(key_source& keys, unsigned threads,
                  const std::function<void(const key_batch&)>& visit)
      : keys_(&keys), visit_(&visit), free_(std::size_t{4} * threads), floors_(threads, idle) {}

  void work(unsigned thread) {
    std::unique_lock lock(mutex_);
    try {
      while (parse_one(thread, lock)) visit_due(lock);
      visit_due(lock);
    } catch (...) {
      if (!lock) lock.lock();
      has_failed_ = true;
      freed_.notify_all();
      throw;
    }
  }

 private:
  static constexpr std::uint64_t idle = UINT64_MAX;

  bool parse_one(unsigned thread, std::unique_lock<std::mutex>& lock) {
    freed_.wait(lock, [&] { return has_failed_ || !free_.empty(); });
    if (has_failed_) return false;
    std::list<key_batch> own;
    own.splice(own.end(), free_, free_.begin());
    floors_[thread] = next_number_;
    lock.unlock();
    const bool is_filled = keys_->next(own.front());
    lock.lock();
    floors_[thread] = idle;
    if (!is_filled) {
      free_.splice(free_.end(), own);
      freed_.notify_one();
      return false;
    }
    next_number_ = std::max(next_number_, own.front().number + 1);
    parsed_.merge(own, [](const key_batch& left, const key_batch& right) {
      return left.number < right.number;
    });
    return true;
  }

  void visit_due(std::unique_lock<std::mutex>& lock) {
    while (!is_visiting_ && !has_failed_ && !parsed_.empty() &&
           parsed_.front().number <= std::ranges::min(floors_)) {
      const auto due = parsed_.begin();
      is_visiting_ = true;
      lock.unlock();
      (*visit_)(*due);
      due->input.reset();
      lock.lock();
      is_visiting_ = false;
      free_.splice(free_.begin(), parsed_, due);
      freed_.notify_one();
    }
  }

  key_source* keys_;
  const std::function<void(const key_batch&)>* visit_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::list<key_batch> free_;
  std::list<key_batch> parsed_;  // These are sorted by number.
  // The batch that a thread is parsing has at least this number. Numbers may have gaps.
  std::vector<std::uint64_t> floors_;
  std::uint64_t next_number_ = 0;
  bool is_visiting_ = false;
  bool has_failed_ = false;
};

}  // namespace

void read_in_order(key_source& keys, unsigned threads,
                   const std::function<void(const key_batch&)>& visit) {
  ordered_reading reading(keys, threads, visit);
  run_in_parallel(threads,
                  [&](unsigned thread, const keep_going& /*unused*/) { reading.work(thread); });
}

}  // namespace keyway
