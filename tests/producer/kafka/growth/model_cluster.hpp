// Models a cluster on which runs of `grow` meet, and checks the promises of docs/growth-protocol.md
// whenever the model changes. Time is simulated, and all chance comes from one seed.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "kafka/growth/step.hpp"

namespace keyway::test {

inline constexpr std::int32_t old_count = 2;
inline constexpr std::int32_t new_count = 4;
inline constexpr std::int64_t start_time = 1'800'000'000'000;

struct model_cluster {
  explicit model_cluster(std::uint64_t seed) : random(seed) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least +
           static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(std::int64_t cases) { return between(1, cases) == 1; }

  void after(std::int64_t delay, std::function<void()> event) {
    events.emplace(time + delay, std::move(event));
  }

  void advance(std::int64_t duration) {
    const std::int64_t end = time + duration;
    while (!events.empty() && events.begin()->first <= end) {
      const auto event = events.extract(events.begin());
      time = event.key();
      event.mapped()();
    }
    time = end;
  }

  void require(bool holds, const char* promise) {
    if (!holds) broken.insert(promise);
  }

  [[nodiscard]] bool is_in(growth_phase phase) const {
    return !growths.empty() && growths.back().state.phase == phase;
  }
  [[nodiscard]] bool is_under_way() const {
    return !growths.empty() && growths.back().state.is_under_way();
  }

  void add_partitions(std::int32_t wanted) {
    if (count != old_count) return;
    require(is_under_way(), "partitions are added only under a record that keeps gates closed");
    count = wanted;
    added_at = time;
  }

  // The controller carries a request out within its timeout of 30 seconds, or never.
  void request_partitions(std::int32_t wanted) {
    ++requests_in_flight;
    const bool is_lost = one_in(4);
    after(one_in(2) ? between(1, 100) : between(20'000, 30'000), [this, wanted, is_lost] {
      --requests_in_flight;
      if (!is_lost) add_partitions(wanted);
    });
  }

  // For three seconds, some brokers have not heard of the new partitions.
  std::int32_t listed_count() { return time < added_at + 3000 && one_in(2) ? old_count : count; }

  // Returns whether the state log accepted the record.
  bool append(const std::string& record) {
    log.apply(next_offset, record);
    if (log.head() != next_offset++) return false;
    const growth_terms next = growth_terms::from(log.growths().back());
    check(next);
    growths = {next};
    return true;
  }

  void check(const growth_terms& next) {
    const growth_phase phase = next.state.phase;
    require(!is_in(growth_phase::released) &&
                (!is_in(growth_phase::sealed) || phase == growth_phase::released),
            "the barrier is recorded once, and only a release follows it");
    if (phase == growth_phase::aborted) {
      require(count == old_count && requests_in_flight == 0,
              "an abort never succeeds once partitions may be added");
    }
    if (phase == growth_phase::released)
      require(count > old_count, "a release needs the new partitions");
    if (phase == growth_phase::adding) require(is_confirmed, "the operator confirms before adding");
    if (phase == growth_phase::sealed) check_seal(next);
  }

  // Every old partition gets one record a millisecond, so an offset is also a true time.
  void check_seal(const growth_terms& sealed) {
    require(count >= sealed.state.to && growths.back().topic_id == topic_id,
            "a seal needs the growth's topic and count");
    if (!sealed.hold_until) return;
    const std::int64_t hold = *sealed.hold_until;
    const std::int64_t refresh = sealed.waits.metadata_refresh.count();
    const std::int64_t delivery = sealed.waits.delivery_timeout.count();
    require(sealed.sealed_at >= hold + sealed.waits.clock_skew.count() + delivery,
            "no seal comes before its time on the clock of the run");
    // The rest is promised only if the clocks are within --clock-skew of each other.
    if (!are_clocks_close) return;
    require(sealed.state.barrier.at(0) >= std::max(hold, added_at + refresh) + delivery,
            "the barrier is above every record that was placed on the old count");
    require(added_at + refresh <= hold || sealed.was_added_late(), "a late addition is reported");
  }

  std::mt19937_64 random;
  std::int64_t time = start_time;
  std::multimap<std::int64_t, std::function<void()>> events;
  growth_history log;
  std::int64_t next_offset = 0;
  std::vector<growth_terms> growths;
  std::int32_t count = old_count;
  std::optional<std::string> topic_id = "first";
  std::int64_t added_at = 0;
  int requests_in_flight = 0;
  bool is_confirmed = false;
  bool are_clocks_close = true;
  bool has_stalls = true;
  std::set<std::string> broken;
};

// One process of `grow`. It can be killed, and other events can happen, between any two requests.
class model_run {
 public:
  model_run(model_cluster& cluster, growth_decision decide)
      : cluster_(&cluster), decide_(std::move(decide)) {}

