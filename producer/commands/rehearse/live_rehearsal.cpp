#include "commands/rehearse/live_rehearsal.hpp"

#include <deque>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "commands/rehearse/lagging_group.hpp"
#include "commands/rehearse/record_stamp.hpp"
#include "kafka/client/producer.hpp"
#include "kafka/growth/protocol.hpp"
#include "loader/instance.hpp"
#include "placement/order_probe.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

// The waits can be short, because all clients are in this process and their queues are flushed
// often.
constexpr growth_waits rehearsed_waits{
    .metadata_refresh = 1500ms, .clock_skew = 100ms, .delivery_timeout = 3s};
constexpr std::uint64_t records_between_flushes = 2000;

class live_run {
 public:
  live_run(const live_setup& setup, const partitioner& source, scratch_topic& topic)
      : setup_(&setup),
        source_(&source),
        placer_(source),
        topic_(&topic),
        passes_(1 + (10'000 / setup.input->summary().total.records)),
        half_(passes_ * setup.input->summary().total.records),
        ledger_(2 * half_, setup.input->keys().size()),
        value_(std::max(setup.value_size, record_stamp::size), '.') {}

  order_audit run(const scratch_topic* state) {
    stage_ =
        shown_spec(source_->spec()) + (state == nullptr ? ", unprotected" : ", with hold and gate");
    client_config consuming = setup_->config.for_connection_only();
    const std::string state_name = state == nullptr ? default_state_topic : state->name();
    if (state != nullptr) {
      consuming.set("keyway.gate", "true");
      consuming.set("keyway.gate.topic", state_name);
    }
    growing_topic grown(
        std::make_unique<topic_access>(setup_->config, topic_->name(), fetcher_choice::automatic),
        state_name, [](const std::string&) {});
    lagging_group group(consuming, topic_->name(), setup_->step.from, ledger_);
    growth_order order{.terms = {}, .source = *source_};
    // The topics are the rehearsal's own, and showing harm is its purpose.
    for (std::size_t kind = 0; kind < risk_names.size(); ++kind)
      order.terms.forced_risks.insert(static_cast<risk_kind>(kind));
    const std::int64_t start = wall_clock_ms();
    deploy(order.terms);
    const std::int64_t deploying_ms = wall_clock_ms() - start;
    send_half(group, 0);

    const std::int64_t changeover = wall_clock_ms() + 3500 + (8 * deploying_ms);
    order.terms.state = {.from = setup_->step.from.value(), .to = setup_->step.to.value()};
    order.terms.waits = rehearsed_waits;
    if (state != nullptr) order.terms.hold_until = changeover;
    deploy(order.terms);
    std::future<void> growth = std::async(std::launch::async, [&] {
      if (state == nullptr) return topic_->grow();
      static_cast<void>(run_growth(grown, order));
    });
    send_half(group, changeover + 2000 - wall_clock_ms());
    growth.get();
    group.finish(grown.ends(setup_->step.to.value()), [&] { report(ledger_.deliveries()); });
    return ledger_.audit();
  }

 private:
  // Starts two producers, which learn of new partitions at different times.
  void deploy(const growth_terms& terms) {
    producers_.clear();
    const auto [from, to] = setup_->step;
    const producer_partitioner held(partitioner(held_spec(*source_, terms)).for_growth(from, to),
                                    "");
    for (const char* refresh_ms : {"250", "1000"}) {
      client_config config = held.configure(setup_->config, {topic_->name()});
      config.set("topic.metadata.refresh.interval.ms", refresh_ms);
      // Without a hold, a producer may write to a partition that is still being created.
      // client::wait_for() explains the risk.
      if (!terms.hold_until) config.set_default("max.in.flight", "1");
      producers_.emplace_back(config, [](const acknowledgement&) {})
          .use_topic(topic_->name(), setup_->step.from);
    }
  }

  // Spreads the records evenly over at least `duration_ms`.
  void send_half(lagging_group& group, std::int64_t duration_ms) {
    const std::int64_t start = wall_clock_ms();
    const std::uint64_t first = sent_;
    const auto send = [&](key_id id) {
      const key_view key = setup_->input->keys().key(id);
      const bool has_order = !source_->ignores_keys() && !placer_.scatters(key);
      record_stamp{.number = sent_, .key = has_order ? id : null_key_id}.write_to(value_);
      producers_[id % 2].send(key, value_, sent_++);
      if (sent_ % 100 != 0) return;
      group.allow(sent_ * 3 / 10);
      report(sent_);
      const auto due = static_cast<std::int64_t>(share_of(sent_ - first, half_) *
                                                 static_cast<double>(duration_ms));
      sleep_for(std::chrono::milliseconds(start + due - wall_clock_ms()));
      if (sent_ % records_between_flushes == 0) flush();
    };
    for (std::uint64_t pass = 0; pass < passes_; ++pass) setup_->input->replay(send);
    flush();
  }

  void flush() {
    for (producer& each : producers_) each.flush();
  }

  void report(std::uint64_t records) const {
    setup_->on_progress(
        {.stage = stage_, .records = records, .share = share_of(records, 2 * half_)});
  }

  const live_setup* setup_;
  const partitioner* source_;
  instance placer_;
  scratch_topic* topic_;
  // A small input is sent this many times in each half.
  std::uint64_t passes_;
  std::uint64_t half_;
  order_ledger ledger_;
  std::string value_;
  std::string stage_;
  std::uint64_t sent_ = 0;
  std::deque<producer> producers_;
};

}  // namespace

live_rehearsal rehearse_live(const live_setup& setup, const producer_partitioner& choice,
                             scratch_topic& topic, const scratch_topic* state) {
  const std::optional<partitioner>& source = choice.plugin();
  if (!source) throw std::logic_error("a live rehearsal needs a library");
  return {.partitioner = choice.spec(),
          .is_protected = state != nullptr,
          .can_keep_order = gate_keeps_order(*source, setup.step, setup.input->keys()),
          .audit = live_run(setup, *source, topic).run(state)};
}

}  // namespace keyway
