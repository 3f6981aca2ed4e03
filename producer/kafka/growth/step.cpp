#include "kafka/growth/step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "kafka/client/admin.hpp"

namespace keyway {
namespace {

using std::chrono::milliseconds;

// A run sends its request for partitions within this time of announcing it, or not at all.
constexpr milliseconds time_to_send = std::chrono::seconds(5);
constexpr milliseconds request_timeout = admin::timeout;

[[noreturn]] void refuse_second(const growth_terms& other) {
  throw std::runtime_error(fmt::format(
      "the topic already has a growth from {} to {} partitions with {}{}, in the phase {}. Finish "
      "that growth first, with the same flags, or {}",
      other.state.from, other.state.to, shown_spec(other.partitioner, 200),
      other.hold_until ? " and a hold until " + utc_text(*other.hold_until, true) : "",
      other.state.phase_name(),
      other.state.phase != growth_phase::added ? "end it with --abort"
      : other.drains()                         ? "end it with --release"
                       : "add --force to change its time to the time that every producer has"));
}

// Makes one decision from one observation.
class decider {
  using enum action_kind;

 public:
  decider(const growth_view& view, run_memory memory) : view_(view), memory_(std::move(memory)) {
    const std::int64_t offset = view.growths.empty() ? -1 : view.growths.back().state.record_offset;
    if (std::exchange(memory_.record_offset, offset) != offset)
      memory_.record_seen_at = view.steady_now;
  }

  growth_action grow(const growth_terms& goal, bool is_forced) {
    if (may_be_old_count()) return await_count();
    const std::optional<growth_terms> current = recorded(goal);
    if (!current) return start(goal);
    const growth_state& state = current->state;
    if (!state.is_under_way()) {
      const bool has_news = memory_.has_begun && state.phase == growth_phase::sealed;
      return act(finish, *current, has_news ? sealed_message(*current) : "");
    }
    if (current->is_of_other_topic(view_.topic_id)) refuse_recreated(state);
    const bool is_first_look = !std::exchange(memory_.has_begun, true);
    if (current->hold_until != goal.hold_until)
      return replace_time(*current, goal, is_first_look && is_forced);
    if (!memory_.are_waits_recorded) return act(record, *current);
    if (state.phase == growth_phase::added && state.to == goal.state.to) return seal(*current);
    if (view_.count == goal.state.to) return note_added(*current);
    if (view_.count == state.from) return add(*current);
    throw std::runtime_error(fmt::format(
        "the topic has {0} partitions, but this growth is from {1} to {2}. To finish the growth, "
        "run the command again with --to {0}",
        view_.count, state.from, goal.state.to));
  }

  growth_action abort() {
    const growth_terms last = view_.growths.empty() ? growth_terms() : view_.growths.back();
    if (last.state.phase == growth_phase::aborted) return act(finish, last);
    if (view_.growths.empty() || !last.state.is_under_way())
      throw std::runtime_error("no growth of this topic is under way");
    if (view_.count > last.state.from) {
      throw std::runtime_error(
          "the partitions have been added, and Kafka cannot remove partitions. Finish the growth "
          "with --execute, or open the gates with --release, which may reorder records");
    }
    if (may_be_old_count()) return await_count();
    if (may_be_requested(last)) return await_request();
    return write(record, last, growth_phase::aborted);
  }

  growth_action release() {
    const std::optional<growth_terms> last = last_not_aborted(view_.growths);
    if (!last) throw std::runtime_error("this topic has no growth that keeps a gate closed");
    if (last->state.phase == growth_phase::released) return act(finish, *last);
    if (last->state.is_under_way() && view_.count <= last->state.from)
      throw std::runtime_error("no partition has been added yet, so use --abort instead");
    return write(record, *last, growth_phase::released);
  }

 private:
  growth_action act(action_kind kind, growth_terms terms = {}, std::string message = {}) {
    memory_.last_action = kind;
    memory_.last_count = view_.count;
    memory_.last_seen_at = view_.steady_now;
    return {kind, std::move(terms), std::move(message), std::move(memory_)};
  }

  growth_action write(action_kind kind, growth_terms terms, growth_phase phase,
                      std::string message = {}) {
    terms.state.phase = phase;
    return act(kind, std::move(terms), std::move(message));
  }

  // An action's outcome is valid only for the record on which the action was decided.
  [[nodiscard]] bool has_just_done(action_kind kind, const growth_terms& terms) const {
    return memory_.last_action == kind &&
           memory_.outcome.state.record_offset == terms.state.record_offset;
  }

  // The newest record was at least this old when the count was read.
  [[nodiscard]] milliseconds record_age() const {
    return memory_.last_seen_at - memory_.record_seen_at;
  }

