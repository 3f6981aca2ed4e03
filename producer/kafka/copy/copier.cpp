#include "kafka/copy/copier.hpp"

#include <fmt/core.h>

#include <future>
#include <utility>

#include "base/text.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/copy/pacer.hpp"
#include "kafka/copy/parcel_source.hpp"
#include "kafka/copy/read_back.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

class copier {
 public:
  copier(const copy_order& order, const source_facts& source, open_copy copy)
      : order_(&order),
        source_(&source),
        copy_(std::move(copy)),
        partitions_(all_partitions(partition_count(static_cast<std::int32_t>(source.ends.size())))),
        parcels_(order, source, copy_.partitioners.placer, copy_.partitioners.today, copy_.state,
                 copy_.batch_bytes) {}

  finished_copy run(const std::vector<topic_group>& groups) {
    copy_state& state = copy_.state;
    const std::uint64_t earlier_records = state.written.records;
    if (earlier_records > 0 && state.finished_at == 0)
      order_->tell("continuing after " + counted(earlier_records, "record"));
    finished_copy done{
        .state = {}, .partitioners = copy_.partitioners, .earlier_records = earlier_records};
    if (is_in_use()) {
      done.left_behind = ranges_from(state.next, source_->ends);
      done.records_left_behind = count_records(*source_->topic, done.left_behind, *order_);
    } else {
      if (!order_->follows) copy_consumed_part(groups);
      copy_until_quiet();
      if (state.finished_at == 0) finish();
    }
    const std::vector<topic_group> stopped = groups_to_move(*source_->topic, *order_);
    if (const auto running = running_among(stopped, state); !running.empty())
      refuse_running(running);
    for (const topic_group& group : stopped) {
      done.groups.push_back(move_group(group, *source_->topic, copy_.progress, state, *order_));
      copy_.save();
    }
    // Producers' clocks and batches blur the order of time by about this much anyway.
    constexpr std::int64_t blur_ms = 1000;
    done.is_order_in_doubt =
        state.late.count > 0 && (state.late.most_ms > blur_ms || source_->settings.is_compacted());
    done.state = state;
    return done;
  }

 private:
  // If the groups' unread records go last, the groups repeat nothing. That departs from the order
  // of time, so it is done only for a small tail, and only if no key is on two partitions.
  void copy_consumed_part(const std::vector<topic_group>& groups) {
    const std::uint64_t small_tail =
        offsets_in(ranges_from(copy_.state.origin, source_->ends)) / 20;
    offset_list consumed = source_->ends;
    for (const topic_group& group : groups) {
      offset_list lower = consumed;
      for (std::size_t at = 0; at < lower.size(); ++at)
        lower[at] = std::min(lower[at], std::max(group.commits[at], copy_.state.origin[at]));
      if (offsets_in(ranges_from(lower, source_->ends)) <= small_tail) consumed = lower;
    }
    const std::vector<offset_range> tail = ranges_from(consumed, source_->ends);
    if (!ranges_from(copy_.state.next, consumed).empty() &&
        count_records(*source_->topic, tail, *order_) > 0 &&
        parcels_.is_unmixed_up_to(source_->ends))
      copy_up_to(consumed);
  }

  // Each round copies what the source has at its start.
  void copy_until_quiet() {
    std::optional<steady_clock::time_point> last_arrival;
    if (order_->follows) last_arrival = steady_clock::now();
    copy_round();
    for (int rounds_with_records = 0;;) {
      if (!order_->follows || !has_caught_up_ || steady_clock::now() - checked_at_ > 10s) check();
      const auto start = steady_clock::now();
      if (copy_round() > 0) {
        if (!order_->follows && ++rounds_with_records > 1) refuse_live_source();
        last_arrival = steady_clock::now();
      } else if (!last_arrival || start - *last_arrival >= order_->quiet_time) {
        check();
        if (!last_arrival) last_arrival = start - order_->quiet_time;
        if (is_ready_to_finish(start - *last_arrival - order_->quiet_time)) return;
      }
      if (order_->follows && steady_clock::now() - start < 2s) announce_catching_up();
      if (!order_->follows) wait_for("the source to be quiet");
      sleep_for(std::chrono::floor<std::chrono::milliseconds>(start + 500ms - steady_clock::now()));
    }
  }

  void announce_catching_up() {
    order_->on_progress({.stage = "following", .records = copy_.state.written.records, .share = 0});
    if (std::exchange(has_caught_up_, true)) return;
    order_->tell(
        fmt::format("caught up. Stop the producers of {} now{}. The copy ends when no record has "
                    "arrived for {}",
                    order_->source, order_->groups.empty() ? "" : ", and then the groups",
                    duration_text(std::chrono::duration<double>(order_->quiet_time).count())));
  }