  // Runs under the product's own driver, while the cluster's events go on.
  void run() {
    const auto observe = [&] {
      for (int request = 0; request < 3; ++request) {
        pause(latency());
        read(request);
      }
      return view_;
    };
    const auto act = [&](growth_action& action) {
      pause(delay_before(action));
      pause(perform(action));
    };
    guarded([&] { drive(observe, decide_, act); });
  }

  // Runs as a chain of the cluster's events, so that it can overlap with another run.
  void start(int stage = 0) {
    guarded([&] {
      spend_a_turn();
      std::int64_t delay = 0;
      if (stage < 3) read(stage);
      if (stage < 2) delay = latency();
      if (stage == 2) {
        action_ = decide_(view_, action_.memory);
        delay = delay_before(action_);
      }
      if (stage == 3) {
        delay = perform(action_) + latency();
        action_.memory.outcome = action_.terms;
        if (has_finished) return;
      }
      cluster_->after(delay, [this, stage] { start((stage + 1) % 4); });
    });
  }

  std::int64_t turns_left = 20'000;  // the run is killed when none is left
  std::int64_t clock_error = 0;
  bool has_finished = false;
  std::string error;

 private:
  struct killed {};

  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (const killed&) {
      error = "killed";
    } catch (const std::exception& failure) {
      error = failure.what();
    }
  }

  void spend_a_turn() {
    if (turns_left-- <= 0) throw killed();
  }

  void pause(std::int64_t duration) {
    cluster_->advance(duration);
    spend_a_turn();
  }

  std::int64_t latency() {
    const bool stalls = cluster_->has_stalls && cluster_->one_in(25);
    return stalls ? cluster_->between(2000, 60'000) : cluster_->between(1, 200);
  }

  // The protocol assumes that a request for partitions leaves as soon as it has been decided.
  std::int64_t delay_before(const growth_action& action) {
    return action.kind == action_kind::request_partitions ? 0 : latency();
  }

  void read(int request) {
    if (request == 0) {
      view_.growths = cluster_->growths;
      log_ = cluster_->log;
    } else if (request == 1) {
      view_.count = std::max(view_.count, cluster_->listed_count());
      view_.topic_id = cluster_->topic_id;
    } else {
      view_.now = cluster_->time + clock_error;
      view_.steady_now = std::chrono::milliseconds(cluster_->time - start_time);
    }
  }

  void write(const growth_terms& terms) {
    const bool was_aborted = cluster_->is_in(growth_phase::aborted);
    const bool is_accepted = cluster_->append(log_.record_for(terms.in_phase(terms.state.phase)));
    cluster_->require(!(is_accepted && was_aborted && has_written_),
                      "a run does not restart its growth after an abort");
    has_written_ |= is_accepted;
  }

  // Returns how long the action takes.
  std::int64_t perform(growth_action& action) {
    using enum action_kind;
    model_cluster& cluster = *cluster_;
    growth_terms& terms = action.terms;
    const action_kind kind = action.kind;
    if (kind == begin || kind == record || kind == announce_request) write(terms);
    if (action.message.starts_with("sealed"))
      cluster.require(!cluster.is_under_way(), "a run says sealed only after the seal");
    if (kind == announce_request) {
      announced_at_ = view_.steady_now;
      cluster.require(is_prepared_, "risks and the drain are checked just before adding");
      cluster.require(terms.drains() || view_.now + terms.waits.metadata_refresh.count() +
                                                terms.waits.clock_skew.count() <=
                                            terms.hold_until,
                      "partitions are requested only while producers have time to notice them");
    }
    is_prepared_ = kind == (terms.drains() ? drain : check_risks);
    if (kind == confirm) cluster.is_confirmed = true;
    if (kind == request_partitions) {
      cluster.require(view_.steady_now - announced_at_ <= std::chrono::seconds(5),
                      "a request is sent within five seconds of the decision to announce it");
      cluster.request_partitions(terms.state.to);
    }
    if (kind == measure_barrier) terms.state.barrier.assign(old_count, cluster.time);
    has_finished = kind == finish;
    const bool is_slow = kind == wait || kind == watch || kind == confirm || kind == drain ||
                         kind == request_partitions;
    return is_slow ? cluster.between(250, 10'000) : 0;
  }

  model_cluster* cluster_;
  growth_decision decide_;
  growth_view view_;
  growth_history log_;  // as of `view_`
  growth_action action_{};
  std::chrono::milliseconds announced_at_{};
  bool has_written_ = false;
  bool is_prepared_ = false;
};

}  // namespace keyway::test
