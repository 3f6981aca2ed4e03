#include "kafka/topic/ledger.hpp"

namespace keyway {

scan_tally& scan_tally::operator+=(const scan_tally& other) {
  read += other.read;
  matched += other.matched;
  undecodable += other.undecodable;
  if (other.first_undecodable &&
      (!first_undecodable || other.first_undecodable < first_undecodable))
    first_undecodable = other.first_undecodable;
  return *this;
}

ledger::ledger(std::span<const offset_range> ranges, scan_tally earlier, rules chosen,
               std::function<void(const std::string&)> print)
    : rules_(chosen), print_(std::move(print)), tally_(std::move(earlier)) {
  for (const offset_range& range : ranges) {
    if (range.size() > 0) pending_[{range.partition, range.begin}] = range.end;
  }
}

void ledger::hand_in(piece done) {
  if (done.range.size() == 0) return;
  std::unique_lock lock(mutex_);
  const auto may_go_on = [&] { return is_closed_ || has_room() || is_next(done.range); };
  if (!may_go_on()) {
    const auto waiter = waiting_.emplace(done.range.partition, done.range.begin).first;
    moved_.wait(lock, may_go_on);
    waiting_.erase(waiter);
  }
  if (is_closed_) return;
  offsets_passed_ += static_cast<std::uint64_t>(done.range.size());
  if (rules_.keeps_order && !is_next(done.range)) {
    hold(std::move(done));
    return;
  }
  settle(done);
  release_held();
}

void ledger::give_up(offset_range range, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (range.size() == 0 || is_closed_) return;
  offsets_passed_ += static_cast<std::uint64_t>(range.size());
  {
    const std::lock_guard changing(account_mutex_);
    strike(range);
    given_up_[{range.partition, range.begin}] = {.range = range, .cause = cause};
  }
  release_held();
}

bool ledger::is_next(const offset_range& range) const {
  return !pending_.empty() && pending_.begin()->first == position(range.partition, range.begin);
}

void ledger::strike(const offset_range& range) {
  const auto around = std::prev(pending_.upper_bound({range.partition, range.begin}));
  if (range.end < around->second) pending_[{range.partition, range.end}] = around->second;
  around->second = range.begin;
  if (around->first.second == range.begin) pending_.erase(around);
}

void ledger::settle(const piece& done) {
  if (!done.text.empty()) print_(done.text);
  const std::lock_guard changing(account_mutex_);
  strike(done.range);
  tally_ += done.tally;
  if (rules_.ends_at_first_match && done.tally.matched > 0) is_closed_ = true;
}

void ledger::hold(piece done) {
  constexpr std::size_t most_joined_bytes = 64U << 10U;
  held_bytes_ += done.text.size();
  const position start(done.range.partition, done.range.begin);
  if (const auto after = held_.lower_bound(start); after != held_.begin()) {
    piece& before = std::prev(after)->second;
    const bool may_grow = rules_.ends_at_first_match ? before.tally.matched == 0
                                                     : before.text.size() < most_joined_bytes;
    if (position(before.range.partition, before.range.end) == start && may_grow) {
      before.range.end = done.range.end;
      before.tally += done.tally;
      before.text += done.text;
      return;
    }
  }
  done.text.shrink_to_fit();
  held_bytes_ += sizeof(piece);
  held_[start] = std::move(done);
}

void ledger::release_held() {
  for (; !is_closed_ && !held_.empty() && is_next(held_.begin()->second.range);
       held_.erase(held_.begin())) {
    settle(held_.begin()->second);
    held_bytes_ -= held_.begin()->second.text.size() + sizeof(piece);
  }
  if (waiting_.empty()) return;
  if (is_closed_ || has_room() || waiting_.contains(pending_.begin()->first)) moved_.notify_all();
}

void ledger::close() {
  is_closed_ = true;
  const std::lock_guard lock(mutex_);
  moved_.notify_all();
}

std::vector<offset_range> ledger::pending() const {
  const std::lock_guard lock(account_mutex_);
  std::vector<offset_range> ranges;
  ranges.reserve(pending_.size());
  for (const auto& [start, end] : pending_) ranges.push_back({start.first, start.second, end});
  return ranges;
}

scan_account ledger::account() const {
  const std::lock_guard lock(account_mutex_);
  std::map<position, unread_range> all = given_up_;
  for (const auto& [start, end] : pending_) all[start].range = {start.first, start.second, end};
  scan_account now{.tally = tally_, .unread = {}};
  for (auto& [start, each] : all) {
    unread_range* last = now.unread.empty() ? nullptr : &now.unread.back();
    if (last != nullptr && position(last->range.partition, last->range.end) == start &&
        last->cause == each.cause) {
      last->range.end = each.range.end;
    } else {
      now.unread.push_back(std::move(each));
    }
  }
  return now;
}

scan_tally ledger::tally() const {
  const std::lock_guard lock(account_mutex_);
  return tally_;
}

}  // namespace keyway