  // The record's own `request` time cannot settle this, because a clock may have jumped since, or
  // may differ from the clock of the run that wrote the record.
  [[nodiscard]] bool may_be_requested(const growth_terms& terms) const {
    return terms.request_ends_at && record_age() < time_to_send + request_timeout + broker_lag;
  }

  growth_action await_request() {
    return act(wait, {}, "an earlier request to add partitions to expire, which takes 45 s");
  }

  // A broker that has not yet heard of the new partitions must not pass for a recreated topic.
  [[nodiscard]] bool may_be_old_count() const {
    if (view_.growths.empty() || record_age() >= broker_lag) return false;
    const growth_terms& last = view_.growths.back();
    return last.state.phase >= growth_phase::added && last.state.phase != growth_phase::aborted &&
           view_.count < last.state.to &&
           ((last.topic_id && last.topic_id == view_.topic_id) ||
            view_.now <= last.added_at.value_or(0) + broker_lag.count());
  }

  growth_action await_count() { return act(wait, {}, "the brokers to list the new partitions"); }

  [[noreturn]] void refuse_recreated(const growth_state& state) const {
    throw std::runtime_error(fmt::format(
        "the topic was deleted and recreated during this growth, and now has {} partitions. Stop "
        "the tool that did that, and end this growth with {}",
        view_.count, view_.count > state.from ? "--release" : "--abort"));
  }

  // Returns the goal's growth if it has begun. The goal's waits replace the recorded waits until
  // this run has seen them recorded. After that the record decides, so a later run can change them.
  std::optional<growth_terms> recorded(const growth_terms& goal) {
    const std::vector<growth_terms>& all = view_.growths;
    const auto own = std::ranges::find(all, goal.state.from,
                                       [](const growth_terms& each) { return each.state.from; });
    const bool is_aborted = own != all.end() && own->state.phase == growth_phase::aborted;
    if (is_aborted && memory_.has_begun)
      throw std::runtime_error("another run has aborted the growth");
    // If this growth is finished but the topic has the old count, the topic was deleted and
    // recreated. A new growth then starts.
    if (own == all.end() || is_aborted ||
        (!own->state.is_under_way() && view_.count <= goal.state.from)) {
      if (!all.empty() && all.back().state.is_under_way()) refuse_second(all.back());
      return std::nullopt;
    }
    if (own->state.to != goal.state.to && view_.count != goal.state.to) refuse_second(*own);
    if (own->partitioner != goal.partitioner) refuse_second(*own);
    growth_terms current = *own;
    memory_.are_waits_recorded |= current.waits == goal.waits;
    if (!memory_.are_waits_recorded) current.waits = goal.waits;
    current.is_external |= goal.is_external;
    return current;
  }

  growth_action start(const growth_terms& goal) {
    if (view_.count != goal.state.from) {
      // Another run records a growth before it adds partitions, so a state that is read after this
      // count has that record.
      if (view_.count != memory_.last_count) return act(look_again);
      throw std::runtime_error("the topic's partition count has just changed. Plan again");
    }
    require_time_to_add(goal, view_.now);
    memory_.has_checked_risks = true;
    if (!has_just_done(check_risks, goal)) return act(check_risks, goal);
    growth_terms terms = memory_.outcome;
    terms.topic_id = view_.topic_id;
    memory_.has_begun = true;
    return write(begin, terms, growth_phase::pending,
                 goal.drains() ? "pending: the growth is recorded in the state topic"
                               : fmt::format("pending: the growth is recorded, so gates will keep "
                                             "partitions {} and higher paused",
                                             goal.state.from));
  }

  // Producers may already have the recorded time. So another time replaces it only if it can no
  // longer be met, or if the operator forces a correction when it is too late to abort.
  growth_action replace_time(growth_terms current, const growth_terms& goal, bool is_correction) {
    if (current.drains()) refuse_second(current);
    if (is_correction && current.state.phase == growth_phase::added && !goal.drains()) {
      current.hold_until = goal.hold_until;
      return act(record, current);
    }
    if (view_.now <= current.add_by() || view_.count != goal.state.from) refuse_second(current);
    return may_be_requested(current) ? await_request() : start(goal);
  }

  growth_action add(const growth_terms& current) {
    const bool is_pending = current.state.phase == growth_phase::pending;
    // Once another tool has been asked, it may add the partitions at any time. The growth must then
    // be sealed, however late that is.
    if (!current.is_external || is_pending) require_time_to_add(current, view_.now);
    if (is_pending && !memory_.is_confirmed) {
      if (!std::exchange(memory_.has_checked_risks, true)) return act(check_risks, current);
      memory_.is_confirmed = true;
      return act(confirm, current);
    }
    if (!is_pending && memory_.has_asked_tool) return await_tool(current);
    if (may_send_request(current)) return act(request_partitions, current);
    const action_kind preparation = current.drains() ? drain : check_risks;
    if (!has_just_done(preparation, current)) return act(preparation, current);
    growth_terms terms = memory_.outcome;
    memory_.has_asked_tool = terms.is_external;
    if (terms.is_external) return write(record, terms, growth_phase::adding);
    // The request is recorded before it is sent, so that --abort cannot miss it.
    terms.request_ends_at = view_.now + (time_to_send + request_timeout).count();
    return write(announce_request, terms, growth_phase::adding,
                 fmt::format("adding partitions {} to {}", terms.state.from, terms.state.to - 1));
  }

