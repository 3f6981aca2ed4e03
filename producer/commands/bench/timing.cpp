#include "commands/bench/timing.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>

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

std::int64_t preemptions() noexcept {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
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

  // A round on one thread is repeated, a few times at most, if another program took its core.
  [[nodiscard]] double keys_per_second(unsigned threads, std::size_t round) const {
    for (int tries = 1;; ++tries) {
      const std::int64_t before = preemptions();
      const double rate = time_round(threads, round);
      if (threads > 1 || tries == 5 || preemptions() == before) return rate;
    }
  }

 private:
  static constexpr std::size_t keys_at_once = 2048;

  // The threads' keys are counted over one stretch of time, so threads that take turns on a core
  // do not seem to run at once. Each round starts at a different key.
  [[nodiscard]] double time_round(unsigned threads, std::size_t round) const {
    std::atomic<unsigned> ready = 0;
    std::atomic<std::size_t> total = 0;
    std::vector<steady_clock::time_point> starts(threads);
    std::vector<steady_clock::time_point> ends(threads);
    run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
      for (++ready; ready < threads;) std::this_thread::yield();
      const auto start = steady_clock::now();
      auto end = start;
      std::size_t placed = 0;
      for (; end - start < std::chrono::milliseconds(2); end = steady_clock::now())
        placed += place_some(((round * keys_at_once) + placed) % keys_.size());
      starts[thread] = start;
      ends[thread] = end;
      total += placed;
    });
    const std::chrono::duration<double> taken = std::ranges::max(ends) - std::ranges::min(starts);
    return static_cast<double>(total) / taken.count();
  }

  [[nodiscard]] std::size_t place_some(std::size_t first) const noexcept {
    const auto some = keys_.subspan(first, std::min(keys_.size() - first, keys_at_once));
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

using round_figures = std::vector<double>;

// Measures each of several cases once in every round.
template <class Measure>
std::vector<round_figures> in_turns(std::size_t cases, std::size_t rounds, const Measure& measure) {
  std::vector<round_figures> figures(cases);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t at = 0; at < cases; ++at) {
      throw_if_interrupted();
      figures[at].push_back(measure(at, round));
    }
  }
  return figures;
}

// The noise reaches from the median to the further end of the middle four fifths of the rounds.
noisy_figure median_of(round_figures figures) {
  std::ranges::sort(figures);
  const double median = figures[figures.size() / 2];
  const std::size_t outliers = figures.size() / 10;
  const double reach =
      std::max(median - figures[outliers], figures[figures.size() - 1 - outliers] - median);
  return {.value = median, .noise = reach / median};
}

// A ratio within one round cancels the changes in the machine's speed.
noisy_figure median_ratio(round_figures above, const round_figures& below) {
  std::ranges::transform(above, below, above.begin(), std::divides());
  return median_of(std::move(above));
}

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
  on_progress({.stage = "placing keys", .records = 0, .share = 0});
  const auto rates = in_turns(subjects.size() * request.threads.size(), 81,
                              [&](std::size_t at, std::size_t round) {
                                return subjects[at % subjects.size()].keys_per_second(
                                    request.threads[at / subjects.size()], round);
                              });
  for (std::size_t at = 0; at < costs.size(); ++at) {
    const double alone = median_of(rates[at]).value;
    costs[at].nanoseconds = 1e9 / alone;
    costs[at].least_nanoseconds = 1e9 / std::ranges::max(rates[at]);
    costs[at].most_nanoseconds = 1e9 / std::ranges::min(rates[at]);
    costs[at].speed = median_ratio(rates[at], rates.front());
    for (std::size_t step = 0; step < request.threads.size(); ++step) {
      // A gain above the number of threads can only be noise.
      const noisy_figure gain = median_ratio(rates[(step * costs.size()) + at], rates[at]);
      costs[at].keys_per_second.push_back(alone *
                                          std::min<double>(gain.value, request.threads[step]));
      costs[at].thread_noise.push_back(gain.noise);
    }
  }
  const auto produced = in_turns(subjects.size(), 3, [&](std::size_t at, std::size_t /*round*/) {
    return load_topic(
               *pool.replay(3), request.subjects[at], [&] { return target; }, request.value_size,
               on_progress)
        .run.records_per_second();
  });
  for (std::size_t at = 0; at < costs.size(); ++at)
    costs[at].records_per_second = median_of(produced[at]);
  return costs;
}

}  // namespace keyway
