#pragma once

#include "loader/partitioner.hpp"
#include "placement/key_index.hpp"

namespace keyway {

struct growth_step {
  partition_count from;
  partition_count to;
};

// What a partitioner answers at two counts.
struct probed_growth {
  std::uint64_t keys = 0;  // that have one partition at each
  std::uint64_t records = 0;
  relocation moved;
  bool is_erratic = false;  // it gave one key two answers at one count
};

[[nodiscard]] probed_growth probe_growth(const partitioner& source, growth_step step,
                                         const key_index& keys);

// Asks about made-up keys of several shapes, since a topic's own keys may happen to stay where the
// next new key would not.
class order_probe {
 public:
  // How many keys to make up.
  static constexpr std::size_t quick = 1000;
  static constexpr std::size_t thorough = 100'000;

  // `today` must outlive it.
  order_probe(const partitioner& today, partition_count count, std::size_t keys);

  // Whether each key that has a partition today either keeps it or goes to a new one.
  [[nodiscard]] bool passes(const partitioner& source, partition_count count) const;

 private:
  struct homed_key {
    std::string key;
    partition_id home;
  };

  const partitioner* today_;
  partition_count count_;
  std::vector<homed_key> keys_;
};

// Whether no key moves between old partitions, so that a gate can keep order. It asks about the
// topic's own keys, and 100,000 made-up ones of several shapes.
[[nodiscard]] bool gate_keeps_order(const partitioner& source, growth_step step,
                                    const key_index& keys);

}  // namespace keyway