  [[noreturn]] void refuse_live_source() const {
    throw std::runtime_error(fmt::format(
        "the copy is not finished, because records are still arriving on topic {}. Run the command "
        "again with --follow, or after you have stopped the producers. It then continues",
        order_->source));
  }

  void wait_for(const std::string& what) {
    if (std::exchange(awaited_, what) != what) order_->tell("waiting for " + what);
  }

  // A group that is still running when patience ends does not keep the copy from being finished.
  bool is_ready_to_finish(steady_clock::duration waited) {
    const bool is_late = waited > (order_->follows ? order_->reading.patience : order_->quiet_time);
    if (order_->follows && !is_late) {
      const auto running = running_among(groups_to_move(*source_->topic, *order_), copy_.state);
      if (!running.empty()) wait_for("group " + some_of(running) + " to stop");
      if (!running.empty()) return false;
    }
    const std::string awaited = unsettled_part();
    if (awaited.empty()) return true;
    // New records show here first, so only a cause that was also seen in the last round counts.
    if (is_late && awaited == unsettled_) {
      throw std::runtime_error(fmt::format(
          "the copy is not finished, because it has waited in vain for {}. Run the command again "
          "to continue",
          awaited));
    }
    if (std::exchange(unsettled_, awaited) == awaited) wait_for(awaited);
    return false;
  }

  // Says why the source may have records that a consumer cannot read yet.
  [[nodiscard]] std::string unsettled_part() const {
    const topic_access& topic = *source_->topic;
    const offset_list highest = topic.high_watermarks(partitions_);
    const offset_list log_ends = topic.log_ends(partitions_).value_or(highest);
    require_same_count();
    if (const auto open = ranges_from(copy_.state.next, highest); !open.empty()) {
      return fmt::format("an open transaction to end, at offset {} of partition {} of topic {}",
                         open.front().begin, open.front().partition, order_->source);
    }
    if (const auto unreplicated = ranges_from(highest, log_ends); !unreplicated.empty()) {
      return fmt::format("the followers of partition {} of topic {} to catch up",
                         unreplicated.front().partition, order_->source);
    }
    const std::vector<std::int32_t> unheard = topic.layout().unheard;
    return unheard.empty() ? ""
                           : fmt::format("broker {} to answer or to be fenced", unheard.front());
  }

  void require_same_count() const {
    if (source_->topic->layout().count.unsigned_value() == partitions_.size()) return;
    throw std::runtime_error(
        fmt::format("topic {} has been given more partitions during the copy. Run the command "
                    "again to continue",
                    order_->source));
  }

  // Returns how many records it copied.
  std::uint64_t copy_round() {
    copy_state& state = copy_.state;
    const std::uint64_t before = state.written.records;
    const std::int64_t asked_at = wall_clock_ms();
    const offset_list ends = source_->topic->offsets_at(partitions_, RD_KAFKA_OFFSET_END);
    require_same_count();
    if (!ranges_from(ends, state.next).empty())
      require_still_held(*source_->topic, ranges_from({}, state.next));
    copy_up_to(ends);
    require_tombstones_seen();
    if (ranges_from(state.next, ends).empty()) {
      state.whole_at = asked_at;
      state.whole_records = state.written.records;
    }
    return state.written.records - before;
  }

  // The cleaner can remove a value that has been copied, and later its tombstone, before the copy
  // gets there. That takes delete.retention.ms, and leaves the source with fewer records.
  void require_tombstones_seen() const {
    const copy_state& state = copy_.state;
    if (!source_->settings.is_compacted() || state.written.records == state.whole_records ||
        state.copied_at - state.whole_at <
            number_setting(source_->settings, "delete.retention.ms") ||
        count_records(*source_->topic, ranges_from(state.origin, state.next), *order_) ==
            state.written.records)
      return;
    throw std::runtime_error(fmt::format(
        "compaction has overtaken the copy: the copy took longer than the delete.retention.ms of "
        "topic {}, and that topic was cleaned meanwhile. So a tombstone may be missing, and a "
        "deleted key alive. Raise that setting, delete topic {}, and run the command again",
        order_->source, order_->target));
  }

  // The next parcel is read while this one is written.
  void copy_up_to(const offset_list& limit) {
    const auto read_next = [&] {
      return std::async(std::launch::async, [&] { return parcels_.next(limit); });
    };
    pacer pace(order_->bytes_a_second);
    std::future<std::optional<ordered_parcel>> coming = read_next();
    try {
      while (std::optional<ordered_parcel> each = await(coming, limit)) {
        coming = read_next();
        deliver(*each);
        const std::uint64_t bytes = each->packed.bytes;
        each.reset();
        show_progress(limit);
        pace.pay(bytes);
      }
    } catch (...) {
      parcels_.stop();
      throw;
    }
  }