  // An --abort of an earlier release goes by the recorded time alone, so both clocks must agree.
  [[nodiscard]] bool may_send_request(const growth_terms& current) const {
    return memory_.last_action == announce_request && !current.is_external &&
           current.state.phase == growth_phase::adding &&
           view_.steady_now - memory_.last_seen_at <= time_to_send &&
           view_.now + request_timeout.count() <= current.request_ends_at;
  }

  growth_action await_tool(const growth_terms& current) {
    std::string awaited = fmt::format("your own tool to set the count to {}", current.state.to);
    if (current.drains()) return act(wait, {}, awaited);
    awaited += view_.now <= current.add_by()
                   ? ", before " + utc_text(current.add_by())
                   : ". It is now too late for all producers to change over together. It is safer "
                     "to stop your tool, and to run grow again with a later --hold-until";
    return act(wait, {}, awaited);
  }

  growth_action note_added(growth_terms current) {
    current.state.to = view_.count;
    current.added_at = view_.now;
    return write(record, current, growth_phase::added,
                 fmt::format("added: the topic has {} partitions", view_.count));
  }

  growth_action seal(const growth_terms& current) {
    if (view_.count < current.state.to) refuse_recreated(current.state);
    if (!current.drains() && view_.now < current.seal_at()) return await_seal(current);
    if (!has_just_done(measure_barrier, current)) return act(measure_barrier, current);
    growth_terms terms = memory_.outcome;
    terms.early_records = memory_.early_records;
    terms.topic_id = view_.topic_id;
    terms.sealed_at = view_.now;
    return write(record, terms, growth_phase::sealed);
  }

  growth_action await_seal(const growth_terms& current) {
    const std::int64_t changeover = current.hold_until.value_or(0);
    const std::int64_t seal_at = current.seal_at();
    if (memory_.last_action == watch && memory_.outcome.early_records > 0 &&
        view_.now < changeover - current.waits.clock_skew.count() &&
        !std::exchange(memory_.early_records, memory_.outcome.early_records)) {
      return act(watch, current, "a producer without the hold is writing to the new partitions");
    }
    if (std::exchange(memory_.told_seal_at, seal_at) == seal_at) return act(watch, current);
    return act(watch, current,
               fmt::format("producers change over at {}; sealing at {}, in {}",
                           utc_text(changeover), utc_text(seal_at),
                           duration_text(1e-3 * static_cast<double>(seal_at - view_.now))));
  }

  static const char* sealed_message(const growth_terms& sealed) {
    return sealed.drains() ? "sealed: the drain is over"
                           : "sealed: the barrier is recorded. A group's gates open when it has "
                             "committed up to the barrier";
  }

  const growth_view& view_;
  run_memory memory_;
};

}  // namespace

growth_action next_to_grow(const growth_terms& goal, bool is_forced, const growth_view& view,
                           run_memory memory) {
  return decider(view, std::move(memory)).grow(goal, is_forced);
}

growth_action next_to_abort(const growth_view& view, run_memory memory) {
  return decider(view, std::move(memory)).abort();
}

growth_action next_to_release(const growth_view& view, run_memory memory) {
  return decider(view, std::move(memory)).release();
}

growth_terms drive(const std::function<growth_view()>& observe, const growth_decision& decide,
                   const std::function<void(growth_action&)>& perform) {
  for (run_memory memory;;) {
    growth_action action = decide(observe(), std::move(memory));
    perform(action);
    if (action.kind == action_kind::finish) return action.terms;
    memory = std::move(action.memory);
    memory.outcome = std::move(action.terms);
  }
}

void require_time_to_add(const growth_terms& terms, std::int64_t now) {
  if (terms.drains() || now < terms.add_by()) return;
  const auto needed = terms.waits.metadata_refresh + terms.waits.clock_skew;
  throw std::invalid_argument(fmt::format(
      "it is too late for a hold until {}, because producers need {} to notice new partitions "
      "(--metadata-refresh plus --clock-skew). Give a --hold-until later than {}, and leave time "
      "to deploy it",
      utc_text(terms.hold_until.value_or(0), true),
      duration_text(std::chrono::duration<double>(needed).count()),
      utc_text(now + needed.count())));
}

}  // namespace keyway
