// Puts together the judgements of a live topic, so that every command reaches the same findings.
#pragma once

#include <functional>

#include "findings/risks.hpp"
#include "findings/verdict.hpp"
#include "findings/writers.hpp"

namespace keyway {

// This is what `plan -b` and `survey` observe of a topic.
struct live_evidence {
  live_topic topic;
  placed_sample whole;    // `grow` would judge this same sample.
  placed_sample current;  // This is the part since the last changeover, or else all of it.
  std::optional<std::int64_t> changeover = {};
  todays_writer writer = {};
  topic_conditions conditions = {};
  std::int64_t now = 0;  // This is in milliseconds since 1970.
};

// Returns the places of the sample's records whose timestamp is at least `since`.
using later_places = std::function<std::shared_ptr<key_places>(std::int64_t since)>;

// Audits a sample, and then the part of it since the last changeover. It fills in the fields from
// `whole` to `writer`. The first of the request's own partitioners is the one that is expected.
[[nodiscard]] live_evidence audit_sample(std::shared_ptr<key_places> places,
                                         const audit_request& request,
                                         const later_places& places_since);

struct live_diagnosis {
  std::vector<live_finding> findings;
  // All records were placed on a lower count, but long ago, so the producers may be in order.
  bool is_idle_since_growth = false;
};

// This also makes `skew` agree with the findings. `is_over_limit` means that the skew exceeds the
// user's limit.
[[nodiscard]] live_diagnosis diagnose_evidence(const live_evidence& live, const partitioner& today,
                                               const stream_summary& stream, verdict& skew,
                                               bool is_over_limit);

}  // namespace keyway
