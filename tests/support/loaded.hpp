#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "hashing/split_mix.hpp"
#include "loader/instance.hpp"

namespace keyway::test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline std::string test_plugin(const std::string& name) {
  return KEYWAY_TEST_PLUGINS "/" + name + ".so";
}

// The message of the `Error` that `action` throws.
template <class Error = std::invalid_argument>
std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

// A partitioner, called through its loaded library.
class loaded {
 public:
  explicit loaded(const std::string& spec, std::uint64_t seed = 1)
      : source(spec), asked(source, seed) {}

  int operator()(key_view key, int count) const {
    const keyway_record rest{
        .struct_size = sizeof(keyway_record),
        .size = record_size,
        .context = &down,
        .is_available = [](const void* set, std::int32_t partition) {
          return static_cast<const std::set<int>*>(set)->contains(partition) ? 0 : 1;
        }};
    return asked.partition(key, partition_count(count), rest).value();
  }
  int operator()(std::string_view key, int count) const { return (*this)(key_view(key), count); }

  // The partitions of that many records with one key.
  [[nodiscard]] std::vector<int> sequence(int records, int count, key_view key = {}) const {
    std::vector<int> partitions(static_cast<std::size_t>(records));
    for (int& partition : partitions) partition = (*this)(key, count);
    return partitions;
  }

  [[nodiscard]] std::vector<int> loads(int records, int count, key_view key = {}) const {
    std::vector<int> counted(static_cast<std::size_t>(count));
    for (const int partition : sequence(records, count, key))
      ++counted.at(static_cast<std::size_t>(partition));
    return counted;
  }

  partitioner source;
  instance asked;
  std::int64_t record_size = KEYWAY_SIZE_UNKNOWN;
  std::set<int> down;
};

inline std::string refusal_of(const std::string& spec) {
  return error_of([&] { const partitioner refused(spec); });
}

// Seeded keys of 0 to 300 random bytes at any alignment, with counts from 1 to 2,000,000.
class random_cases {
 public:
  random_cases() : bytes_(1U << 20U, '\0') {
    for (char& byte : bytes_) byte = static_cast<char>(random_.next());
  }

  std::string_view key() {
    const std::size_t start = random_.below(static_cast<std::uint32_t>(bytes_.size()) - 300);
    return std::string_view(bytes_).substr(start, random_.below(301));
  }

  int count() {
    const std::uint32_t most = random_.below(2) == 0 ? 100 : 2'000'000;
    return 1 + static_cast<int>(random_.below(most));
  }

 private:
  split_mix random_{7};
  std::string bytes_;
};

}  // namespace keyway::test
