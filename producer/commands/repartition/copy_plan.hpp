// Works out what a copy would do, from a sample of the source. It changes nothing.
#pragma once

#include "findings/risks.hpp"
#include "kafka/copy/copy_start.hpp"
#include "kafka/topic/growth_facts.hpp"

namespace keyway {

struct reading_group {
  std::string name;
  std::optional<std::size_t> members;
  std::uint64_t lag = 0;
  bool is_moved = false;  // --group names it.
};

struct copy_plan {
  copy_partitioners partitioners;
  bool is_partitioner_a_guess = false;
  audit_result written;
  bool is_sample_whole = false;
  // These count the sample's records on each partition.
  std::vector<std::uint64_t> loads_before = {};
  std::vector<std::uint64_t> loads_after = {};
  std::uint64_t keys_only_on_former = 0;
  // These three are estimates of what is left to copy.
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
  std::uint64_t earlier_records = 0;
  // Unless this is 0, retention.bytes must be this high, or it would delete copied records.
  std::uint64_t retention_needed = 0;
  // The records point to this spec, and not to --from-partitioner.
  std::optional<std::string> likelier_writer = {};
  std::vector<reading_group> groups = {};
  topic_conditions conditions = {};
  // The target exists and is empty. It keeps these settings, which differ from the source's.
  std::optional<std::vector<std::string>> other_settings = {};
};

[[nodiscard]] copy_plan plan_copy(const copy_order& order, const source_facts& source,
                                  const target_facts& target, const sampling& sample);

[[nodiscard]] double busiest_over_mean(const std::vector<std::uint64_t>& loads);

}  // namespace keyway
