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
  std::optional<unsigned> slices;  // of each partition
  // A range is given up after this long without an answer that moves it on.
  std::chrono::seconds patience{60};
  // Called about twenty times a second, on the caller's thread. What it throws ends the read.
  std::function<void()> on_tick = [] {};
  // Called on the caller's thread, with what the user should know.
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
  // For a topic with no id. Without it, the read picks its own.
  std::optional<landmark> mark = {};
};

// Fills in a piece's tally and text, and may shorten its range. `records` are all that the range
// has. Each worker makes its own.
using piece_reader = std::function<void(std::span<const record_view> records, piece&)>;

// Reads what `account` has pending, until that is nothing or it closes. It joins no group and
// commits nothing. Throws `interrupted`, topic_replaced, and what a fetcher or a piece_reader
// cannot get over.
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
