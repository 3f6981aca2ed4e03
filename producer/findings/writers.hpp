// Concludes from an audit who places the keys today, since when, and what is wrong with that.
#pragma once

#include "findings/diagnosis.hpp"
#include "findings/placed_sample.hpp"

namespace keyway {

enum class writer_basis : std::uint8_t {
  found,
  assumed,  // The records agree with it, but are too few to prove it.
  unknown
};

struct todays_writer {
  writer_basis basis = writer_basis::assumed;
  // This is set only if the records point to another partitioner than the expected one.
  std::optional<std::string> spec = {};
};

[[nodiscard]] todays_writer find_todays_writer(const audit_result& written,
                                               const partitioner& expected);

// Returns when the placement last changed, as at a growth or a switch of partitioner, in
// milliseconds since 1970. Earlier records say nothing about today.
[[nodiscard]] std::optional<std::int64_t> last_changeover(const placed_sample& sample);

// Returns the faults in how producers place the sample's records. `scatters_on_purpose` means that
// the user has said that their partitioner ignores keys.
[[nodiscard]] std::vector<live_finding> diagnose_writers(const placed_sample& sample,
                                                         bool scatters_on_purpose);

// Returns a finding if the producers switched partitioner in the hour before `now`, and keys moved
// as a result.
[[nodiscard]] std::optional<live_finding> recent_switch(const audit_result& written,
                                                        std::int64_t now);

}  // namespace keyway