  std::optional<ordered_parcel> await(std::future<std::optional<ordered_parcel>>& coming,
                                      const offset_list& limit) const {
    sleep_for(0ms);
    while (coming.wait_for(100ms) != std::future_status::ready) show_progress(limit);
    return coming.get();
  }

  void show_progress(const offset_list& limit) const {
    if (has_caught_up_) return;
    const copy_state& state = copy_.state;
    order_->on_progress({.stage = "copying",
                         .records = state.written.records,
                         .share = share_of(offsets_in(ranges_from(state.origin, state.next)),
                                           offsets_in(ranges_from(state.origin, limit)))});
  }

  void deliver(ordered_parcel& each) {
    copy_state& state = copy_.state;
    offset_list firsts;
    if (!each.packed.marks.empty()) {
      if (!std::exchange(is_filling_, true)) prepare_filling();
      firsts = write(each.packed);
      account_for_gaps(*copy_.target, firsts, state, *order_);
      state.copied_at = wall_clock_ms();
    }
    each.packed.enter_in(state, firsts);
    state.is_mixed = each.is_mixed;
    state.late = each.late;
    copy_.save();
  }

  // Other producers have written to the finished copy. A short gap may be only markers.
  [[nodiscard]] bool is_in_use() const {
    constexpr std::uint64_t most_markers_each = 100;
    if (copy_.state.finished_at == 0) return false;
    const std::vector<offset_range> later = ranges_from(copy_.state.written.ends, target_ends());
    return offsets_in(later) > most_markers_each * later.size() ||
           count_records(*copy_.target, later, *order_) > 0;
  }

  // A finished copy is opened again if the source has had more records.
  void prepare_filling() {
    copy_state& state = copy_.state;
    if (is_in_use()) {
      throw std::runtime_error(fmt::format(
          "producers write to both {} and {}. Run the command again to see which records were left "
          "behind",
          order_->source, order_->target));
    }
    account_for_gaps(*copy_.target, target_ends(), state, *order_);
    if (std::exchange(state.finished_at, 0) != 0) copy_.save();
    suspend_settings(source_->topic->current_config(), order_->target);
  }

  offset_list write(parcel& packed) {
    try {
      return copy_.writer->write(*copy_.target, packed.batches);
    } catch (const interleaved_write& failure) {
      refuse_other_records(*order_, failure.what());
    } catch (const record_too_large& failure) {
      const held_record& largest = packed.largest;
      throw std::runtime_error(
          fmt::format("{}. The record at offset {} of partition {} of topic {} has {}. Raise "
                      "max.message.bytes on topic {}, and run the command again to continue",
                      failure.what(), largest.offset, largest.partition, order_->source,
                      counted(largest.body.size(), "byte"), order_->target));
    }
  }

  [[nodiscard]] offset_list target_ends() const {
    return copy_.target->high_watermarks(all_partitions(order_->count));
  }

  void check() {
    if (copy_.state.checked.ends == copy_.state.written.ends) return;
    check_copy(*copy_.target, copy_.state, *order_);
    checked_at_ = steady_clock::now();
  }

  void finish() {
    copy_state& state = copy_.state;
    // A transaction ends only after the one before it has all its markers. It also fails if another
    // run has taken over, whose records would otherwise be taken for a stranger's.
    copy_.save();
    account_for_gaps(*copy_.target, target_ends(), state, *order_);
    check();
    state.keys = parcels_.count_keys();
    copy_.save();
    restore_settings(source_->topic->current_config(), order_->target, state.final_settings);
    state.finished_at = wall_clock_ms();
    copy_.save();
  }

  const copy_order* order_;
  const source_facts* source_;
  open_copy copy_;
  std::vector<std::int32_t> partitions_;
  parcel_source parcels_;
  bool is_filling_ = false;
  bool has_caught_up_ = false;
  steady_clock::time_point checked_at_;
  std::string awaited_;
  std::string unsettled_;
};

}  // namespace

finished_copy run_copy(const copy_order& order, const source_facts& source,
                       const target_facts& target, const copy_partitioners& partitioners) {
  const std::vector<topic_group> groups = groups_to_move(*source.topic, order);
  const std::vector<std::string> running =
      running_among(groups, target.earlier.value_or(copy_state()));
  if (!order.follows && !running.empty()) refuse_running(running);
  return copier(order, source, start_copy(order, source, target, partitioners)).run(groups);
}

}  // namespace keyway
