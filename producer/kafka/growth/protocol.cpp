#include "kafka/growth/protocol.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "base/calendar.hpp"
#include "base/clock.hpp"
#include "base/text.hpp"
#include "kafka/growth/barrier.hpp"
#include "kafka/growth/drain.hpp"
#include "kafka/growth/early_readers.hpp"
#include "kafka/growth/risk_watch.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

class growth_run {
 public:
  growth_run(growing_topic& topic, const growth_order& order)
      : topic_(&topic),
        order_(&order),
        wanted_(&order.terms.state),
        risks_(topic, order),
        voice_(topic) {}

  growth_terms run() {
    while (true) {
      // The count first: partitions that another run has added are then in the state too.
      const std::int32_t count = topic_->count();
      std::optional<growth_terms> current = recorded();
      if (!current) {
        begin(count);
        continue;
      }
      if (!current->state.is_under_way()) return *current;
      if (topic_->is_recreated_since(*current)) {
        throw std::runtime_error(fmt::format(
            "the topic was deleted and made anew during this growth: end the growth with {}",
            count > wanted_->from ? "--release" : "--abort"));
      }
      const bool is_first_look = !std::exchange(has_begun_, true);
      if (current->hold_until != order_->terms.hold_until) {
        replace_time(*current, count, is_first_look && order_->is_forced);
      } else if (!are_waits_recorded_) {
        topic_->propose(current->in_phase(current->state.phase));
      } else if (current->state.phase == growth_phase::added && current->state.to == wanted_->to) {
        seal(*current);
      } else if (count == wanted_->to) {
        note_added(*current);
      } else if (count != wanted_->from) {
        throw std::runtime_error(fmt::format(
            "the topic has {0} partitions, and not {1} or {2}: run it again with --to {0}", count,
            wanted_->from, wanted_->to));
      } else {
        add(*current);
      }
    }
  }

 private:
  // This growth, if it has begun, with the waits of this run until they are on record. From then on
  // the record decides, so that a later run can change them for all.
  std::optional<growth_terms> recorded() {
    std::vector<growth_terms> all = topic_->growths();
    const auto own = std::ranges::find(all, wanted_->from,
                                       [](const growth_terms& each) { return each.state.from; });
    if (own != all.end() && own->state.phase == growth_phase::aborted && has_begun_)
      throw std::runtime_error("the growth was aborted meanwhile");
    // One that has ended on a topic that still has the old count is of a topic made anew.
    if (own != all.end() && own->state.phase != growth_phase::aborted &&
        (own->state.is_under_way() || topic_->count() > wanted_->from)) {
      if (own->state.to != wanted_->to && topic_->count() != wanted_->to) refuse_second(*own);
      if (own->partitioner != order_->terms.partitioner) refuse_second(*own);
      are_waits_recorded_ = are_waits_recorded_ || own->waits == order_->terms.waits;
      if (!are_waits_recorded_) own->waits = order_->terms.waits;
      own->is_external = own->is_external || order_->terms.is_external;
      return *own;
    }
    if (!all.empty() && all.back().state.is_under_way()) refuse_second(all.back());
    return std::nullopt;
  }

  [[noreturn]] static void refuse_second(const growth_terms& other) {
    throw std::runtime_error(fmt::format(
        "a growth from {} to {} partitions under {}{} is {}: finish that first, with the same "
        "flags, {}",
        other.state.from, other.state.to, other.partitioner,
        other.hold_until ? ", with a hold until " + utc_text(*other.hold_until, true) + "," : "",
        other.state.phase_name(),
        other.state.phase != growth_phase::added ? "or --abort it"
        : other.drains()
            ? "or --release it"
            : "or add --force to correct its time to the one that every producer has"));
  }

  void begin(std::int32_t count) {
    if (count != wanted_->from) throw std::runtime_error("the topic has just grown: plan again");
    growth_terms terms = order_->terms;
    require_time_to_add(terms);
    risks_.require_none(terms, has_begun_);
    terms.topic_id = topic_->records().layout().id;
    topic_->prepare_state_topic();
    topic_->propose(terms.in_phase(growth_phase::pending));
    topic_->tell(terms.drains() ? "pending: the growth is on record"
                                : fmt::format("pending: gates keep partitions from {} up shut",
                                              wanted_->from));
  }

