// What an audit means for a plan: who places the keys today, since when, and what is wrong with it.
#pragma once

#include "findings/diagnosis.hpp"
#include "findings/placed_sample.hpp"

namespace keyway {

enum class writer_basis : std::uint8_t {
  found,
  assumed,  // the records agree with it, but are too few to prove it
  unknown
};

struct todays_writer {
  writer_basis basis = writer_basis::assumed;
  std::optional<std::string> spec = {};  // none if the records name no other than the expected one
};

[[nodiscard]] todays_writer find_todays_writer(const audit_result& written,
                                               const partitioner& expected);

// When the way that records are placed last changed, as at a growth or a switch of partitioner, in
// milliseconds since 1970. The records before then say nothing of today.
[[nodiscard]] std::optional<std::int64_t> last_changeover(const placed_sample& sample);

// What is wrong with the way that producers place the sample's records. `scatters_on_purpose` if
// the user has said that their partitioner ignores keys.
[[nodiscard]] std::vector<live_finding> diagnose_writers(const placed_sample& sample,
                                                         bool scatters_on_purpose);

// A finding if producers changed their partitioner within the hour before `now`, and that moved
// keys.
[[nodiscard]] std::optional<live_finding> recent_switch(const audit_result& written,
                                                        std::int64_t now);

}  // namespace keyway
