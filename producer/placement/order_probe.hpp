// Finds out whether a growth moves keys between old partitions, which no gate can keep in order.
#pragma once

#include "loader/partitioner.hpp"
#include "placement/key_index.hpp"

namespace keyway {

struct growth_step {
  partition_count from;
  partition_count to;
};

// This compares a partitioner's answers at two counts.
struct probed_growth {
  std::uint64_t keys = 0;  // Only keys that have one partition at each count are counted.
  std::uint64_t records = 0;
  relocation moved;
  bool is_erratic = false;  // The partitioner gave one key two answers at the same count.
};

[[nodiscard]] probed_growth probe_growth(const partitioner& source, growth_step step,
                                         const key_index& keys);

// The probe tries made-up keys of several shapes, and keys that match each rule. A topic's own keys
// may all happen to stay, although a new key would move.
class order_probe {
 public:
  // These are the usual numbers of keys to make up.
  static constexpr std::size_t quick = 1000;
  static constexpr std::size_t thorough = 100'000;

  // `today` must outlive the probe.
  order_probe(const partitioner& today, partition_count count, std::size_t keys);

  // Returns true if each key that has a partition today either keeps it or goes to a new partition.
  [[nodiscard]] bool passes(const partitioner& source, partition_count count) const;

 private:
  struct homed_key {
    std::string key;
    partition_id home;
  };

  // Leaves out the keys that have no single partition today.
  [[nodiscard]] std::vector<homed_key> with_homes(std::vector<std::string> keys) const;

  const partitioner* today_;
  partition_count count_;
  std::vector<homed_key> keys_;
};

// Returns true if no key moves between old partitions, so that a gate can keep order. It tries the
// topic's own keys and 100,000 made-up keys.
[[nodiscard]] bool gate_keeps_order(const partitioner& source, growth_step step,
                                    const key_index& keys);

}  // namespace keyway
