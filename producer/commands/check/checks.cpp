#include "commands/check/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/parallel.hpp"
#include "hashing/split_mix.hpp"
#include "loader/instance.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

std::vector<partition_count> counts_around(partition_count own) {
  std::vector<partition_count> counts{own};
  for (const int count : {1, 2, 3, 7, 16, 100, 1000, 65'537, max_partitions})
    counts.emplace_back(count);
  return counts;
}

std::vector<std::string> mixed_keys() {
  std::vector<std::string> keys = numeric_keys(1000);
  // The binary keys have every length from 0 to 300 bytes, twice.
  split_mix random(2);
  for (std::size_t at = 0; at < 602; ++at) {
    for (char& byte : keys.emplace_back(at % 301, '\0')) byte = static_cast<char>(random.next());
  }
  keys.emplace_back(100'000, '9');
  return keys;
}

std::string describe(key_view key) {
  if (key.is_null()) return "a null key";
  return fmt::format("the key of {} bytes that starts 0x{:02x}", key.size(),
                     fmt::join(key.bytes().first(std::min<std::size_t>(12, key.size())), ""));
}

// A partitioner may fail a record, but it must log the cause.
std::optional<finding> breach_in(const instance& placer, partition_id answer, key_view key,
                                 partition_count count) {
  if (count.contains(answer) || (answer == no_partition && !placer.logged_error().empty())) {
    return std::nullopt;
  }
  return finding{outcome::failed, fmt::format("for {} at {} partitions, {}", describe(key),
                                              count.value(), placer.explain(answer, count))};
}

finding check_range_of(const partitioner& subject, partition_count own,
                       const std::vector<key_view>& keys) {
  const instance placer(subject);
  std::size_t calls = 0;
  std::size_t refused = 0;
  for (const partition_count count : counts_around(own)) {
    for (const key_view key : keys) {
      const partition_id answer = placer.partition(key, count);
      if (auto breach = breach_in(placer, answer, key, count)) return *breach;
      ++calls;
      if (answer == no_partition) ++refused;
    }
  }
  if (refused == 0)
    return {outcome::passed, "every key got a valid partition, at counts from 1 to 2,000,000"};
  return {outcome::passed,
          fmt::format("it fails {}% of the records tried, and logs the cause: {}",
                      ((100 * refused) + calls - 1) / calls, placer.logged_error())};
}

finding check_range(const partitioner& subject, partition_count own) {
  const std::vector<std::string> keys = mixed_keys();
  return check_range_of(subject, own, std::vector<key_view>(keys.begin(), keys.end()));
}

finding check_null_keys(const partitioner& subject, partition_count own) {
  return check_range_of(subject, own, std::vector(1000, key_view()));
}

finding check_empty_keys(const partitioner& subject, partition_count own) {
  return check_range_of(subject, own, std::vector(1000, key_view("")));
}

finding check_determinism(const partitioner& subject, partition_count own) {
  if (!subject.key_decides())
    return {outcome::not_claimed, "it does not claim that the key decides the partition"};
  constexpr keyway_record under_stress{
      .struct_size = sizeof(keyway_record),
      .size = 5000,
      .context = nullptr,
      .is_available = [](const void*, std::int32_t partition) { return partition % 2; }};
  const instance first(subject, 1);
  const instance second(subject, 2);
  std::vector<std::string> keys = mixed_keys();
  std::erase_if(keys, [&](const std::string& key) { return first.scatters(key_view(key)); });
  std::vector<keyway_key> batch;
  batch.reserve(keys.size());
  for (const std::string& key : keys) batch.push_back({key_view(key).data(), key.size()});

  for (const partition_count count : counts_around(own)) {
    // The batch has two counts and we compare the second, which also tests the layout of the
    // answers.
    std::vector<std::int32_t> answers(2 * keys.size());
    first.partition(batch, std::array{own.value(), count.value()}, answers);
    const std::span expected = std::span(answers).last(keys.size());
    for (std::size_t at = keys.size(); at-- > 0;) {
      const key_view key(keys[at]);
      for (const partition_id again :
           {first.partition(key, count), second.partition(key, count, under_stress)}) {
        if (again.value() == expected[at]) continue;
        return {outcome::failed,
                fmt::format("it claims that the key decides the partition, but {} went to {} and "
                            "then to {}, at {} partitions",
                            describe(key), expected[at], again.value(), count.value())};
      }
    }
  }
  return {outcome::passed, "no key moved with the seed, order, record size or set of leaders"};
}

finding check_threads(const partitioner& subject, partition_count count) {
  constexpr unsigned threads = 4;
  const std::vector<std::string> keys = numeric_keys(20'000);
  const instance shared(subject);
  std::vector<partition_id> alone;
  alone.reserve(keys.size());
  for (const std::string& key : keys) alone.push_back(shared.partition(key_view(key), count));

  std::array<std::optional<finding>, threads> breaches;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    std::optional<finding>& breach = breaches[thread];
    for (std::size_t step = 0; step < 10 * keys.size() && !breach; ++step) {
      const std::size_t at = (step + (thread * keys.size() / threads)) % keys.size();
      const key_view key = step % 7 == 0 ? key_view() : key_view(keys[at]);
      const partition_id answer = shared.partition(key, count);
      breach = breach_in(shared, answer, key, count);
      if (subject.key_decides() && !key.is_null() && !shared.scatters(key) && answer != alone[at]) {
        breach = {outcome::failed, fmt::format("{} went to {} on one thread, and to {} on several",
                                               describe(key), alone[at].value(), answer.value())};
      }
    }
  });
  for (const auto& breach : breaches) {
    if (breach) return *breach;
  }
  return {outcome::passed, "four threads shared one instance"};
}

finding check_balance(const partitioner& subject, partition_count count) {
  const std::size_t key_count =
      std::clamp<std::size_t>(100UL * count.unsigned_value(), 200'000, 2'000'000);
  const instance placer(subject);
  placement landed;
  landed.records_per_partition.resize(count.unsigned_value());
  for (const std::string& key : numeric_keys(key_count)) {
    const partition_id answer = placer.partition(key_view(key), count);
    if (count.contains(answer))
      ++landed.records_per_partition[static_cast<std::size_t>(answer.value())];
  }
  if (landed.records() == 0) return {outcome::warning, "it placed none of the numeric keys"};
  const double mean = static_cast<double>(key_count) / count.value();
  const double allowed = 1.05 + (6 / std::sqrt(mean));
  return {landed.busiest_over_mean() <= allowed ? outcome::passed : outcome::warning,
          fmt::format("busiest/mean is {:.3f} on random numeric keys, at {} partitions",
                      landed.busiest_over_mean(), count.value())};
}

finding check_growth(const partitioner& subject, partition_count from) {
  if (!subject.key_decides())
    return {outcome::not_claimed, "the key does not decide the partition"};
  const partition_count to(from.value() + ((from.value() + 2) / 3));
  const std::vector<std::string> keys = numeric_keys(200'000);
  const instance placer(subject);
  relocation moved;
  for (const std::string& text : keys) {
    const key_view key(text);
    if (placer.scatters(key)) continue;
    moved.add({.from = placer.partition(key, from), .to = placer.partition(key, to)}, 1, from);
  }
  const auto percent = [&](std::uint64_t part) {
    return 100 * static_cast<double>(part) / static_cast<double>(keys.size());
  };
  return {moved.keys_between_old == 0 ? outcome::passed : outcome::warning,
          fmt::format("{} to {} partitions moves {:.1f}% of keys, {:.1f}% between old partitions. "
                      "An even spread must move {:.1f}%",
                      from.value(), to.value(), percent(moved.keys),
                      percent(moved.keys_between_old), 100 * least_moved_share(from, to))};
}

}  // namespace

std::span<const contract_check> contract_checks() noexcept {
  static constexpr auto checks = std::to_array<contract_check>({{"range", check_range},
                                                                {"null keys", check_null_keys},
                                                                {"empty keys", check_empty_keys},
                                                                {"determinism", check_determinism},
                                                                {"threads", check_threads},
                                                                {"balance", check_balance},
                                                                {"growth", check_growth}});
  return checks;
}

std::vector<std::string> numeric_keys(std::size_t count) {
  const auto spacing = static_cast<std::uint32_t>(4'000'000'000U / count);
  split_mix random(1);
  std::vector<std::string> keys(count);
  for (std::size_t at = 0; at < count; ++at)
    keys[at] = std::to_string((at * spacing) + random.below(spacing));
  return keys;
}

}  // namespace keyway
