#include <algorithm>
#include <exception>
#include <keyway/reader.hpp>
#include <set>
#include <utility>

#include "kafka/reader/gate.hpp"
#include "kafka/reader/prefetch.hpp"
#include "kafka/reader/reader_settings.hpp"

namespace keyway {

using std::chrono::steady_clock;

// Handles the reader's group membership: rebalances and commits.
class reader::state {
 public:
  explicit state(reader_settings parsed)
      : settings(std::move(parsed)),
        source(take_conf(),
               [this](bool assigns, const auto& partitions) { rebalance(assigns, partitions); }),
        records(source, settings.memory_limit, settings.returns_prefetched) {
    if (settings.gate_topic)
      barrier_gate.emplace(std::move(settings.conf), *settings.gate_topic, source, records);
  }
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  ~state() {
    settings.commits_by_itself = false;
    on_assigned = on_revoked = {};
    source.close();
  }

  void require_open() const {
    if (is_closed) throw std::logic_error("the reader is closed");
  }

  void commit(bool waits) {
    partition_offsets offsets;
    for (const topic_partition& partition : records.partitions()) {
      if (const auto offset = records.position(partition)) offsets[partition] = *offset;
    }
    source.commit(offsets, waits);
  }

  void serve_group() {
    const message_handle event = source.serve_events();
    throw_deferred();
    // A reader with no group.id needs no permission on a group, so it ignores that error.
    if (event &&
        (settings.has_group || event->err != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED)) {
      throw error_in(*event);
    }
    if (barrier_gate) barrier_gate->serve();
    if (!settings.commits_by_itself) return;
    if (const auto now = steady_clock::now(); now - last_commit_ >= settings.commit_interval) {
      last_commit_ = now;
      commit(false);
    }
  }

  void throw_deferred() {
    if (deferred_) std::rethrow_exception(std::exchange(deferred_, nullptr));
  }

  reader_settings settings;
  rebalance_handler on_assigned;
  rebalance_handler on_revoked;
  bool is_subscribed = false;
  bool is_closed = false;
  consumer source;
  prefetch records;
  std::optional<gate> barrier_gate;

 private:
  // Returns the config, and leaves a copy in `settings` for the gate.
  conf_handle take_conf() {
    conf_handle copy(settings.gate_topic ? rd_kafka_conf_dup(settings.conf.get()) : nullptr);
    return std::exchange(settings.conf, std::move(copy));
  }

  // A rebalance must finish even if one of its steps throws, so the exception is kept for later.
  template <class Step>
  void deferring_errors(const Step& step) noexcept {
    try {
      step();
    } catch (...) {
      if (!deferred_) deferred_ = std::current_exception();
    }
  }

  void rebalance(bool assigns, const std::vector<topic_partition>& partitions) noexcept {
    if (assigns) {
      for (const topic_partition& partition : partitions) {
        records.add(partition, offset_committed);
        if (paused_when_revoked_.contains(partition))
          deferring_errors([&] { records.pause(partition); });
      }
      paused_when_revoked_.clear();
      if (barrier_gate) barrier_gate->shut(partitions);
      if (on_assigned) deferring_errors([&] { on_assigned(partitions); });
      deferring_errors([&] { records.start(partitions); });
      return;
    }
    if (on_revoked) deferring_errors([&] { on_revoked(partitions); });
    if (settings.commits_by_itself && !deferred_ && !source.has_lost_assignment())
      deferring_errors([&] { commit(true); });
    for (const topic_partition& held : records.partitions()) {
      // An eager rebalance revokes every partition and gives most back, so we remember the pauses.
      if (records.is_paused(held) && !source.is_incremental()) paused_when_revoked_.insert(held);
    }
    deferring_errors([&] { records.remove(partitions); });
    if (barrier_gate) barrier_gate->shut({});
  }

