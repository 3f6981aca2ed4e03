#include "kafka/reader/gate_keeper.hpp"

#include <algorithm>
#include <array>
#include <keyway/reader.hpp>
#include <numeric>
#include <ranges>

#include "kafka/reader/queries.hpp"
#include "kafka/reader/topic_id.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

state_topic::connector connector_for(conf_handle member_conf) {
  for (const auto& [name, value] : {std::pair{"group.id", ""},
                                    {"isolation.level", "read_uncommitted"},
                                    {"allow.auto.create.topics", "false"},
                                    {"enable.sparse.connections", "true"},
                                    {"statistics.interval.ms", "0"},
                                    {"queued.min.messages", "100000"},
                                    {"fetch.min.bytes", "1"},
                                    {"fetch.wait.max.ms", "10"}}) {
    rd_kafka_conf_set(member_conf.get(), name, value, nullptr, 0);
  }
  // Errors are ignored here, because the member's own client reports the same errors.
  rd_kafka_conf_set_error_cb(member_conf.get(), [](rd_kafka_t*, int, const char*, void*) {});
  return [usual = std::shared_ptr<rd_kafka_conf_t>(std::move(member_conf))](
             const std::string& servers) {
    rd_kafka_conf_t* conf = rd_kafka_conf_dup(usual.get());
    if (!servers.empty()) rd_kafka_conf_set(conf, "bootstrap.servers", servers.c_str(), nullptr, 0);
    std::array<char, 512> cause{};
    rd_kafka_t* opened = rd_kafka_new(RD_KAFKA_CONSUMER, conf, cause.data(), cause.size());
    if (opened == nullptr)
      throw reader_error(RD_KAFKA_RESP_ERR__FAIL, std::string("cannot connect: ") + cause.data());
    // This call matters only if OAUTHBEARER tokens have their own queue. Otherwise it fails
    // harmlessly.
    const error_handle ignored(rd_kafka_sasl_background_callbacks_enable(opened));
    return std::shared_ptr<rd_kafka_t>(opened, rd_kafka_destroy);
  };
}

}  // namespace

gate_keeper::gate_keeper(rd_kafka_t* member, conf_handle conf, std::string state_topic_name)
    : member_(member), state_(connector_for(std::move(conf)), std::move(state_topic_name)) {}

std::map<std::string, gate_verdict> gate_keeper::judge(const partition_counts& topics) {
  std::map<std::string, gate_verdict> verdicts;
  if (topics.empty()) return verdicts;
  read_state(topics);
  for (const auto& [topic, assigned] : topics) {
    try {
      verdicts[topic] = judge_topic(topic, assigned);
    } catch (const reader_error& failure) {
      verdicts[topic] = {
          .reason = std::string("the gate cannot check the group's progress: ") + failure.what(),
          .cause = gate_cause::unreadable,
          .is_waiting = true};
    }
  }
  is_waiting_ = std::ranges::any_of(std::views::values(verdicts), &gate_verdict::is_waiting);
  return verdicts;
}

// The connection is replaced at intervals. Its broker may have been fenced since we connected, and
// a fenced broker would never show us the seal.
void gate_keeper::read_state(const partition_counts& topics) {
  const clock::duration age = clock::now() - connected_at_;
  const bool is_due = covers(known_, topics) ? age > (is_waiting_ ? 20s : 300s)
                                             : !covers(sought_, topics) || age > retry_after_;
  if (!is_due) {
    if (known_.empty()) return;
    try {
      state_.read_to_end();
      return;
    } catch (const reader_error&) {  // NOLINT(bugprone-empty-catch): another broker may do better.
    }
  }

  try {
    known_ = state_.read_afresh(topics);
    failure_ = "the brokers that the gate asked do not list the assigned partitions";
  } catch (const reader_error& failure) {
    known_.clear();
    failure_ = failure.what();
  }
  sought_ = topics;
  connected_at_ = clock::now();
  retry_after_ =
      covers(known_, topics) ? 0s : std::clamp<clock::duration>(2 * retry_after_, 250ms, 5s);
  for (topic_memory& memory : std::views::values(memory_)) {
    if (!memory.keeps_ends) memory.ends_asked_for = -1;
  }
}

