// Reads ranges of a topic on many threads, with several slices of each partition at once.
#pragma once

#include <chrono>

#include "base/progress.hpp"
#include "kafka/topic/landmark.hpp"
#include "kafka/topic/ledger.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

inline constexpr unsigned max_slices = 64;
inline constexpr const char* deleted_cause = "deleted before it was read";

struct read_options {
  // This is the number of slices of each partition.
  std::optional<unsigned> slices;
  // A range is given up after this long without an answer that moves it on.
  std::chrono::seconds patience{60};
  // This is called about twenty times a second, on the caller's thread. If it throws, the read
  // ends.
  std::function<void()> on_tick = [] {};
  // This is called on the caller's thread, with a note for the user.
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
  // The landmark identifies a topic that has no id. If none is given, the read picks its own.
  std::optional<landmark> mark = {};
};

// A piece reader fills in a piece's tally and text, and may shorten its range. `records` are all
// the records in that range. Each worker makes its own piece reader.
using piece_reader = std::function<void(std::span<const record_view> records, piece&)>;

// Reads the ranges that `account` has pending, until none is left or `account` closes. It joins no
// group and commits nothing. Throws `interrupted`, topic_replaced, and any error that a fetcher or
// a piece reader cannot recover from.
void read_in_parallel(const topic_access& topic, ledger& account, const read_options& options,
                      const std::function<piece_reader()>& make_reader);

using record_visitor = std::function<void(std::int32_t partition, const record_view&)>;

// Reads `ranges` in parallel, and calls `visit` for one record at a time, in no fixed order.
// Returns false if retention deleted some records before they were read. Throws std::runtime_error
// if a record cannot be read for another reason.
bool for_each_record(const topic_access& topic, std::span<const offset_range> ranges,
                     const record_visitor& visit, read_options options = {},
                     const progress_handler& on_progress = {});

// Throws std::runtime_error if a range was not read, unless retention took it.
void require_all_read(const scan_account& account, const std::string& topic);

}  // namespace keyway
