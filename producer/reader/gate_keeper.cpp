#include "reader/gate_keeper.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "reader/queries.hpp"

namespace keyway {
namespace {

// It has the member's group.id, to ask for commits, but never joins the group.
rd_kafka_t* open_side_client(conf_handle conf) {
  for (const auto& [name, value] : {std::pair{"isolation.level", "read_uncommitted"},
                                    {"allow.auto.create.topics", "false"},
                                    {"statistics.interval.ms", "0"},
                                    {"queued.min.messages", "100000"},
                                    {"fetch.min.bytes", "1"}}) {
    rd_kafka_conf_set(conf.get(), name, value, nullptr, 0);
  }
  // The member's own client reports the same errors.
  rd_kafka_conf_set_error_cb(conf.get(), [](rd_kafka_t*, int, const char*, void*) {});
  std::array<char, 512> cause{};
  rd_kafka_t* opened = rd_kafka_new(RD_KAFKA_CONSUMER, conf.release(), cause.data(), cause.size());
  if (opened == nullptr)
    throw std::invalid_argument(std::string("librdkafka refuses these settings: ") + cause.data());
  // This fails, and is not needed, unless tokens are served from a queue of their own.
  const error_handle ignored(rd_kafka_sasl_background_callbacks_enable(opened));
  return opened;
}

}  // namespace

gate_keeper::gate_keeper(conf_handle conf, std::string state_topic_name)
    : client_(open_side_client(std::move(conf))),
      state_(client_.get(), std::move(state_topic_name)) {}

std::map<std::string, gate_verdict> gate_keeper::judge(
    const std::map<std::string, std::int32_t>& topics) {
  rd_kafka_poll(client_.get(), 0);
  std::string unreadable;
  try {
    state_.read_to_end();
  } catch (const std::runtime_error& failure) {
    unreadable = failure.what();
  }
  std::map<std::string, gate_verdict> verdicts;
  for (const auto& [topic, count] : topics) {
    gate_verdict& verdict = verdicts[topic];
    std::int32_t& known_open = memory_[topic].open_below;
    try {
      verdict.committed = first_commits(client_.get(), topic, count);
      for (const growth_state& growth : state_.history_of(topic).growths()) {
        if (growth.phase != growth_phase::aborted)
          verdict.first_added = std::min(verdict.first_added, growth.from);
      }
      // A later growth cannot shut what was open, so that stays open while the cluster is mute.
      verdict.open_below = known_open;
      if (!unreadable.empty()) throw std::runtime_error(unreadable);
      find_first_shut(topic, verdict);
      known_open = verdict.open_below;
    } catch (const std::runtime_error& failure) {
      verdict.is_failure = true;
      verdict.reason = "the state of growths, in topic " + state_.name() +
                       ", or the group's progress is unknown: " + failure.what();
    }
  }
  return verdicts;
}

void gate_keeper::find_first_shut(const std::string& topic, gate_verdict& verdict) {
  for (const growth_state& growth : state_.history_of(topic).growths()) {
    if (growth.phase > growth_phase::sealed) continue;
    verdict.open_below = growth.from;
    if (growth.is_under_way()) {
      verdict.reason = "the growth from " + std::to_string(growth.from) + " to " +
                       std::to_string(growth.to) + " partitions is not sealed yet";
      return;
    }
    if (!has_passed(topic, growth, verdict)) return;
  }
  verdict.open_below = std::max(verdict.open_below, static_cast<int>(verdict.committed.size()));
}

bool gate_keeper::has_passed(const std::string& topic, const growth_state& sealed,
                             gate_verdict& verdict) {
  auto& reachable = memory_[topic].reachable;
  auto known = reachable.find(sealed.barrier);
  if (known != reachable.end() && known->second.empty()) return true;
  const std::int32_t count =
      std::min(sealed.from, count_partitions(client_.get(), topic).value_or(sealed.from));
  const auto ask = [&](std::int64_t time) {
    return first_offsets_at(client_.get(), topic, count, time);
  };
  if (known == reachable.end())
    known = reachable.emplace(sealed.barrier, reachable_barrier(sealed, ask(RD_KAFKA_OFFSET_END)))
                .first;
  std::vector<std::int64_t>& barrier = known->second;
  barrier.resize(static_cast<std::size_t>(count));
  const std::vector<std::int64_t> left = offsets_to_go(
      barrier, first_commits(client_.get(), topic, count), ask(RD_KAFKA_OFFSET_BEGINNING));
  const auto farthest = std::ranges::max_element(left);
  if (*farthest == 0) {
    barrier.clear();
    return true;
  }
  verdict.barrier = barrier;
  verdict.reason =
      "the group has yet to commit " + std::to_string(std::reduce(left.begin(), left.end())) +
      " offsets from before the growth to " + std::to_string(sealed.to) +
      " partitions, most of them on partition " + std::to_string(farthest - left.begin());
  return false;
}

}  // namespace keyway
