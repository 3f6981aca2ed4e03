#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "kafka/topic/ranges.hpp"

namespace keyway {

struct undecodable_record {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::string cause;

  friend auto operator<=>(const undecodable_record&, const undecodable_record&) = default;
};

struct scan_tally {
  std::uint64_t read = 0;
  std::uint64_t matched = 0;
  std::uint64_t undecodable = 0;
  std::optional<undecodable_record> first_undecodable;  // the lowest

  scan_tally& operator+=(const scan_tally& other);
};

// A range that has been read, and what there is to print for it.
struct piece {
  offset_range range;
  scan_tally tally;
  std::string text;
};

struct unread_range {
  offset_range range;
  std::string cause;  // empty if it was not reached
};

// The tally counts exactly what is in no unread range, and all of that has been printed.
struct scan_account {
  scan_tally tally;
  std::vector<unread_range> unread;  // in order
};

// Prints pieces, and keeps the account.
// Threads: any, concurrently.
class ledger {
 public:
  struct rules {
    bool keeps_order = false;
    bool ends_at_first_match = false;
    // With order kept, workers that are ahead wait while this much text is held back.
    std::size_t most_held_bytes = std::size_t{64} << 20U;
  };

  // `print` gets whole lines, on one thread at a time.
  ledger(std::span<const offset_range> ranges, scan_tally earlier, rules chosen,
         std::function<void(const std::string&)> print);

  void hand_in(piece done);
  void give_up(offset_range range, const std::string& cause);
  // Nothing more is printed or counted, after the piece that is being printed.
  void close();

  // These do not wait for `print`, so a slow reader holds up no checkpoint.
  [[nodiscard]] bool is_closed() const noexcept { return is_closed_; }
  [[nodiscard]] std::vector<offset_range> pending() const;
  [[nodiscard]] scan_account account() const;
  [[nodiscard]] scan_tally tally() const;
  // With what is held back.
  [[nodiscard]] std::uint64_t offsets_passed() const noexcept { return offsets_passed_; }

 private:
  using position = std::pair<std::int32_t, std::int64_t>;

  [[nodiscard]] bool has_room() const noexcept { return held_bytes_ <= rules_.most_held_bytes; }
  [[nodiscard]] bool is_next(const offset_range& range) const;
  void strike(const offset_range& range);  // under both mutexes
  void settle(const piece& done);
  void hold(piece done);
  void release_held();

  rules rules_;
  std::function<void(const std::string&)> print_;
  std::mutex mutex_;
  std::condition_variable moved_;
  // To change the next three takes both mutexes, and to read them either.
  mutable std::mutex account_mutex_;
  scan_tally tally_;
  std::map<position, std::int64_t> pending_;  // the end of each range, by its start
  std::map<position, unread_range> given_up_;
  std::map<position, piece> held_;
  std::set<position> waiting_;
  std::size_t held_bytes_ = 0;
  std::atomic<std::uint64_t> offsets_passed_ = 0;
  std::atomic<bool> is_closed_ = false;
};

}  // namespace keyway
