// The ledger prints the results of a parallel read, and tracks which ranges are still unread.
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
  // This is the record with the lowest partition and offset.
  std::optional<undecodable_record> first_undecodable;

  scan_tally& operator+=(const scan_tally& other);
};

// A piece is a range that has been read, with the text to print for it.
struct piece {
  offset_range range;
  scan_tally tally;
  std::string text;
};

struct unread_range {
  offset_range range;
  // The cause is empty if the read never reached the range.
  std::string cause;
};

// The tally counts exactly the records outside the unread ranges, and all their matches have been
// printed.
struct scan_account {
  scan_tally tally;
  // These are sorted by partition and offset.
  std::vector<unread_range> unread;
};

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
  // The count includes pieces that are held back to keep the order.
  [[nodiscard]] std::uint64_t offsets_passed() const noexcept { return offsets_passed_; }

 private:
  using position = std::pair<std::int32_t, std::int64_t>;

  [[nodiscard]] bool has_room() const noexcept { return held_bytes_ <= rules_.most_held_bytes; }
  [[nodiscard]] bool is_next(const offset_range& range) const;
  // The caller must hold both mutexes.
  void strike(const offset_range& range);
  void settle(const piece& done);
  void hold(piece done);
  void release_held();

  rules rules_;
  std::function<void(const std::string&)> print_;
  std::mutex mutex_;
  std::condition_variable moved_;
  // Changing the next three needs both mutexes. Reading them needs either mutex.
  mutable std::mutex account_mutex_;
  scan_tally tally_;
  // This maps the start of each pending range to its end.
  std::map<position, std::int64_t> pending_;
  std::map<position, unread_range> given_up_;
  std::map<position, piece> held_;
  std::set<position> waiting_;
  std::size_t held_bytes_ = 0;
  std::atomic<std::uint64_t> offsets_passed_ = 0;
  std::atomic<bool> is_closed_ = false;
};

}  // namespace keyway
