// Nanoseconds per key, named SUBJECT/KEYS/COUNT. Both sides are one indirect call into a shared
// library, with a count that the compiler cannot see. The first argument is an elastic with steps
// from 8 to 12 partitions. Each of the rest is a file with a key a line.
#include <benchmark/benchmark.h>
#include <librdkafka/rdkafka.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "hashing/split_mix.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

// There are more keys than a branch predictor can learn.
constexpr std::size_t pool_size = 1U << 16U;

struct key_pool {
  std::string name;
  std::string bytes = {};
  std::vector<keyway_key> keys = {};

  void add(std::size_t start, std::size_t size) {
    keys.push_back({reinterpret_cast<const std::uint8_t*>(&bytes[start]), size});
  }
};

// The keys overlap in memory so that they stay in the cache, like a key that was just serialised.
void fill_at_random(key_pool& pool, std::size_t length) {
  constexpr std::size_t stride = 7;
  split_mix random(length);
  pool.bytes.resize((pool_size * stride) + length);
  for (char& letter : pool.bytes) letter = static_cast<char>('a' + random.below(26));
  while (pool.keys.size() < pool_size) pool.add(pool.keys.size() * stride, length);
}

// The keys keep the stream's order. A short stream is extended with random draws from itself.
void fill_from(key_pool& pool, const char* path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; lines.size() < pool_size && std::getline(file, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  const auto known = static_cast<std::uint32_t>(lines.size());
  for (split_mix random(1); known > 0 && lines.size() < pool_size;)
    lines.push_back(lines[random.below(known)]);
  for (const std::string& line : lines) pool.bytes += line;
  for (std::size_t start = 0; const std::string& line : lines) {
    pool.add(start, line.size());
    start += line.size();
  }
}

template <class Place>
void measure(benchmark::State& state, const key_pool& pool, Place place) {
  auto count = static_cast<std::int32_t>(state.range(0));
  benchmark::DoNotOptimize(count);
  while (state.KeepRunningBatch(pool_size)) {
    for (const keyway_key& key : pool.keys) benchmark::DoNotOptimize(place(key, count));
  }
}

void builtin(benchmark::State& state, const key_pool* pool,
             decltype(&rd_kafka_msg_partitioner_murmur2) function) {
  benchmark::DoNotOptimize(function);
  measure(state, *pool, [function](const keyway_key& key, std::int32_t count) {
    return function(nullptr, key.data, key.size, count, nullptr, nullptr);
  });
}

void plugin(benchmark::State& state, const key_pool* pool, const char* spec) {
  const partitioner source(spec);
  const instance asked(source);
  measure(state, *pool,
          [function = source.library().plugin().partition, self = asked.native_handle()](
              const keyway_key& key, std::int32_t count) {
            return function(self, key.data, key.size, count, &plain_record);
          });
}

// The callback that the library installs, which finds the topic's instance and checks its answer.
void in_producer(benchmark::State& state, const key_pool* pool, const char* spec) {
  struct loaded {
    explicit loaded(const char* spec)
        : producer(RD_KAFKA_PRODUCER, producer_partitioner(spec, {}).configure({}, {"bench"})) {}

    client producer;
    topic_handle topic = producer.open_topic("bench");
  };
  static std::map<std::string, loaded> all;
  const loaded& own = all.try_emplace(spec, spec).first->second;
  measure(state, *pool,
          [function = own.producer.installed_partitioner(), topic = own.topic.get()](
              const keyway_key& key, std::int32_t count) {
            return function(topic, key.data, key.size, count, nullptr, nullptr);
          });
}

// The keys go in blocks of the size that the planner uses.
void batched(benchmark::State& state, const key_pool* pool, const char* spec) {
  const partitioner source(spec);
  const instance asked(source);
  const std::array counts{static_cast<std::int32_t>(state.range(0))};
  std::array<std::int32_t, 256> partitions{};
  while (state.KeepRunningBatch(pool_size)) {
    for (std::size_t first = 0; first < pool_size; first += partitions.size()) {
      asked.partition(std::span(pool->keys).subspan(first, partitions.size()), counts, partitions);
      benchmark::DoNotOptimize(partitions);
    }
  }
}

void register_for(const key_pool& pool, int count, const char* with_steps) {
  const auto add = [&](const std::string& name, auto run, auto subject) {
    benchmark::RegisterBenchmark((name + '/' + pool.name).c_str(), run, &pool, subject)
        ->Arg(count)
        ->Iterations(2 * pool_size);
  };
  add("empty", plugin, KEYWAY_EMPTY_PLUGIN);
  add("librdkafka murmur2", builtin, rd_kafka_msg_partitioner_murmur2);
  add("librdkafka default", builtin, rd_kafka_msg_partitioner_consistent_random);
  for (const char* spec : {"murmur2", "crc32", "xxh3"}) add(spec, plugin, spec);
  add("elastic", plugin, "elastic:base=8");
  add("murmur2 in batches", batched, "murmur2");
  if (count != 12) return;
  for (const char* spec : {"murmur2", "crc32", "xxh3"})
    add(spec + std::string(" in a producer"), in_producer, spec);
  add("elastic in a producer", in_producer, "elastic:base=8");
  add("elastic with steps in a producer", in_producer, with_steps);
}

}  // namespace
}  // namespace keyway

int main(int argc, char** argv) {
  using namespace keyway;
  benchmark::Initialize(&argc, argv);
  std::deque<key_pool> pools;
  for (const std::size_t length : {3U, 6U, 8U, 16U, 36U, 128U, 1024U})
    fill_at_random(pools.emplace_back(key_pool{.name = std::to_string(length)}), length);
  for (const char* path : std::span(argv + 2, argv + argc))
    fill_from(pools.emplace_back(key_pool{.name = std::filesystem::path(path).stem()}), path);
  // A shared core changes speed from second to second, so compared subjects run back to back.
  for (int round = 0; round < 41; ++round) {
    for (const key_pool& pool : pools) {
      for (const int count : {12, 48, 1000}) register_for(pool, count, argv[1]);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