  std::set<topic_partition> paused_when_revoked_;
  std::exception_ptr deferred_;
  steady_clock::time_point last_commit_ = steady_clock::now();
};

reader::reader(const properties& settings, const std::function<void(rd_kafka_conf_s*)>& configure) {
  reader_settings parsed(settings);
  if (configure) configure(parsed.conf.get());
  state_ = std::make_unique<state>(std::move(parsed));
}

reader::reader(reader&&) noexcept = default;
reader& reader::operator=(reader&&) noexcept = default;
reader::~reader() = default;

void reader::assign(const std::map<topic_partition, std::int64_t>& starts) {
  state_->require_open();
  if (state_->is_subscribed)
    throw std::logic_error(
        "a reader that has subscribed cannot also assign partitions: create another reader");
  for (const auto& [partition, start] : starts) {
    if (partition.partition < 0 || (start < offset_beginning && start != offset_committed))
      throw std::invalid_argument(
          "assign: give partitions from 0 up, and offsets from 0 up or an offset_* constant");
  }
  const reader_settings& settings = state_->settings;
  if (settings.commits_by_itself) state_->commit(true);
  state_->records.remove(assignment());
  for (const auto& [partition, start] : starts) {
    const bool has_no_commit = start == offset_committed && !settings.has_group;
    state_->records.add(partition, has_no_commit ? settings.offset_without_commit : start);
  }
  if (std::optional<gate>& gated = state_->barrier_gate) gated->shut(assignment());
  state_->records.start(assignment());
}

void reader::subscribe(const std::vector<std::string>& topics, rebalance_handler on_assigned,
                       rebalance_handler on_revoked) {
  state_->require_open();
  if (!state_->settings.has_group) throw std::invalid_argument("to subscribe, set group.id");
  if (topics.empty()) throw std::invalid_argument("subscribe: give at least one topic");
  if (!state_->is_subscribed) assign({});
  state_->on_assigned = std::move(on_assigned);
  state_->on_revoked = std::move(on_revoked);
  state_->source.subscribe(topics);
  state_->is_subscribed = true;
}

std::vector<topic_partition> reader::assignment() const { return state_->records.partitions(); }

std::optional<consumed_record> reader::poll(std::chrono::milliseconds timeout) {
  using std::chrono::milliseconds;
  // The group's events are on a different queue from the records, so we check them this often.
  constexpr milliseconds longest_wait(25);
  state_->require_open();
  const auto start = steady_clock::now();
  for (milliseconds left = std::max(timeout, milliseconds(0));;) {
    state_->serve_group();
    if (auto record = state_->records.next(std::min(left, longest_wait))) return record;
    left = timeout - std::chrono::duration_cast<milliseconds>(steady_clock::now() - start);
    if (left.count() <= 0) return std::nullopt;
  }
}

void reader::pause(const topic_partition& partition) { state_->records.pause(partition); }

void reader::resume(const topic_partition& partition) { state_->records.resume(partition); }

bool reader::is_paused(const topic_partition& partition) const {
  return state_->records.is_paused(partition);
}

bool reader::is_gated(const topic_partition& partition) const {
  return state_->records.is_gated(partition);
}

std::map<topic_partition, gate_wait> reader::waiting() const {
  const std::optional<gate>& gated = state_->barrier_gate;
  if (!gated) return {};
  return gated->waiting();
}

void reader::seek(const topic_partition& partition, std::int64_t offset) {
  if (offset < offset_beginning)
    throw std::invalid_argument("seek: give an offset from 0 up, offset_beginning or offset_end");
  state_->records.seek(partition, offset);
}

std::optional<std::int64_t> reader::position(const topic_partition& partition) const {
  return state_->records.position(partition);
}

void reader::commit() {
  state_->require_open();
  if (!state_->settings.has_group) throw std::invalid_argument("to commit, set group.id");
  state_->commit(true);
}

std::size_t reader::prefetched_bytes() const noexcept { return state_->records.bytes(); }

void reader::close() {
  if (state_->is_closed) return;
  // A member commits as its partitions are revoked.
  if (!state_->is_subscribed) assign({});
  state_->source.close();
  state_->barrier_gate.reset();
  state_->is_closed = true;
  state_->throw_deferred();
}

rd_kafka_s* reader::native_handle() const noexcept { return state_->source.get(); }

}  // namespace keyway