  // Producers may have the recorded time, so another replaces it only once that cannot be met, or
  // on the operator's word where it is too late to abort.
  void replace_time(growth_terms current, std::int32_t count, bool is_correction) {
    if (is_correction && current.state.phase == growth_phase::added && !current.drains() &&
        !order_->terms.drains()) {
      current.hold_until = order_->terms.hold_until;
      topic_->propose(current.in_phase(growth_phase::added));
      return;
    }
    const bool is_missed = !current.drains() && wall_clock_ms() > current.add_by();
    if (!is_missed || count != wanted_->from) refuse_second(current);
    if (wall_clock_ms() < current.request_ends_at.value_or(0)) {
      voice_.wait_for(fmt::format("an earlier run's request for partitions to end, at {}",
                                  utc_text(current.request_ends_at.value_or(0))));
    } else {
      begin(topic_->count());
    }
  }

  void add(growth_terms current) {
    // The other tool may add them at any time, and the growth must then be sealed.
    if (!current.is_external || current.state.phase == growth_phase::pending)
      require_time_to_add(current);
    if (current.state.phase == growth_phase::pending && !std::exchange(is_confirmed_, true)) {
      if (!risks_.has_looked()) risks_.require_none(current, true);
      order_->confirm();
      return;
    }
    if (current.drains() && !has_asked_outside_)
      current.drained_offsets = await_drained(*topic_, wanted_->from, *order_);
    if (!has_asked_outside_) risks_.require_none(current, true);
    if (current.is_external) {
      await_outside_tool(current);
      return;
    }
    // On record first, so that --abort cannot pass the request unseen.
    constexpr auto time_to_send = 5s;
    current.request_ends_at = wall_clock_ms() + milliseconds(time_to_send + admin::timeout).count();
    topic_->propose(current.in_phase(growth_phase::adding));
    topic_->tell(fmt::format("adding partitions {} to {}", wanted_->from, wanted_->to - 1));
    const std::optional<growth_terms> allowed = recorded();
    if (!allowed || allowed->state.phase != growth_phase::adding ||
        allowed->hold_until != current.hold_until ||
        wall_clock_ms() + milliseconds(admin::timeout).count() > allowed->request_ends_at) {
      return;
    }
    require_time_to_add(current);
    request_partitions();
  }

  void request_partitions() {
    try {
      topic_->controller().grow_topic(topic_->name(), partition_count(wanted_->to));
      topic_->tell("the cluster has taken the request");
    } catch (const admin_error& failure) {
      // Another run may have been first. With librdkafka's own errors, the outcome is unknown.
      if (failure.code > 0 && failure.code != RD_KAFKA_RESP_ERR_INVALID_PARTITIONS &&
          failure.code != RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT &&
          failure.code != RD_KAFKA_RESP_ERR_NOT_CONTROLLER) {
        throw;
      }
      if (++failed_requests_ == 10) throw;
    }
    for (int look = 0; look < 50 && topic_->count() == wanted_->from; ++look) sleep_for(100ms);
  }

  void await_outside_tool(const growth_terms& current) {
    if (std::exchange(has_asked_outside_, true)) {
      if (!current.drains() && wall_clock_ms() > current.add_by() &&
          !std::exchange(has_told_late_, true)) {
        topic_->tell(
            "it is now too late for producers to change over together. Still waiting; it is "
            "better to stop your tool, and run this with a later --hold-until");
      }
      sleep_for(250ms);
      return;
    }
    topic_->propose(current.in_phase(growth_phase::adding));
    topic_->tell(fmt::format("waiting for your own tool to set the count to {}{}", wanted_->to,
                             current.drains() ? "" : ", before " + utc_text(current.add_by())));
  }

  void note_added(growth_terms current) {
    current.state.to = wanted_->to;
    current.added_at = wall_clock_ms();
    topic_->propose(current.in_phase(growth_phase::added));
    topic_->tell(fmt::format("added: the topic has {} partitions", wanted_->to));
  }

  void require_partitions(const growth_terms& added) {
    const std::int32_t count = topic_->count_after(added);
    if (count >= wanted_->to) return;
    throw std::runtime_error(fmt::format(
        "the topic had {} partitions and now has {}, so it was made anew: stop the tool that did "
        "that, and end this growth with {}",
        wanted_->to, count, count > wanted_->from ? "--release" : "--abort"));
  }

  void seal(growth_terms current) {
    require_partitions(current);
    if (current.drains()) {
      await_owners(*topic_, current, *order_);
    } else if (!await_changeover(current)) {
      return;
    }
    const replicated_ends ends = await_replication(*topic_, wanted_->from);
    // A drain is checked against the very ends.
    current.state.barrier = current.drains() ? ends.offsets : find_barrier(*topic_, ends.offsets);
    current.is_barrier_doubtful = ends.may_be_low;
    if (!current.drains()) note_early_groups(current);
    current.topic_id = topic_->records().layout().id;
    current.sealed_at = wall_clock_ms();
    topic_->propose(current.in_phase(growth_phase::sealed));
    topic_->tell(current.drains()
                     ? "sealed: the drain is over"
                     : "sealed: each group's gates open once it has committed up to the barrier");
  }

