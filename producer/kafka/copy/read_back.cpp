#include "kafka/copy/read_back.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kafka/copy/pacer.hpp"
#include "kafka/copy/parcel.hpp"
#include "kafka/copy/situation.hpp"
#include "kafka/copy/source_reader.hpp"
#include "placement/placement.hpp"

namespace keyway {

void check_copy(const topic_access& target, copy_state& state, const copy_order& order) {
  const std::vector<offset_range> ranges = ranges_from(state.checked.ends, state.written.ends);
  ledger account(ranges, {}, {}, {});
  read_options options = order.reading;
  options.on_tick = [&] {
    order.on_progress({.stage = "checking the copy",
                       .records = account.tally().read,
                       .share = share_of(account.offsets_passed(), offsets_in(ranges))});
  };
  pacer pace(order.reading_rate());
  std::atomic<std::uint64_t> digest = state.checked.digest;
  read_in_parallel(target, account, options, [&]() -> piece_reader {
    return [&, room = std::string()](std::span<const record_view> records, piece& done) mutable {
      std::uint64_t sum = 0;
      std::uint64_t bytes = 0;
      for (const record_view& record : records) {
        room.resize(std::max(room.size(), largest_body(record)));
        std::uint8_t key_start = 0;
        const std::string_view body = write_body(record, room.data(), key_start);
        sum +=
            digest_term(record_hash(record.timestamp, body), done.range.partition, record.offset);
        bytes += body.size();
      }
      digest += sum;
      done.tally.read = records.size();
      pace.pay(bytes);
    };
  });
  require_all_read(account.account(), target.name());
  const std::uint64_t found = state.checked.records + account.tally().read;
  if (found > state.written.records)
    refuse_other_records(order, "it has " + counted(found - state.written.records, "extra record"));
  if (found < state.written.records || digest != state.written.digest) {
    throw std::runtime_error(fmt::format(
        "the copy is damaged: {1} written to topic {0}, but {2}. Something has deleted, compacted "
        "or restamped records there. Delete {0}, and run the command again",
        order.target,
        counted(state.written.records, "record") + (state.written.records == 1 ? " was" : " were"),
        found < state.written.records ? "it has only " + grouped(found)
                                      : "some now differ or have moved"));
  }
  state.checked = state.written;
}

void account_for_gaps(const topic_access& target, const offset_list& ends, copy_state& state,
                      const copy_order& order) {
  std::vector<offset_range> gaps = ranges_from(state.written.ends, ends);
  // A single offset is the last transaction's marker. If it is not, check_copy() finds out.
  std::erase_if(gaps, [](const offset_range& gap) { return gap.size() == 1; });
  if (!gaps.empty()) {
    if (const std::uint64_t others = count_records(target, gaps, order); others > 0) {
      refuse_other_records(
          order, fmt::format("another producer has written {} to it", counted(others, "record")));
    }
    state.aborted_records += count_records(*order.open(order.target, false), gaps, order);
  }
  std::ranges::transform(state.written.ends, ends, state.written.ends.begin(), std::ranges::max);
}

std::uint64_t count_records(const topic_access& topic, std::span<const offset_range> ranges,
                            const copy_order& order) {
  std::uint64_t records = 0;
  order.read(topic, ranges, [&](std::int32_t, const record_view&) { ++records; });
  return records;
}

}  // namespace keyway
