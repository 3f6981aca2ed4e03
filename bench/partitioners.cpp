// Nanoseconds per key, by key length. Both sides are one indirect call into a shared library, with
// a count that the compiler cannot see.
#include <benchmark/benchmark.h>
#include <librdkafka/rdkafka.h>

#include <string>
#include <vector>

#include "hashing/split_mix.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

// Length 0 stands for a mix of lengths from 1 to 40, which defeats the branch predictor.
std::vector<std::string> keys_of_length(std::int64_t length) {
  split_mix random(1);
  std::vector<std::string> keys(length == 0 ? 16'384 : 1024);
  for (std::string& key : keys) {
    key.resize(length == 0 ? 1 + random.below(40) : static_cast<std::size_t>(length));
    for (char& letter : key) letter = static_cast<char>('a' + random.below(26));
  }
  return keys;
}

template <class Place>
void measure(benchmark::State& state, Place place) {
  const std::vector<std::string> keys = keys_of_length(state.range(0));
  std::int32_t count = 24;
  benchmark::DoNotOptimize(count);
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(keys.size()))) {
    for (const std::string& key : keys) benchmark::DoNotOptimize(place(key, count));
  }
}

void plugin(benchmark::State& state, const std::string& spec) {
  const partitioner source(spec);
  const instance asked(source);
  measure(state, [&](const std::string& key, std::int32_t count) {
    const key_view bytes(reinterpret_cast<const std::uint8_t*>(key.data()), key.size());
    return asked.partition(bytes, partition_count(count)).value();
  });
}

void builtin(benchmark::State& state, decltype(&rd_kafka_msg_partitioner_murmur2) function) {
  benchmark::DoNotOptimize(function);
  measure(state, [&](const std::string& key, std::int32_t count) {
    return function(nullptr, key.data(), key.size(), count, nullptr, nullptr);
  });
}

void by_length(benchmark::internal::Benchmark* family) {
  for (const int length : {8, 16, 36, 100, 1000, 0}) family->Arg(length);
}

BENCHMARK_CAPTURE(builtin, murmur2, rd_kafka_msg_partitioner_murmur2)->Apply(by_length);
BENCHMARK_CAPTURE(builtin, crc32, rd_kafka_msg_partitioner_consistent)->Apply(by_length);
BENCHMARK_CAPTURE(builtin, fnv1a, rd_kafka_msg_partitioner_fnv1a)->Apply(by_length);
BENCHMARK_CAPTURE(plugin, murmur2, "murmur2")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, crc32, "crc32")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, fnv1a, "fnv1a")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, xxh3, "xxh3")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, xxh3_jumpback, "xxh3:map=jumpback")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, elastic, "elastic:base=12")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, round_robin, "round-robin")->Apply(by_length);
BENCHMARK_CAPTURE(plugin, sticky, "sticky")->Apply(by_length);

}  // namespace
}  // namespace keyway

BENCHMARK_MAIN();
