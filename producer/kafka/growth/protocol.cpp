#include "kafka/growth/protocol.hpp"

#include <numeric>
#include <utility>

#include "base/clock.hpp"
#include "kafka/growth/barrier.hpp"
#include "kafka/growth/drain.hpp"
#include "kafka/growth/early_readers.hpp"
#include "kafka/growth/step.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

// Performs the actions of one run. An abort and a release need no `order`.
class growth_driver {
 public:
  explicit growth_driver(growing_topic& topic, const growth_order* order = nullptr)
      : topic_(&topic), order_(order), voice_(topic) {
    if (order != nullptr) change_ = order->planned_change;
  }

  growth_terms run(const growth_decision& decide) {
    return drive([&] { return observe(); }, decide, [&](growth_action& each) { perform(each); });
  }

 private:
  growth_view observe() {
    return {.growths = topic_->growths(),
            .count = topic_->count(),
            .topic_id = topic_->records().layout().id,
            .now = wall_clock_ms(),
            .steady_now = std::chrono::floor<std::chrono::milliseconds>(
                std::chrono::steady_clock::now().time_since_epoch())};
  }

  void perform(growth_action& action) {
    using enum action_kind;
    const action_kind kind = action.kind;
    growth_terms& terms = action.terms;
    if (kind == wait) return voice_.wait_for(action.message);
    if (kind == begin) topic_->prepare_state_topic();
    if (kind == begin || kind == record || kind == announce_request)
      topic_->propose(terms.in_phase(terms.state.phase));
    if (!action.message.empty()) topic_->tell(action.message);
    if (kind == drain) terms.drained_offsets = await_drained(*topic_, terms.state.from, *order_);
    if (kind == drain || kind == check_risks) require_no_risk(terms, action.memory.has_begun);
    if (kind == confirm) order_->confirm();
    if (kind == request_partitions) send_request(terms.state);
    if (kind == watch) count_early_records(terms);
    if (kind == measure_barrier) fill_in_barrier(terms);
  }

  const change_facts& recent_change(const growth_state& growth) {
    if (change_ && std::chrono::steady_clock::now() - change_seen_at_ < 1min) return *change_;
    const audited_sample sample =
        audit_newest(topic_->records(), topic_->state_topic_name(), {order_->source},
                     order_->sample, [](const progress&) {});
    change_seen_at_ = std::chrono::steady_clock::now();
    return change_.emplace(assess_change(order_->source,
                                         {partition_count(growth.from), partition_count(growth.to)},
                                         sample.written, *sample.places, topic_->times()));
  }

  // Force covers only the risks that this run's first check finds.
  void require_no_risk(growth_terms& terms, bool is_recorded) {
    const bool forces = !std::exchange(has_checked_risks_, true) && order_->is_forced;
    terms.forced_risks.insert(forced_.begin(), forced_.end());
    if (terms.forced_risks.size() == risk_names.size()) return;
    const change_facts& change = recent_change(terms.state);
    growth_facts facts{.topic = conditions_of(topic_->records(), topic_->state_topic_name()),
                       .change = change,
                       .way = terms.way(order_->ignored_groups)};
    std::vector<growth_risk> risks = risks_of(facts);
    std::erase_if(risks, [&](const growth_risk& risk) {
      return !risk.stops || terms.forced_risks.contains(risk.kind);
    });
    if (!forces && !risks.empty())
      throw growth_stopped(std::move(facts), std::move(risks), is_recorded);
    for (const growth_risk& risk : risks) {
      forced_.insert(risk.kind);
      terms.forced_risks.insert(risk.kind);
      topic_->tell("--force overrides the risk " + std::string(risk.name()));
    }
  }

  void send_request(const growth_state& growth) {
    try {
      topic_->controller().grow_topic(topic_->name(), partition_count(growth.to));
      topic_->tell("the cluster has accepted the request");
    } catch (const admin_error& failure) {
      // Another run may have been first. After librdkafka's own errors, the outcome is unknown.
      if (failure.code > 0 && failure.code != RD_KAFKA_RESP_ERR_INVALID_PARTITIONS &&
          failure.code != RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT &&
          failure.code != RD_KAFKA_RESP_ERR_NOT_CONTROLLER) {
        throw;
      }
      if (++failed_requests_ == 10) throw;
    }
    for (int look = 0; look < 50 && topic_->count() == growth.from; ++look) sleep_for(100ms);
  }

  void count_early_records(growth_terms& terms) {
    sleep_for(std::min(std::chrono::milliseconds(terms.seal_at() - wall_clock_ms()), 500ms));
    const std::vector<std::int64_t> ends = topic_->ends(terms.state.to);
    terms.early_records = std::reduce(ends.begin() + terms.state.from, ends.end());
  }

  void fill_in_barrier(growth_terms& terms) {
    if (terms.drains()) await_owners(*topic_, terms, *order_);
    const replicated_ends ends = await_replication(*topic_, terms.state.from);
    terms.is_barrier_doubtful = ends.may_be_low;
    // A drain's barrier is compared with `drained_offsets`, which counts transaction markers too.
    terms.state.barrier = terms.drains() ? ends.offsets : find_barrier(*topic_, ends.offsets);
    if (!terms.drains()) note_early_groups(terms);
  }

  // Once such a group has caught up, its commits no longer show that it read early.
  void note_early_groups(growth_terms& terms) {
    constexpr std::size_t most_groups = 100;
    const growth_state& growth = terms.state;
    const group_survey groups = groups_of(topic_->records(), partition_count(growth.to)).survey();
    const std::vector<std::int64_t> starts = topic_->starts(growth.to);
    for (const topic_group& group : groups.readers) {
      if (!order_->ignored_groups.contains(group.name) &&
          has_read_from(group, growth.from, starts) && terms.early_groups.size() < most_groups)
        terms.early_groups.insert(recorded_group(group.name));
    }
  }

  growing_topic* topic_;
  const growth_order* order_;
  waiting_voice voice_;
  std::optional<change_facts> change_;
  std::chrono::steady_clock::time_point change_seen_at_ = std::chrono::steady_clock::now();
  std::set<risk_kind> forced_;
  bool has_checked_risks_ = false;
  int failed_requests_ = 0;
};

}  // namespace

growth_terms run_growth(growing_topic& topic, const growth_order& order) {
  return growth_driver(topic, &order)
      .run(std::bind_front(next_to_grow, order.terms, order.is_forced));
}

void abort_growth(growing_topic& topic) { growth_driver(topic).run(next_to_abort); }

void release_growth(growing_topic& topic) { growth_driver(topic).run(next_to_release); }

}  // namespace keyway