  // Their commits will no longer show it once they have caught up.
  void note_early_groups(growth_terms& current) {
    constexpr std::size_t most_groups = 100;
    const group_survey groups = groups_of(topic_->records(), partition_count(wanted_->to)).survey();
    const std::vector<std::int64_t> starts = topic_->starts(wanted_->to);
    for (const topic_group& group : groups.readers) {
      if (!order_->ignored_groups.contains(group.name) &&
          has_read_from(group, wanted_->from, starts) && current.early_groups.size() < most_groups)
        current.early_groups.insert(recorded_group(group.name));
    }
  }

  // False if another run has sealed or released it meanwhile, or changed its time.
  bool await_changeover(growth_terms& current) {
    const std::int64_t changeover = current.hold_until.value_or(0);
    const auto is_held = [&] {
      return wall_clock_ms() < changeover - current.waits.clock_skew.count();
    };
    for (std::int64_t told = 0; wall_clock_ms() < current.seal_at();) {
      if (std::exchange(told, current.seal_at()) != current.seal_at()) {
        topic_->tell(fmt::format(
            "producers change over at {}; sealing at {}, in {}", utc_text(changeover),
            utc_text(told), duration_text(1e-3 * static_cast<double>(told - wall_clock_ms()))));
      }
      const std::vector<std::int64_t> ends = topic_->ends(wanted_->to);
      const std::int64_t early = std::reduce(ends.begin() + wanted_->from, ends.end());
      if (early > 0 && is_held() && !std::exchange(current.early_records, early))
        topic_->tell("a producer without the hold is on the new partitions");
      const std::optional<growth_terms> now = recorded();
      if (!now || now->state.phase != growth_phase::added || now->hold_until != current.hold_until)
        return false;
      current.waits = now->waits;
      sleep_for(milliseconds(std::min<std::int64_t>(current.seal_at() - wall_clock_ms(), 500)));
      require_partitions(current);
    }
    return true;
  }

  growing_topic* topic_;
  const growth_order* order_;
  const growth_state* wanted_;
  risk_watch risks_;
  waiting_voice voice_;
  bool has_begun_ = false;
  bool are_waits_recorded_ = false;
  bool is_confirmed_ = false;
  bool has_asked_outside_ = false;
  bool has_told_late_ = false;
  int failed_requests_ = 0;
};

}  // namespace

growth_terms run_growth(growing_topic& topic, const growth_order& order) {
  return growth_run(topic, order).run();
}

void require_time_to_add(const growth_terms& terms) {
  if (terms.drains() || wall_clock_ms() < terms.add_by()) return;
  const auto needed = terms.waits.metadata_refresh + terms.waits.clock_skew;
  throw std::invalid_argument(fmt::format(
      "it is too late for a hold until {}, as producers need {} to learn of new partitions "
      "(--metadata-refresh and --clock-skew). Give a --hold-until past {}, with time to deploy it",
      utc_text(terms.hold_until.value_or(0), true),
      duration_text(std::chrono::duration<double>(needed).count()),
      utc_text(wall_clock_ms() + needed.count())));
}

growth_terms abort_growth(growing_topic& topic) {
  for (bool has_told = false;;) {
    const std::vector<growth_terms> all = topic.growths();
    if (!all.empty() && all.back().state.phase == growth_phase::aborted) return all.back();
    if (all.empty() || !all.back().state.is_under_way())
      throw std::runtime_error("no growth of topic " + topic.name() + " is under way");
    const growth_terms& current = all.back();
    const bool may_be_adding = wall_clock_ms() < current.request_ends_at.value_or(0);
    if (topic.count_after(current) > current.state.from) {
      throw std::runtime_error(
          "the partitions are there, and Kafka cannot remove any: finish with --execute, or give "
          "up order with --release");
    }
    if (!may_be_adding) {
      topic.propose(current.in_phase(growth_phase::aborted));
      continue;
    }
    if (!std::exchange(has_told, true)) topic.tell("waiting for a request for partitions to end");
    sleep_for(500ms);
  }
}

growth_terms release_growth(growing_topic& topic) {
  while (true) {
    const std::optional<growth_terms> found = last_not_aborted(topic.growths());
    if (!found) throw std::runtime_error("no gate waits for topic " + topic.name());
    const growth_terms& last = *found;
    if (last.state.phase == growth_phase::released) return last;
    if (last.state.is_under_way() && topic.count() <= last.state.from)
      throw std::runtime_error("no partition has been added yet: use --abort");
    topic.propose(last.in_phase(growth_phase::released));
  }
}

}  // namespace keyway
