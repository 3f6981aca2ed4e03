#include "commands/bench/timing.hpp"

#include <algorithm>
#include <deque>
#include <latch>
#include <numeric>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "kafka/client/client.hpp"
#include "placement/refusals.hpp"

namespace keyway {
namespace {

using std::chrono::steady_clock;

void require_all_placed(const partitioner& source, std::span<const key_view> keys,
                        partition_count count) {
  const instance placer(source);
  refusals refused;
  for (const key_view key : keys) {
    const partition_id answer = placer.partition(key, count);
    refused.add(answer, count.contains(answer) ? 0 : 1);
  }
  refused.throw_if_any(source, placer, count);
}

// Times the same function that a producer calls for each record. For a plugin, that function is the
// callback that the plugin installs in librdkafka.
class timed_subject {
 public:
  timed_subject(const producer_partitioner& choice, const load_target& target, const key_pool& pool)
      : owner_(RD_KAFKA_PRODUCER, choice.configure(target.config, {target.topic})),
        topic_(owner_.open_topic(target.topic)),
        keys_(pool.keys()),
        count_(target.count),
        function_(choice.plugin() ? owner_.installed_partitioner() : choice.builtin_function()) {
    if (const auto& source = choice.plugin()) require_all_placed(*source, keys_, count_);
    // A partitioner asks which partitions are available, so the topic's metadata must arrive first.
    owner_.wait_for(target.topic, count_);
  }

  [[nodiscard]] double keys_per_second(unsigned threads) const {
    std::latch ready(threads);
    std::vector<double> rates(threads);
    run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
      ready.arrive_and_wait();
      const auto start = steady_clock::now();
      std::chrono::duration<double> taken{};
      std::size_t placed = 0;
      for (; taken < std::chrono::milliseconds(20); taken = steady_clock::now() - start)
        placed += place_some(placed % keys_.size());
      rates[thread] = static_cast<double>(placed) / taken.count();
    });
    return std::reduce(rates.begin(), rates.end());
  }

 private:
  [[nodiscard]] std::size_t place_some(std::size_t first) const noexcept {
    const auto some = keys_.subspan(first, std::min<std::size_t>(keys_.size() - first, 4096));
    // These are local copies, so that the compiler does not reload them after each call.
    const std::int32_t count = count_.value();
    const partitioner_function function = function_;
    const rd_kafka_topic_t* const topic = topic_.get();
    for (const key_view key : some)
      function(topic, key.data(), key.size(), count, nullptr, nullptr);
    return some.size();
  }

  client owner_;
  topic_handle topic_;
  std::span<const key_view> keys_;
  partition_count count_;
  partitioner_function function_;
};

// Measures the subjects in turn, and returns the sorted figures of each subject.
template <class Measure>
std::vector<std::vector<double>> in_turns(std::size_t subjects, int rounds,
                                          const Measure& measure) {
  std::vector<std::vector<double>> figures(subjects);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t at = 0; at < subjects; ++at) {
      throw_if_interrupted();
      figures[at].push_back(measure(at));
    }
  }
  for (std::vector<double>& own : figures) std::ranges::sort(own);
  return figures;
}

double median_of(const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; }

}  // namespace

std::vector<partitioner_cost> time_partitioners(const key_pool& pool, const timing_request& request,
                                                const load_target& target,
                                                const progress_handler& on_progress) {
  std::deque<timed_subject> subjects;
  std::vector<partitioner_cost> costs;
  for (const producer_partitioner& choice : request.subjects) {
    subjects.emplace_back(choice, target, pool);
    costs.push_back({.spec = choice.spec()});
  }
  for (const unsigned threads : request.threads) {
    on_progress({.stage = "placing keys", .records = 0, .share = 0});
    const auto rates = in_turns(
        subjects.size(), 7, [&](std::size_t at) { return subjects[at].keys_per_second(threads); });
    for (std::size_t at = 0; at < costs.size(); ++at) {
      costs[at].keys_per_second.push_back(median_of(rates[at]));
      if (threads > 1) continue;
      costs[at].nanoseconds = 1e9 / median_of(rates[at]);
      costs[at].least_nanoseconds = 1e9 / rates[at].back();
      costs[at].most_nanoseconds = 1e9 / rates[at].front();
    }
  }
  const auto rates = in_turns(subjects.size(), 3, [&](std::size_t at) {
    return load_topic(
               *pool.replay(3), request.subjects[at], [&] { return target; }, request.value_size,
               on_progress)
        .run.records_per_second();
  });
  for (std::size_t at = 0; at < costs.size(); ++at)
    costs[at].records_per_second = median_of(rates[at]);
  return costs;
}

}  // namespace keyway