gate_verdict gate_keeper::judge_topic(const std::string& topic, std::int32_t assigned) {
  const growth_history& history = state_.history_of(topic);
  topic_memory& memory = memory_[topic];
  gate_facts& facts = memory.facts;
  facts.count = covers(known_, {{topic, assigned}}) ? known_[topic] : 0;
  const std::int32_t query_count = partitions_to_ask(topic, assigned);
  facts.commits = first_commits(member_, topic, query_count);
  facts.starts.clear();

  // Most decisions need no more facts. The requests below can only open more partitions.
  gate_decision decision = decide_gate(history, facts);
  const bool is_unreadable = decision.cause == gate_cause::unreadable;
  if (!decision.barrier.empty() || (is_unreadable && decision.open_below < assigned)) {
    // We use the second connection, because the member's requests would wait behind its fetches.
    facts.starts =
        known_offsets_at(state_.connection(), topic, query_count, RD_KAFKA_OFFSET_BEGINNING);
    if (!is_unreadable) ask_ends(topic, *decision.awaited);
    decision = decide_gate(history, facts);
  }
  facts.passed = decision.passed;
  if (!is_unreadable) facts.was_open = decision.open_below;
  const bool awaits_growth = decision.awaited != nullptr && decision.awaited->from <= facts.count;
  return {.open_below = decision.open_below,
          .rewind_from = decision.rewind_from,
          .committed = facts.commits,
          .barrier = decision.barrier,
          .reason = reason_for(topic, decision),
          .cause = decision.cause,
          .is_waiting = awaits_growth || decision.open_below < assigned};
}

std::int32_t gate_keeper::partitions_to_ask(const std::string& topic, std::int32_t assigned) {
  const growth_history& history = state_.history_of(topic);
  const gate_facts& facts = memory_[topic].facts;
  std::int32_t count = assigned;
  for (const growth_state& growth : history.understood()) {
    if (growth.phase == growth_phase::sealed) count = std::max(count, growth.from);
  }
  // If the state is unreadable, a commit on another member's partition can open our partitions.
  if ((facts.count == 0 || !history.fault().empty()) && facts.was_open < assigned)
    count = std::max(count, count_partitions(state_.connection(), topic).value_or(0));
  return count;
}

void gate_keeper::ask_ends(const std::string& topic, const growth_state& sealed) {
  topic_memory& memory = memory_[topic];
  if (memory.ends_asked_for == sealed.record_offset) return;
  gate_facts& facts = memory.facts;
  facts.ends = known_offsets_at(state_.connection(), topic, sealed.from, RD_KAFKA_OFFSET_END);
  const bool reaches_barrier = std::ranges::equal(facts.ends, sealed.barrier, std::greater_equal());
  const bool needs_id = !reaches_barrier && !recorded_id(sealed).empty();
  facts.id = needs_id ? ask_topic_id(state_.connection(), topic) : "";
  memory.ends_asked_for = sealed.record_offset;
  memory.keeps_ends = was_recreated(sealed, facts.id) && std::ranges::min(facts.ends) >= 0;
}

std::string gate_keeper::reason_for(const std::string& topic, const gate_decision& decision) {
  if (decision.cause == gate_cause::none) return {};
  if (decision.cause == gate_cause::unreadable) {
    const std::string& fault = state_.history_of(topic).fault();
    return "the gate cannot read the state topic " + state_.name() + ": " +
           (fault.empty() ? failure_ : fault);
  }
  const std::string growth = "the growth from " + std::to_string(decision.awaited->from) + " to " +
                             std::to_string(decision.awaited->to) + " partitions";
  if (decision.cause == gate_cause::unsealed) return growth + " is not sealed yet";
  if (decision.cause == gate_cause::past_end) {
    return "the barrier of " + growth +
           " is past a partition's log end offset. If the topic was deleted and recreated, run "
           "`keyway grow --release`";
  }
  const std::vector<std::int64_t>& left = decision.to_go;
  return "the group has yet to commit " + std::to_string(std::reduce(left.begin(), left.end())) +
         " offsets to reach the barrier of " + growth + ". It is furthest behind on partition " +
         std::to_string(std::ranges::max_element(left) - left.begin());
}

}  // namespace keyway
